# Compiled with mypyc.
"""The steady way to play Kaboom: learn your cards, shed the high ones, call when safe."""

from random import Random
from typing import Final

from cardarena.games.kaboom import terms
from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import NO_CARD, PASS, RANK, SLOTS

UNKNOWN: Final = -2

# A card from the pile averages about 6. One's own is worth replacing just to know the
# slot, and an opponent's has usually been kept for being low.
_OWN_UNKNOWN: Final = 7
_OTHER_UNKNOWN: Final = 5
_LOW_CARD: Final = 4
_WORTHWHILE: Final = 3


class Outlook:
    """What the seat to act knows. Places are counted from that seat, as its actions are."""

    def __init__(
        self,
        values: list[int],
        phase: int,
        faces: list[int],
        top: int,
        held: int,
        picked: list[int],
    ) -> None:
        self.values = values
        self.phase = phase
        # By place: a card, UNKNOWN or NO_CARD.
        self.faces = faces
        self.top = top
        self.held = held
        self.picked = picked

    def choose(self, legal: list[int]) -> int:
        phase = self.phase
        if phase == terms.TAP:
            return self._tap(legal)
        if phase == terms.START:
            return self._start(legal)
        if phase == terms.DRAWN or phase == terms.TAKEN:
            return self._place_held(legal)
        if phase == terms.GIVE:
            return self._worst_own()
        if phase == terms.DECIDE:
            own, other = min(self.picked), max(self.picked)
            gains = own < SLOTS <= other and self._value(own) > self._value(other)
            return terms.EXCHANGE if gains else PASS
        if phase == terms.LOOK_OWN or phase == terms.LOOK_OTHER:
            return self._first_unknown(legal)
        return self._pick_for_exchange(legal)

    def _value(self, place: int) -> int:
        card = self.faces[place]
        if card == UNKNOWN:
            return _OWN_UNKNOWN if place < SLOTS else _OTHER_UNKNOWN
        return 0 if card == NO_CARD else self.values[card]

    def _sum(self, distance: int) -> int:
        total = 0
        for place in range(distance * SLOTS, (distance + 1) * SLOTS):
            total += self._value(place)
        return total

    def _worst_own(self) -> int:
        worst = -1
        for place in range(SLOTS):
            if self.faces[place] != NO_CARD and (
                worst < 0 or self._value(place) > self._value(worst)
            ):
                worst = place
        return worst

    def _first_unknown(self, legal: list[int]) -> int:
        for action in legal:
            if action != PASS and self.faces[action] == UNKNOWN:
                return action
        return PASS

    def _tap_gain(self, place: int, discarded: int) -> int:
        """The points shed by tapping `place` on `discarded`, if it is known to match."""
        card = self.faces[place]
        if card < 0 or discarded < 0 or RANK[card] != RANK[discarded]:
            return 0
        return self._value(place if place < SLOTS else self._worst_own())

    def _best_tap_gain(self, discarded: int) -> int:
        best = 0
        if discarded >= 0:
            for place in range(len(self.faces)):
                if self.faces[place] >= 0 and self.faces[place] != discarded:
                    best = max(best, self._tap_gain(place, discarded))
        return best

    def _tap(self, legal: list[int]) -> int:
        best, best_gain = PASS, 0
        for action in legal:
            if action != PASS and self.faces[action] >= 0:
                gain = self._tap_gain(action, self.top)
                if gain > best_gain:
                    best, best_gain = action, gain
        return best

    def _start(self, legal: list[int]) -> int:
        own = self._sum(0)
        if terms.KABOOM in legal and own <= terms.CALL_LIMIT:
            lowest = min([self._sum(other) for other in range(1, len(self.faces) // SLOTS)])
            if own < lowest:
                return terms.KABOOM
        value = self.values[self.top]
        if value <= _LOW_CARD and self._value(self._worst_own()) - value >= _WORTHWHILE:
            return terms.TAKE
        return terms.DRAW

    def _place_held(self, legal: list[int]) -> int:
        best, best_gain = legal[0], -100
        if self.phase == terms.DRAWN:
            best, best_gain = terms.DISCARD, self._best_tap_gain(self.held)
            if terms.POWER[RANK[self.held]] == terms.LOOK_OWN and UNKNOWN in self.faces[:SLOTS]:
                best_gain += 1
        for action in legal:
            if action < SLOTS:
                card = self.faces[action]
                gain = self._value(action) - self.values[self.held] + self._best_tap_gain(card)
                # Knowing a slot is worth something by itself: it can be tapped away.
                gain += 2 if card == UNKNOWN else 0
                if gain > best_gain:
                    best, best_gain = action, gain
        return best

    def _pick_for_exchange(self, legal: list[int]) -> int:
        if not self.picked:
            worst = self._worst_own()
            if self.phase == terms.LOOK_TWO or self._value(worst) > _OWN_UNKNOWN:
                return worst
            for place in range(SLOTS, len(self.faces)):
                if self.faces[place] >= 0 and self._value(place) < self._value(worst):
                    return worst
            return PASS
        best = legal[-1]
        for action in legal:
            if action >= SLOTS and self._value(action) < self._value(best):
                best = action
        return best


def playout(state: KaboomState, rng: Random) -> int:
    """An action for the seat to act, from only what it could know."""
    if state.phase == terms.TAP and not _knows_a_match(state):
        # Most of a round's actions end here.
        return PASS
    return outlook_of(state).choose(state.legal())


def _knows_a_match(state: KaboomState) -> bool:
    cards = state.cards
    rank = RANK[cards.discards[-1]]
    for card in cards.slots:
        if card != NO_CARD and RANK[card] == rank and cards.known_by[card] >> state.seat & 1:
            return True
    return False


def outlook_of(state: KaboomState) -> Outlook:
    cards, seat = state.cards, state.seat
    own = seat * SLOTS
    faces = [
        card if card == NO_CARD or cards.known_by[card] >> seat & 1 else UNKNOWN
        for card in cards.slots[own:] + cards.slots[:own]
    ]
    top = cards.discards[-1] if cards.discards else NO_CARD
    picked = [(place - own) % len(faces) for place in state.picked]
    return Outlook(state.variant.values, state.phase, faces, top, cards.held, picked)
