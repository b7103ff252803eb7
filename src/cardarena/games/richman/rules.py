# Compiled with mypyc.
"""Rich Man: sets and straights, each higher than the last."""

from __future__ import annotations

from typing import Any

from mypy_extensions import mypyc_attr

from cardarena.games.climbing.rules import PASS, SWAP, ClimbingState
from cardarena.games.richman import plays
from cardarena.kit.game import Game
from cardarena.kit.state import Happening


@mypyc_attr(serializable=True)
class Variant:
    def __init__(self, options: dict[str, bool | int | str]) -> None:
        self.rounds = int(options["rounds"])
        self.pass_final = bool(options["pass_final"])
        self.revolution = bool(options["revolution"])
        self.eight_stop = bool(options["eight_stop"])


class RichManState(ClimbingState):
    def __init__(self, game: Game[Any, Any], secret: bytes, variant: Variant) -> None:
        super().__init__(game, secret, plays.DECK, variant.rounds)
        self.variant = variant
        # An action id, which is PASS at a lead.
        self.to_beat = PASS
        self.revolution = False
        # This round's plays and passes as action ids, and who made each.
        self.history: list[int] = []
        self.history_seats: list[int] = []

    def copy(self) -> RichManState:
        twin = RichManState(self.game, self.secret, self.variant)
        self.share_climb_with(twin)
        twin.to_beat = self.to_beat
        twin.revolution = self.revolution
        twin.history = self.history.copy()
        twin.history_seats = self.history_seats.copy()
        return twin

    def find_legal(self) -> list[int]:
        if self.phase == SWAP:
            return self.gift_actions(plays.FIRST_GIFT)
        hand = self.hands[self.seat]
        if self.to_beat == PASS:
            return plays.leads(hand)
        return plays.answers(hand, plays.PLAYS[self.to_beat], self.revolution)

    def play(self, action: int) -> None:
        if action >= plays.FIRST_GIFT:
            self.give(action - plays.FIRST_GIFT)
            return
        seat = self.seat
        self.history.append(action)
        self.history_seats.append(seat)
        if action == PASS:
            self.log.append(Happening("pass", seat))
            self.barred |= 1 << seat
            self.move_on(seat)
        else:
            self._lay(seat, action)

    def clear_trick(self) -> None:
        self.to_beat = PASS

    def clear_round(self) -> None:
        self.revolution = False
        self.history = []
        self.history_seats = []

    def _lay(self, seat: int, action: int) -> None:
        play = plays.PLAYS[action]
        for card in play.cards:
            self.shed(seat, card, 1)
        self.log.append(Happening("play", seat, play.cards, detail=play.name))
        self.to_beat = action
        self.last_player = seat
        if not self.variant.pass_final:
            self.barred = 0
        if self.variant.revolution and play.shape == plays.QUAD:
            self.revolution = not self.revolution
            winning = "low" if self.revolution else "high"
            self.log.append(Happening("revolution", seat, detail=winning))
        if not self.settle():
            return
        if self.variant.eight_stop and play.rank == plays.EIGHT and play.shape != plays.STRAIGHT:
            self.win_trick()
        else:
            self.move_on(seat)
