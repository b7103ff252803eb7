# Compiled with mypyc.
"""The fields that the views of climbing games have in common, written and read back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

from cardarena.games.chance import Chance
from cardarena.games.climbing.rules import MAX_ROUNDS, NO_CARD, SEATS, ClimbingState, spread
from cardarena.games.state import NOBODY
from cardarena.v1.games.oogaah_pb2 import OogaahView
from cardarena.v1.games.richman_pb2 import RichManView

SMALL_NUMBERS: Final = 64
"""More than any hand's size or any card's value."""


class Spelling:
    """A game's cards and phases as text, and back."""

    def __init__(self, codes: list[str], phases: list[str]) -> None:
        self.codes = codes
        self.phases = phases
        self.numbers = {code: card for card, code in enumerate(codes)}

    def read(self, codes: Any) -> list[int]:
        # Slicing a repeated field is several times quicker than iterating over it.
        return [self.numbers[code] for code in codes[:]]

    def read_counts(self, codes: Any) -> list[int]:
        counts = [0] * len(self.codes)
        for code in codes[:]:
            counts[self.numbers[code]] += 1
        return counts


class Field:
    """One field of a view, serialised beforehand with each value that it can take.

    Protobuf merges messages that are joined end to end, and parses the result several
    times faster than it sets the same fields one by one.
    """

    def __init__(self, view_type: Any, name: str, values: Iterable[Any]) -> None:
        repeated = view_type.DESCRIPTOR.fields_by_name[name].is_repeated
        self.pieces: list[bytes] = [
            view_type(**{name: [value] if repeated else value}).SerializeToString()
            for value in values
        ]

    def put(self, parts: list[bytes], index: int) -> None:
        parts.append(self.pieces[index])

    def put_each(self, parts: list[bytes], indexes: list[int]) -> None:
        for index in indexes:
            parts.append(self.pieces[index])

    def put_counts(self, parts: list[bytes], counts: list[int]) -> None:
        self.put_each(parts, spread(counts))


class CommonFields:
    def __init__(self, view_type: Any, spelling: Spelling) -> None:
        self.codes = spelling.codes
        self.seat = Field(view_type, "seat", range(SEATS))
        self.to_act = Field(view_type, "to_act", range(SEATS))
        self.phase = Field(view_type, "phase", [*spelling.phases, "over"])
        self.hand = Field(view_type, "hand", self.codes)
        self.hand_sizes = Field(view_type, "hand_sizes", range(SMALL_NUMBERS))
        self.unseen = Field(view_type, "unseen", self.codes)
        self.last_player = Field(view_type, "last_player", range(SEATS))
        self.round = Field(view_type, "round", range(MAX_ROUNDS))
        self.leader = Field(view_type, "leader", range(SEATS))
        self.points = Field(view_type, "points", range(SEATS * MAX_ROUNDS))
        self.finished = Field(view_type, "finished", range(SEATS))
        self.previous_order = Field(view_type, "previous_order", range(SEATS))
        self.gave = Field(view_type, "gave", self.codes)
        self.received = Field(view_type, "received", self.codes)
        self.set_aside = Field(view_type, "set_aside", self.codes)

    def parts(self, state: ClimbingState, seat: int) -> list[bytes]:
        """Every common field but `known`, for which there is `add_known`."""
        parts: list[bytes] = []
        self.seat.put(parts, seat)
        self.to_act.put(parts, state.seat)
        self.phase.put(parts, -1 if state.over else state.phase)
        self.hand.put_counts(parts, state.hands[seat])
        self.hand_sizes.put_each(parts, state.hand_sizes)
        self.unseen.put_counts(parts, state.unseen(seat))
        self.round.put(parts, state.round)
        self.leader.put(parts, state.leader)
        self.points.put_each(parts, state.points)
        self.finished.put_each(parts, state.finished)
        if state.last_player != NOBODY:
            self.last_player.put(parts, state.last_player)
        if state.previous_order:
            self.previous_order.put_each(parts, state.previous_order)
            self.gave.put_each(parts, state.gave[seat])
            self.received.put_each(parts, state.gave[state.partner(seat)])
        if state.set_aside != NO_CARD and seat == state.seat:
            self.set_aside.put(parts, state.set_aside)
        return parts

    def add_known(self, view: RichManView | OogaahView, state: ClimbingState, seat: int) -> None:
        for holder in range(SEATS):
            if holder != seat and (cards := spread(state.known(seat, holder))):
                view.known.add(seat=holder, cards=[self.codes[card] for card in cards])


def imagine_common(
    state: ClimbingState, view: RichManView | OogaahView, spelling: Spelling
) -> None:
    """Fill a new `state` from the common fields, dealing the unplaced cards afresh."""
    seat = view.seat
    state.seat = view.to_act
    state.over = view.phase == "over"
    if not state.over:
        state.phase = spelling.phases.index(view.phase)
    state.hand_sizes = view.hand_sizes[:]
    state.round = view.round
    state.leader = view.leader
    state.points = view.points[:]
    state.finished = view.finished[:]
    state.previous_order = view.previous_order[:]
    state.last_player = view.last_player if view.HasField("last_player") else NOBODY
    state.set_aside = spelling.numbers.get(view.set_aside, NO_CARD)
    state.gave = [[], [], [], []]
    if state.previous_order:
        state.gave[seat] = spelling.read(view.gave)
        state.gave[state.partner(seat)] = spelling.read(view.received)

    kinds = len(state.deck)
    state.known_to_all = [0] * (SEATS * kinds)
    state.known_to_partner = [0] * (SEATS * kinds)
    for known in view.known:
        holder = known.seat
        for card in spelling.read(known.cards):
            state.known_to_partner[kinds * holder + card] += 1
            if holder != state.partner(seat):
                state.known_to_all[kinds * holder + card] += 1
    state.hands = [[], [], [], []]
    state.hands[seat] = spelling.read_counts(view.hand)
    redeal(state, seat, spelling.read_counts(view.unseen), Chance(state.secret, "imagine"))


def redeal(state: ClimbingState, seat: int, unseen: list[int], chance: Chance) -> None:
    """Deal `unseen` to the other seats in any way that fits what `seat` knows."""
    others = [other for other in range(SEATS) if other != seat]
    for other in others:
        state.hands[other] = state.known(seat, other)
        for card in spread(state.hands[other]):
            unseen[card] -= 1
    pool = spread(unseen)
    chance.shuffle(pool)
    if seat in state.previous_order[:2]:
        # A seat that paid its best cards kept nothing better.
        payer = state.partner(seat)
        pool = _fill(state, payer, pool, state.gave[payer][0])
    for other in others:
        pool = _fill(state, other, pool, len(unseen))


def _fill(state: ClimbingState, seat: int, pool: list[int], best: int) -> list[int]:
    """Bring a hand up to its size with cards no higher than `best`, and return the rest."""
    hand = state.hands[seat]
    wanted = state.hand_sizes[seat] - sum(hand)
    rest: list[int] = []
    for card in pool:
        if wanted and card <= best:
            hand[card] += 1
            wanted -= 1
        else:
            rest.append(card)
    return rest
