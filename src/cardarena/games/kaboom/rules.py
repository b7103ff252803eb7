# Compiled with mypyc.
"""A table of Kaboom.

Two things are secret, and so log nothing: the first of a power's two picks, and
every answer to a tap window but the last, which resolves them all.
"""

from __future__ import annotations

from typing import Any, Final

from cardarena.games.kaboom import terms
from cardarena.games.kaboom.cards import Cards
from cardarena.games.kaboom.terms import NO_CARD, PASS, RANK, SLOTS, Variant
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.masks import cards_in
from cardarena.kit.state import ALONE, EVERYONE, NOBODY, Happening, State

_SLOT_NAMES: Final = [str(slot) for slot in range(SLOTS)]


def _hands(first: int, beyond: int) -> int:
    """A mask of those seats' places."""
    return (1 << beyond * SLOTS) - (1 << first * SLOTS)


class KaboomState(State):
    def __init__(self, game: Game[Any, Any], secret: bytes, variant: Variant, cards: Cards) -> None:
        super().__init__(game, secret)
        self.variant = variant
        self.cards = cards
        self.seats = len(cards.counts)
        self.totals = [0] * self.seats
        self.phase = terms.START
        self.turn_seat = 0
        self.caller = NOBODY
        # Places: those chosen for a power, or the one that a gift must fill.
        self.picked: list[int] = []
        # In a tap window: the seats to ask after this one, and the place each seat has claimed.
        self.unasked: list[int] = []
        self.claims: dict[int, int] = {}
        # These count within the round.
        self.turns = 0
        self.windows = 0
        self.reshuffles = 0

    def deal(self) -> None:
        cards = self.cards = Cards(self.seats)
        cards.pile = list(range(terms.DECK_SIZE))
        Chance(self.secret, "deck", self.round).shuffle(cards.pile)
        self.phase = terms.START
        self.seat = self.turn_seat = self.round % self.seats
        self.caller = NOBODY
        self.turns = self.windows = self.reshuffles = 0
        cards.discard(cards.pile.pop())
        self.log.append(Happening("round", self.seat, [cards.discards[0]], amount=self.round + 1))
        for seat in range(self.seats):
            for slot in range(terms.DEALT):
                cards.put(seat * SLOTS + slot, cards.pile.pop())
            seen = cards.hand(seat)[: terms.SEEN_AT_DEAL]
            for card in seen:
                cards.show(card, seat)
            self.log.append(Happening("deal", seat, seen, seen_by=1 << seat))

    def copy(self) -> KaboomState:
        twin = KaboomState(self.game, self.secret, self.variant, self.cards.copy())
        self.share_progress_with(twin)
        twin.totals = self.totals.copy()
        twin.phase = self.phase
        twin.turn_seat = self.turn_seat
        twin.caller = self.caller
        twin.picked = self.picked.copy()
        twin.unasked = self.unasked.copy()
        twin.claims = self.claims.copy()
        twin.turns = self.turns
        twin.windows = self.windows
        twin.reshuffles = self.reshuffles
        return twin

    def scores(self) -> list[int]:
        return self.totals.copy()

    def default_action(self) -> int:
        legal = self.legal()
        for action in (PASS, terms.DISCARD, terms.DRAW):
            if action in legal:
                return action
        return legal[0]

    def place_of(self, action: int) -> int:
        return (action + self.seat * SLOTS) % (self.seats * SLOTS)

    def locked(self, seat: int) -> bool:
        return seat == self.caller and self.variant.caller_locked

    def tappers(self) -> list[int]:
        counts = self.cards.counts
        return [s for s in range(self.seats) if 0 < counts[s] < SLOTS and not self.locked(s)]

    def find_legal(self) -> list[int]:
        phase = self.phase
        if phase == terms.TAP:
            legal = self._targets(0, self.seats)
        elif phase == terms.START:
            if self._round_is_closing():
                return [terms.DRAW, terms.TAKE]
            return [terms.DRAW, terms.TAKE, terms.KABOOM]
        elif phase == terms.DECIDE:
            return [PASS, terms.EXCHANGE]
        elif phase == terms.TAKEN or phase == terms.GIVE:
            return self._targets(0, 1)
        elif self.picked:
            legal = self._targets(0 if self._any_two() else 1, self.seats)
            return [action for action in legal if self.place_of(action) != self.picked[0]]
        elif phase == terms.LOOK_OTHER:
            legal = self._targets(1, self.seats)
        else:
            legal = self._targets(0, self.seats if self._any_two() else 1)
        legal.append(terms.DISCARD if phase == terms.DRAWN else PASS)
        return legal

    def play(self, action: int) -> None:
        self.cards.glimpsed[self.seat] = 0
        phase = self.phase
        if phase == terms.TAP:
            self._answer(action)
        elif phase == terms.START:
            self._start_turn(action)
        elif action == terms.DISCARD:
            self._discard_drawn()
        elif phase == terms.DRAWN or phase == terms.TAKEN:
            self._replace(self.place_of(action))
        elif phase == terms.GIVE:
            self._give(self.place_of(action))
        elif action == PASS:
            self.log.append(Happening("decline", self.seat))
            self._open_window()
        elif action == terms.EXCHANGE:
            self._exchange()
            self._open_window()
        else:
            self._pick(self.place_of(action))

    def _targets(self, nearest: int, beyond: int) -> list[int]:
        """The actions for unlocked cards, from `nearest` seats on up to but not `beyond`."""
        places = self.cards.filled
        if self.caller != NOBODY and self.locked(self.caller):
            places &= ~_hands(self.caller, self.caller + 1)
        wrapped = (places & _hands(0, self.seat)) << (self.seats - self.seat) * SLOTS
        return cards_in((places >> self.seat * SLOTS | wrapped) & _hands(nearest, beyond))

    def _any_two(self) -> bool:
        return self.phase == terms.LOOK_TWO and self.variant.king_takes_any

    def _round_is_closing(self) -> bool:
        return self.caller != NOBODY or 0 in self.cards.counts

    def _from_pile(self) -> int:
        if not self.cards.pile:
            self.cards.recycle_discards()
            Chance(self.secret, f"reshuffle {self.round}", self.reshuffles).shuffle(self.cards.pile)
            self.reshuffles += 1
            self.log.append(Happening("reshuffle", amount=len(self.cards.pile)))
        return self.cards.pile.pop()

    def _log_place(
        self, kind: str, seat: int, place: int, card: int, seen_by: int = EVERYONE
    ) -> None:
        slot = _SLOT_NAMES[place % SLOTS]
        self.log.append(Happening(kind, seat, ALONE[card], place // SLOTS, 0, slot, seen_by))

    def _log_move(self, kind: str, source: int, to: int) -> None:
        slot = _SLOT_NAMES[to % SLOTS]
        self.log.append(Happening(kind, source // SLOTS, None, to // SLOTS, source % SLOTS, slot))

    def _start_turn(self, action: int) -> None:
        cards = self.cards
        if action == terms.DRAW:
            cards.held = self._from_pile()
            cards.known_by[cards.held] = 1 << self.seat
            self.log.append(Happening("draw", self.seat, ALONE[cards.held], seen_by=1 << self.seat))
            self.phase = terms.DRAWN
        elif action == terms.TAKE:
            cards.held = cards.discards.pop()
            self.log.append(Happening("take", self.seat, ALONE[cards.held]))
            self.phase = terms.TAKEN
        else:
            self.caller = self.seat
            self.log.append(Happening("kaboom", self.seat))
            self._end_turn()

    def _replace(self, place: int) -> None:
        old = self.cards.slots[place]
        self.cards.slots[place] = self.cards.release()
        self.cards.discard(old)
        self._log_place("replace", self.seat, place, old)
        self._open_window()

    def _discard_drawn(self) -> None:
        card = self.cards.release()
        self.cards.discard(card)
        self.log.append(Happening("discard", self.seat, ALONE[card]))
        self.phase = terms.POWER[RANK[card]]
        if self.phase == terms.TAP or not self._power_has_targets():
            self._open_window()

    def _power_has_targets(self) -> bool:
        if self.phase == terms.LOOK_OWN or self._targets(1, self.seats):
            return True
        return self._any_two() and self.cards.counts[self.seat] > 1

    def _pick(self, place: int) -> None:
        if self.phase == terms.LOOK_OWN or self.phase == terms.LOOK_OTHER:
            self._look(place)
            self._open_window()
            return
        self.picked.append(place)
        if len(self.picked) == 1:
            return
        if self.phase == terms.LOOK_TWO:
            self._look(self.picked[0])
            self._look(place)
            self.phase = terms.DECIDE
            return
        self._exchange()
        if RANK[self.cards.discards[-1]] == terms.QUEEN:
            self._look(self.picked[0])
        self._open_window()

    def _look(self, place: int) -> None:
        card = self.cards.slots[place]
        self.cards.show(card, self.seat)
        self._log_place("look", self.seat, place, card, 1 << self.seat)

    def _exchange(self) -> None:
        slots = self.cards.slots
        first, second = self.picked
        slots[first], slots[second] = slots[second], slots[first]
        self._log_move("exchange", first, second)

    def _open_window(self) -> None:
        self.picked = []
        self.unasked = self.tappers()
        if self.unasked:
            self.phase = terms.TAP
            self.windows += 1
            self.seat = self.unasked.pop(0)
        else:
            self._end_turn()

    def _answer(self, action: int) -> None:
        if action != PASS:
            self.claims[self.seat] = self.place_of(action)
        if self.unasked:
            self.seat = self.unasked.pop(0)
        elif self.claims:
            self._resolve_claims()
        else:
            self.log.append(Happening("no_tap"))
            self._end_turn()

    def _resolve_claims(self) -> None:
        cards, claims = self.cards, self.claims
        self.claims = {}
        order = [(self.turn_seat + 1 + step) % self.seats for step in range(self.seats)]
        if self.variant.seeded_taps and len(claims) > 1:
            Chance(self.secret, f"taps {self.round}", self.windows).shuffle(order)
        for seat in order:
            if seat in claims:
                if RANK[cards.slots[claims[seat]]] == RANK[cards.discards[-1]]:
                    self._right_tap(seat, claims[seat])
                    return
                self._wrong_tap(seat, claims[seat])
        self._end_turn()

    def _wrong_tap(self, seat: int, place: int) -> None:
        cards = self.cards
        card = cards.slots[place]
        for witness in range(self.seats):
            cards.show(card, witness)
        self._log_place("miss", seat, place, card)
        empty = cards.slots.index(NO_CARD, seat * SLOTS)
        cards.put(empty, self._from_pile())
        self._log_place("penalty", seat, empty, cards.slots[empty], 0)

    def _right_tap(self, seat: int, place: int) -> None:
        card = self.cards.remove(place)
        self.cards.discard(card)
        self._log_place("tap", seat, place, card)
        if place // SLOTS == seat:
            self._after_right_tap()
        else:
            self.phase = terms.GIVE
            self.seat = seat
            self.picked = [place]

    def _give(self, place: int) -> None:
        gap = self.picked.pop()
        self.cards.put(gap, self.cards.remove(place))
        self._log_move("give", place, gap)
        self._after_right_tap()

    def _after_right_tap(self) -> None:
        if self.variant.tap_chain:
            self._open_window()
        else:
            self._end_turn()

    def _end_turn(self) -> None:
        self.turns += 1
        self.phase = terms.START
        self.seat = self.turn_seat = (self.turn_seat + 1) % self.seats
        if self.seat == self.caller or not self.cards.counts[self.seat]:
            self._end_round()
        elif self.turns >= terms.TURNS_PER_SEAT * self.seats and not self._round_is_closing():
            self.log.append(Happening("stop", amount=self.turns))
            self._end_round()

    def _end_round(self) -> None:
        cards = self.cards
        sums = [0] * self.seats
        for seat in range(self.seats):
            hand = cards.hand(seat)
            for card in hand:
                sums[seat] += self.variant.values[card]
                cards.known_by[card] = cards.all_seats
            self.log.append(
                Happening("reveal" if hand else "cardless", seat, hand, amount=sums[seat])
            )
        called = self.caller != NOBODY and cards.counts[self.caller] > 0
        points = terms.round_points(sums, self.caller if called else NOBODY)
        for seat in range(self.seats):
            self.totals[seat] += points[seat]
            total = str(self.totals[seat])
            self.log.append(Happening("score", seat, amount=points[seat], detail=total))
        if self.round + 1 == self.variant.rounds:
            self.over = True
            self.phase = terms.OVER
        else:
            self.round += 1
            self.deal()
