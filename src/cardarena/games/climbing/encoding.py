# Compiled with mypyc.
"""What the climbing games' encodings share: from a view, or straight from the table."""

from typing import Final

from mypy_extensions import i64

from cardarena.games.climbing.rules import NO_CARD, SEATS, ClimbingState
from cardarena.games.climbing.views import Spelling
from cardarena.kit.features import NONE, Features, pack_counts, pack_tally
from cardarena.v1.games.oogaah_pb2 import OogaahView
from cardarena.v1.games.richman_pb2 import RichManView

COPIES: Final = 4
_NO_CARDS: Final[list[int]] = []


def shared_features(view: OogaahView | RichManView, spelling: Spelling) -> Features:
    out, kinds = Features(), len(spelling.codes)
    known = [0] * (SEATS * kinds)
    for placed in view.known:
        for card in spelling.read(placed.cards):
            known[kinds * placed.seat + card] += 1
    _lay_out(
        out,
        seat=view.seat,
        hand=spelling.read_counts(view.hand),
        unseen=pack_counts(spelling.read_counts(view.unseen)),
        gave=spelling.read(view.gave),
        received=spelling.read(view.received),
        known=[known] * SEATS,
        set_aside=spelling.numbers.get(view.set_aside, NO_CARD),
        to_act=view.to_act,
        leader=view.leader,
        last_player=view.last_player if view.HasField("last_player") else NONE,
        finished=view.finished[:],
        previous_order=view.previous_order[:],
        hand_sizes=view.hand_sizes[:],
        points=view.points[:],
        round=view.round,
    )
    phases = spelling.phases
    out.one_of(phases.index(view.phase) if view.phase in phases else NONE, len(phases))
    return out


def observe_shared(state: ClimbingState, seat: int, out: Features, spelling: Spelling) -> None:
    known, gave, received = [state.known_to_all] * SEATS, _NO_CARDS, _NO_CARDS
    if state.previous_order:
        partner = state.partner(seat)
        known[partner] = state.known_to_partner
        gave, received = state.gave[seat], state.gave[partner]
    # `state.unseen(seat)`, packed, without building its list at every step.
    unseen: i64 = 0
    for offset in range(1, SEATS):
        unseen += pack_counts(state.hands[(seat + offset) % SEATS])
    _lay_out(
        out,
        seat=seat,
        hand=state.hands[seat],
        unseen=unseen,
        gave=gave,
        received=received,
        known=known,
        set_aside=state.set_aside if seat == state.seat else NO_CARD,
        to_act=state.seat,
        leader=state.leader,
        last_player=state.last_player,
        finished=state.finished,
        previous_order=state.previous_order,
        hand_sizes=state.hand_sizes,
        points=state.points,
        round=state.round,
    )
    out.one_of(NONE if state.over else state.phase, len(spelling.phases))


def _lay_out(
    out: Features,
    seat: int,
    hand: list[int],
    unseen: i64,
    gave: list[int],
    received: list[int],
    known: list[list[int]],
    set_aside: int,
    to_act: int,
    leader: int,
    last_player: int,
    finished: list[int],
    previous_order: list[int],
    hand_sizes: list[int],
    points: list[int],
    round: int,
) -> None:
    """`known` gives, for each holder, the record to read its cards from."""
    kinds, held = len(hand), pack_counts(hand)
    out.seen_from(seat, SEATS, SEATS)
    out.tally(held, kinds, COPIES)
    out.tally(unseen, kinds, COPIES)
    out.tally(pack_tally(gave), kinds, COPIES)
    out.tally(pack_tally(received), kinds, COPIES)
    for offset in range(1, SEATS):
        holder = int(out.seat_at(offset))
        record = known[holder][kinds * holder : kinds * (holder + 1)]
        out.tally(pack_counts(record), kinds, COPIES)
    # A set's size decides what it can beat, so each size has a number of its own.
    out.tally_steps(held, kinds, COPIES)
    out.one_of(set_aside, kinds)
    out.seat(to_act)
    out.seat(leader)
    out.seat(last_player)
    _order(out, finished)
    _order(out, previous_order)
    out.amounts_around(hand_sizes, 20)
    best = max(max(points[0], points[1]), max(points[2], points[3]))
    out.amounts_around([best - each for each in points], 20)
    out.amount(round, 10)


def _order(out: Features, seats: list[int]) -> None:
    for seat in seats:
        out.seat(seat)
    out.skip(SEATS * (SEATS - len(seats)))
