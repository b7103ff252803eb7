# Compiled with mypyc.
"""What a seat knows in hold'em, as numbers: from its view, or straight from the table."""

import math
from typing import Final

from cardarena.games.holdem.betting import RIVER, STREETS
from cardarena.games.holdem.hand import KINDS, RAISE, Play
from cardarena.games.holdem.rules import HoldemState
from cardarena.kit.features import NONE, Features, pack_tally
from cardarena.kit.masks import mask_of
from cardarena.kit.standard_deck import CARD_OF
from cardarena.v1.games.holdem_pb2 import HoldemView

_MOST_SEATS: Final = 9
# Twelve doublings of the big blind count as 1.
_LOG_OF_MOST: Final = 12 * math.log(2)


def features(view: HoldemView) -> Features:
    out = Features()
    _lay_out(
        out,
        seat=view.seat,
        hand=[CARD_OF[code] for code in view.hand],
        board=[CARD_OF[code] for code in view.board],
        street=STREETS.index(view.street),
        to_act=view.to_act,
        button=view.button,
        live=mask_of([seat for seat, folded in enumerate(view.folded) if not folded]),
        prices=[view.pot, view.to_call, view.min_raise, view.max_raise],
        chips=[list(view.stacks), list(view.bets), list(view.committed)],
        big_blind=view.big_blind,
        hand_number=view.hand_number,
        hands=view.hands,
        plays=[
            Play(each.seat, STREETS.index(each.street), KINDS.index(each.kind), each.amount)
            for each in view.actions
        ],
    )
    return out


def observe(state: HoldemState, seat: int, out: Features) -> None:
    hand, betting = state.hand, state.hand.betting
    to_call = 0 if state.over else betting.to_call(state.seat)
    least = 0 if state.over else betting.least_raise(state.seat)
    _lay_out(
        out,
        seat=seat,
        hand=hand.holes[seat],
        board=hand.board(),
        street=RIVER + 1 if state.over else betting.street,
        to_act=state.seat,
        button=betting.button,
        live=betting.live,
        prices=[betting.pot, to_call, least, betting.most_raise(state.seat) if least else 0],
        chips=[betting.stacks, betting.bets, betting.committed],
        big_blind=betting.stakes.big_blind,
        hand_number=state.round + 1,
        hands=state.terms.hands,
        plays=hand.plays,
    )


def _lay_out(
    out: Features,
    seat: int,
    hand: list[int],
    board: list[int],
    street: int,
    to_act: int,
    button: int,
    live: int,
    prices: list[int],
    chips: list[list[int]],
    big_blind: int,
    hand_number: int,
    hands: int,
    plays: list[Play],
) -> None:
    """`prices` are the pot, the call, and the least and most raise. `chips` go by seat."""
    seats = len(chips[0])
    out.seen_from(seat, seats, _MOST_SEATS)
    _cards(out, hand, 2)
    _cards(out, board, 5)
    out.one_of(street, len(STREETS))
    out.seat_bits((1 << seats) - 1)
    out.seat(to_act)
    out.seat(button)
    out.seat_bits(live)
    for price in prices:
        _chips(out, price, big_blind)
    for by_seat in chips:
        for offset in range(seats):
            _chips(out, by_seat[out.seat_at(offset)], big_blind)
        out.skip(_MOST_SEATS - seats)
    out.amount(prices[1], prices[0] + prices[1])
    out.amount(hand_number, hands)
    for each in range(RIVER + 1):
        raises, last = [0] * seats, NONE
        for play in plays:
            if play.street == each and play.kind == RAISE:
                raises[play.seat] += 1
                last = play.seat
        out.amounts_around(raises, 3)
        out.seat(last)


def _cards(out: Features, cards: list[int], most: int) -> None:
    out.members(cards, 52)
    out.tally(pack_tally([card % 13 for card in cards]), 13, min(most, 4))
    out.tally(pack_tally([card // 13 for card in cards]), 4, most)


def _chips(out: Features, amount: int, big_blind: int) -> None:
    out.share(math.log(1.0 + amount / big_blind) / _LOG_OF_MOST if amount else 0.0)
