# Compiled with mypyc.
"""The match: a series of hands that carries chips from one to the next."""

from __future__ import annotations

from typing import Any

from cardarena.games.gostop.hand import ENDED, STOP, Hand
from cardarena.games.gostop.scoring import chip_changes, draw_multiplier, dues, flat_dues, threshold
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import NOBODY, Happening, State


class GostopState(State):
    def __init__(
        self, game: Game[Any, Any], secret: bytes, hand: Hand, chips: list[int], hands: int
    ) -> None:
        super().__init__(game, secret)
        self.hand = hand
        self.log = hand.log
        self.seat = hand.seat
        self.chips = chips
        self.hands = hands
        # How many hands in a row were drawn just before this one.
        self.draws = 0

    def scores(self) -> list[int]:
        return self.chips.copy()

    def copy(self) -> GostopState:
        hand = self.hand.copy([])
        twin = GostopState(self.game, self.secret, hand, self.chips.copy(), self.hands)
        self.share_progress_with(twin)
        hand.log = twin.log
        twin.draws = self.draws
        return twin

    def default_action(self) -> int:
        legal = self.legal()
        return STOP if STOP in legal else legal[0]

    def find_legal(self) -> list[int]:
        return self.hand.legal()

    def play(self, action: int) -> None:
        hand = self.hand
        if hand.play(action):
            self._pay(self.seat, flat_dues(hand.seats, self.seat, threshold(hand.seats)))
        self._move_on()

    def start_hand(self, dealer: int) -> None:
        hand = Hand(self.hand.seats, self.hand.standard, dealer, self.log)
        self.hand = hand
        self.log.append(Happening("hand", dealer, amount=self.round + 1))
        chance = Chance(self.secret, "deck", self.round)
        deck = list(range(48))
        chance.shuffle(deck)
        while not hand.deal(deck):
            chance.shuffle(deck)
        self._move_on()

    def _move_on(self) -> None:
        hand = self.hand
        self.seat = hand.seat
        if hand.phase != ENDED:
            return
        if hand.winner == NOBODY:
            self.draws += 1
        else:
            self._pay(hand.winner, self._winnings())
            self.draws = 0
        if 0 in self.chips or self.round + 1 == self.hands:
            self.over = True
            self.log.append(Happening("end", amount=self.round + 1))
        else:
            self.round += 1
            self.start_hand(hand.dealer if hand.winner == NOBODY else hand.winner)

    def _winnings(self) -> list[int]:
        hand = self.hand
        winner = hand.winner
        if hand.flat_win:
            price = threshold(hand.seats) * draw_multiplier(self.draws)
            return flat_dues(hand.seats, winner, price)
        doublings = hand.shakes[winner] + hand.bombs[winner]
        return dues(hand.captured, winner, hand.standard, hand.go_calls, doublings, self.draws)

    def _pay(self, winner: int, owed: list[int]) -> None:
        for seat, change in enumerate(chip_changes(owed, winner, self.chips)):
            self.chips[seat] += change
            if change < 0:
                self.log.append(Happening("pay", seat, target=winner, amount=-change))
