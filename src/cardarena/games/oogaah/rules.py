# Compiled with mypyc.
"""Oogaah: squads of one kind, each with an ability."""

from __future__ import annotations

from typing import Any, Final

from cardarena.games.climbing.rules import NO_CARD, PASS, PLAY, SEATS, SWAP, ClimbingState, spread
from cardarena.games.oogaah import squads
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import NOBODY, Happening

TURN_CAP: Final = 1000
BERSERKER_FLOOR: Final = 6
_ONE_PEASANT: Final = 8 * squads.PEASANT + 1
# The abilities that an empty hand skips.
_PROMPTS: Final = {
    squads.OVERSEER: squads.ASK_OVERSEER,
    squads.TECHNICIAN: squads.ASK_TECHNICIAN,
    squads.MAGE: squads.ASK_MAGE,
    squads.PALADIN: squads.ASK_PALADIN,
}


class OogaahState(ClimbingState):
    """Its attributes mean what the view's fields of the same names do."""

    def __init__(self, game: Game[Any, Any], secret: bytes, rounds: int) -> None:
        super().__init__(game, secret, squads.DECK, rounds)
        self.table: list[int] = []
        self.graveyard = [0] * len(squads.DECK)
        self.value = 0
        self.size = 0
        self.trap = False
        self.lock = False
        self.reversed = False
        self.berserker_value = squads.BERSERKER + 1
        self.orc_value = 0
        self.being_is_knight = False
        self.offered = NO_CARD
        self.offered_by = NOBODY
        self.turns = 0

    def copy(self) -> OogaahState:
        twin = OogaahState(self.game, self.secret, self.rounds)
        self.share_climb_with(twin)
        twin.table = self.table.copy()
        twin.graveyard = self.graveyard.copy()
        twin.value = self.value
        twin.size = self.size
        twin.trap = self.trap
        twin.lock = self.lock
        twin.reversed = self.reversed
        twin.berserker_value = self.berserker_value
        twin.orc_value = self.orc_value
        twin.being_is_knight = self.being_is_knight
        twin.offered = self.offered
        twin.offered_by = self.offered_by
        twin.turns = self.turns
        return twin

    def peasant_value(self) -> int:
        knights = self.graveyard[squads.KNIGHT] + (
            self.graveyard[squads.BEING] if self.being_is_knight else 0
        )
        return squads.PEASANT + 1 + knights

    def value_of(self, card: int, size: int) -> int:
        return squads.squad_value(card, size, self.peasant_value(), self.berserker_value)

    def find_legal(self) -> list[int]:
        phase = self.phase
        hand = self.hands[self.seat]
        if phase == PLAY:
            return self._answers(hand) if self.size else _leads(hand)
        if phase == SWAP:
            return self.gift_actions(squads.PICK)
        if phase == squads.ASK_TAKE:
            return list(range(squads.COUNT + 1, squads.COUNT + 1 + self.graveyard[self.offered]))
        if phase == squads.ASK_OVERSEER:
            return [PASS, *range(squads.COUNT + 1, squads.COUNT + 1 + hand[squads.HORDE])]
        if phase == squads.ASK_SHAMAN:
            return [PASS, squads.REVERSE]
        if phase == squads.ASK_TECHNICIAN:
            return self._targets()
        if phase == squads.ASK_PALADIN:
            picks = _picks(self.graveyard)
            return [action for action in picks if action != squads.PICK + squads.PALADIN]
        return _picks(hand)

    def play(self, action: int) -> None:
        if self.phase == SWAP:
            self.give(action - squads.PICK)
        elif action == PASS:
            self.log.append(Happening("pass" if self.phase == PLAY else "decline", self.seat))
            self._end_turn(False)
        elif self.phase == PLAY:
            self._lay(squads.SQUADS[action])
        elif self.phase == squads.ASK_TECHNICIAN:
            self._spy(action)
        elif self.phase == squads.ASK_PALADIN:
            self.offered = action - squads.PICK
            self.phase = squads.ASK_TAKE
            self.log.append(Happening("pick", self.seat, [self.offered]))
        else:
            self._resolve(action)
            self._end_turn(False)

    def clear_trick(self) -> None:
        for card in self.table:
            self.graveyard[card] += 1
        self.table = []
        self.value = self.size = self.orc_value = 0
        self.trap = self.lock = self.reversed = False

    def clear_round(self) -> None:
        self.graveyard = [0] * len(squads.DECK)
        self.berserker_value = squads.BERSERKER + 1
        self.being_is_knight = False
        self.turns = 0

    def _answers(self, hand: list[int]) -> list[int]:
        if self.lock:
            return [PASS, _ONE_PEASANT] if hand[squads.PEASANT] else [PASS]
        actions = [PASS]
        size = self.size
        for beings in range(hand[squads.BEING] + 1):
            for copies in range(1, hand[squads.HORDE] + 1):
                hordes = copies + beings
                if (hordes > 1 or size == 1) and self._beats(hordes):
                    actions.append(copies + 4 * beings)
        helped = size - 1 if hand[squads.BEING] else 0
        fewest = helped or size
        for card in range(squads.OVERSEER, squads.BEING):
            if hand[card] >= fewest and self._beats(self.value_of(card, size)):
                if hand[card] >= size:
                    actions.append(8 * card + size)
                if helped:
                    actions.append(8 * card + 4 + helped)
        if hand[squads.BEING] and size == 1 and self._beats(squads.BEING + 1):
            actions.append(squads.LONE_BEING)
        return actions

    def _beats(self, value: int) -> bool:
        return value < self.value if self.reversed else value > self.value

    def _targets(self) -> list[int]:
        actions = [PASS]
        for step in range(1, SEATS):
            if self.hand_sizes[(self.seat + step) % SEATS]:
                actions.append(squads.TARGET + step)
        if sum(self.graveyard):
            actions.append(squads.TARGET_GRAVEYARD)
        return actions

    def _lay(self, squad: squads.Squad) -> None:
        seat, card = self.seat, squad.card
        self.shed(seat, card, squad.copies)
        if squad.with_being:
            self.shed(seat, squads.BEING, 1)
            self.being_is_knight = card == squads.KNIGHT
        value = self.value_of(card, squad.size)
        self.log.append(Happening("play", seat, squad.cards, amount=value))
        trapped = self.trap and squads.HUMANS >> card & 1 == 1
        self.trap = self.lock = False
        if trapped:
            for fallen in squad.cards:
                self.graveyard[fallen] += 1
            self.log.append(Happening("trapped", seat, squad.cards, self.last_player))
            self._end_turn(True)
            return
        orc_to_copy = self.orc_value
        self._put_on_table(squad.cards, value, squad.size)
        self.last_player = seat
        if card == squads.SHAMAN:
            self.phase = squads.ASK_SHAMAN
        elif card in _PROMPTS and self.hand_sizes[seat]:
            self.phase = _PROMPTS[card]
        else:
            self._fire(card, orc_to_copy)
            self._end_turn(False)

    def _put_on_table(self, cards: list[int], value: int, size: int) -> None:
        self.table.extend(cards)
        self.value = value
        self.size = size
        if squads.ORCS >> cards[0] & 1:
            self.orc_value = max(self.orc_value, value)

    def _fire(self, card: int, orc_to_copy: int) -> None:
        """The abilities that ask nothing."""
        seat = self.seat
        if card == squads.WARRIOR:
            self.trap = True
            self.log.append(Happening("trap", seat))
        elif card == squads.KNIGHT:
            self.lock = True
            self.log.append(Happening("lock", seat))
        elif card == squads.BERSERKER:
            self.berserker_value = max(BERSERKER_FLOOR, self.berserker_value - self.size)
            self.log.append(Happening("tire", seat, amount=self.berserker_value))
        elif card == squads.WARCHIEF and orc_to_copy:
            self.value = orc_to_copy
            self.size = 1
            self.log.append(Happening("copy", seat, amount=self.value))
        elif card == squads.CLERIC:
            chance = self._chance()
            for step in range(1, SEATS):
                other = (seat + step) % SEATS
                if self.hand_sizes[other] and sum(self.graveyard):
                    revived = _random_card(self.graveyard, chance)
                    self._raise(other, revived, 1)
                    self.log.append(Happening("revive", seat, [revived], other))

    def _spy(self, action: int) -> None:
        if action == squads.TARGET_GRAVEYARD:
            self.offered = _random_card(self.graveyard, self._chance())
            self.log.append(Happening("dig", self.seat, [self.offered]))
        else:
            self.offered_by = (self.seat + action - squads.TARGET) % SEATS
            self.offered = _random_card(self.hands[self.offered_by], self._chance())
            self.reveal(self.offered_by, self.offered)
            self.log.append(Happening("spy", self.seat, [self.offered], self.offered_by))
        self.phase = squads.ASK_TRADE

    def _resolve(self, action: int) -> None:
        """The answer that completes an ability."""
        seat = self.seat
        if self.phase == squads.ASK_SHAMAN:
            self.reversed = True
            self.log.append(Happening("reverse", seat))
        elif self.phase == squads.ASK_OVERSEER:
            self._add(squads.HORDE, action - squads.COUNT)
        elif self.phase == squads.ASK_MAGE:
            self._add(action - squads.PICK, 1)
        elif self.phase == squads.ASK_TAKE:
            self._raise(seat, self.offered, action - squads.COUNT)
            self.log.append(Happening("take", seat, [self.offered] * (action - squads.COUNT)))
        else:
            self._trade(action - squads.PICK)

    def _add(self, card: int, copies: int) -> None:
        cards = [card] * copies
        self.shed(self.seat, card, copies)
        self._put_on_table(cards, self.value_of(card, 1), 1)
        self.log.append(Happening("add", self.seat, cards, amount=self.value))

    def _trade(self, given: int) -> None:
        self.shed(self.seat, given, 1)
        if self.offered_by == NOBODY:
            self._raise(self.seat, self.offered, 1)
            self.graveyard[given] += 1
        else:
            self.shed(self.offered_by, self.offered, 1)
            self.gain_openly(self.offered_by, given, 1)
            self.gain_openly(self.seat, self.offered, 1)
        self.log.append(Happening("trade", self.seat, [given], self.offered_by))

    def _raise(self, seat: int, card: int, copies: int) -> None:
        self.graveyard[card] -= copies
        self.gain_openly(seat, card, copies)
        if card == squads.BEING:
            self.being_is_knight = False

    def _chance(self) -> Chance:
        return Chance(self.secret, "ability", TURN_CAP * self.round + self.turns)

    def _end_turn(self, trapped: bool) -> None:
        self.phase = PLAY
        self.offered = NO_CARD
        self.offered_by = NOBODY
        self.turns += 1
        if not self.settle():
            return
        if self.turns == TURN_CAP:
            self.log.append(Happening("cap", amount=TURN_CAP))
            self.end_round()
        elif not trapped:
            self.move_on(self.seat)
        elif self.hand_sizes[self.last_player]:
            self.seat = self.last_player
        else:
            self.move_on(self.last_player)


def _leads(hand: list[int]) -> list[int]:
    actions: list[int] = []
    for card in range(squads.BEING):
        if hand[card]:
            for beings in range(hand[squads.BEING] + 1):
                for copies in range(1, hand[card] + 1):
                    actions.append(8 * card + 4 * beings + copies)
    if hand[squads.BEING]:
        actions.append(squads.LONE_BEING)
    return actions


def _picks(counts: list[int]) -> list[int]:
    return [PASS] + [squads.PICK + card for card in range(len(counts)) if counts[card]]


def _random_card(counts: list[int], chance: Chance) -> int:
    cards = spread(counts)
    return cards[chance.below(len(cards))]
