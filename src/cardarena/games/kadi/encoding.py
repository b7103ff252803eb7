# Compiled with mypyc.
"""What a seat knows in Kadi, as numbers: from its view, or straight from the table."""

from typing import Final

from cardarena.games.kadi.cards import DECK_SIZE, NO_SUIT, OF_RANK, OF_SUIT, RANK, SUIT
from cardarena.games.kadi.rules import MAX_TURNS, KadiState
from cardarena.games.kadi.views import PHASES, SUIT_OF, phase_for
from cardarena.kit.features import NONE, Features
from cardarena.kit.masks import count, mask_of
from cardarena.kit.standard_deck import CARD_OF
from cardarena.v1.games.kadi_pb2 import KadiView

_MOST_SEATS: Final = 5


def features(view: KadiView) -> Features:
    out = Features()
    _lay_out(
        out,
        seat=view.seat,
        hand=mask_of([CARD_OF[code] for code in view.hand]),
        laying=[CARD_OF[code] for code in view.laying],
        discards=[CARD_OF[code] for code in view.discards],
        top=CARD_OF.get(view.top, NONE),
        named_suit=SUIT_OF[view.named_suit],
        phase=PHASES.index(view.phase) if view.phase else NONE,
        to_act=view.to_act,
        next_seat=view.next_seat if view.HasField("next_seat") else NONE,
        winner=view.winner if view.HasField("winner") else NONE,
        hand_sizes=list(view.hand_sizes),
        announced=list(view.announced),
        drew_on=[SUIT_OF[code] for code in view.drew_on],
        direction=view.direction,
        feed=view.feed,
        pile_size=view.pile_size,
        turns=view.turns,
        idle_turns=view.idle_turns,
    )
    return out


def observe(state: KadiState, seat: int, out: Features) -> None:
    _lay_out(
        out,
        seat=seat,
        hand=state.hands[seat],
        laying=state.laying if seat == state.seat else [],
        discards=state.discards,
        top=state.discards[-1],
        named_suit=state.named_suit,
        phase=phase_for(state, seat),
        to_act=state.seat,
        next_seat=state.next_seat,
        winner=state.winner,
        hand_sizes=state.hand_sizes(),
        announced=state.announced,
        drew_on=state.drew_on,
        direction=state.direction,
        feed=state.feed,
        pile_size=len(state.pile),
        turns=state.turns,
        idle_turns=state.idle_turns,
    )


def _lay_out(
    out: Features,
    seat: int,
    hand: int,
    laying: list[int],
    discards: list[int],
    top: int,
    named_suit: int,
    phase: int,
    to_act: int,
    next_seat: int,
    winner: int,
    hand_sizes: list[int],
    announced: list[bool],
    drew_on: list[int],
    direction: int,
    feed: int,
    pile_size: int,
    turns: int,
    idle_turns: int,
) -> None:
    seats = len(hand_sizes)
    out.seen_from(seat, seats, _MOST_SEATS)
    out.bits(hand, DECK_SIZE)
    out.members(laying, DECK_SIZE)
    out.members(discards, DECK_SIZE)
    for rank in OF_RANK:
        out.amount(count(hand & rank), 4)
    for suit in OF_SUIT:
        out.amount(count(hand & suit), 8)
    _rank_and_suit(out, top)
    _rank_and_suit(out, laying[-1] if laying else NONE)
    out.one_of(named_suit, 4)
    out.one_of(phase, len(PHASES))
    out.seat_bits((1 << seats) - 1)
    out.seat(to_act)
    out.seat(next_seat)
    out.seat(winner)
    out.amounts_around(hand_sizes, 20)
    for offset in range(_MOST_SEATS):
        out.flag(offset < seats and hand_sizes[out.seat_at(offset)] == 1)
    for offset in range(_MOST_SEATS):
        out.flag(offset < seats and announced[out.seat_at(offset)])
    for offset in range(_MOST_SEATS):
        out.one_of(drew_on[out.seat_at(offset)] if offset < seats else NO_SUIT, 4)
    out.flag(direction > 0)
    out.flag(feed > 0)
    out.amount(feed, 20)
    out.amount(pile_size, DECK_SIZE)
    out.amount(turns, MAX_TURNS)
    out.amount(idle_turns, seats)


def _rank_and_suit(out: Features, card: int) -> None:
    out.one_of(NONE if card == NONE else RANK[card], len(OF_RANK))
    out.one_of(NONE if card == NONE else SUIT[card], len(OF_SUIT))
