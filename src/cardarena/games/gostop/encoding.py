# Compiled with mypyc.
"""What a seat knows in Go-Stop, as numbers: from its view, or straight from the table."""

from typing import Final

from cardarena.games.gostop.deck import CODES, pile_of
from cardarena.games.gostop.hand import Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.views import PHASES, known_hand
from cardarena.kit.features import NONE, Features
from cardarena.kit.masks import count
from cardarena.v1.games.gostop_pb2 import GostopView

_MOST_SEATS: Final = 3
_CARDS: Final = 48
_MONTHS: Final = 12
_KINDS: Final = [pile_of([code for code in CODES if code[2] == kind]) for kind in "BARJKD"]
_PLAYER_SIZE: Final = 2 * _CARDS + 6 + _MONTHS + 10


def features(view: GostopView) -> Features:
    out = Features()
    _lay_out(
        out,
        view.seat,
        known_hand(view, True),
        chips=[player.chips for player in view.players],
        hand_sizes=[player.hand_size for player in view.players],
        scores=[player.score for player in view.players],
        stock_size=view.stock_size,
        round=view.round,
        draws=view.draws,
    )
    return out


def observe(state: GostopState, seat: int, out: Features) -> None:
    hand = state.hand
    _lay_out(
        out,
        seat,
        hand,
        chips=state.chips,
        hand_sizes=[count(held) for held in hand.held],
        scores=[hand.score(each) for each in range(hand.seats)],
        stock_size=len(hand.stock),
        round=state.round,
        draws=state.draws,
    )


def _lay_out(
    out: Features,
    viewer: int,
    hand: Hand,
    chips: list[int],
    hand_sizes: list[int],
    scores: list[int],
    stock_size: int,
    round: int,
    draws: int,
) -> None:
    """Of `hand`, it reads only what `known_hand` fills in."""
    out.seen_from(viewer, hand.seats, _MOST_SEATS)
    _cards_and_months(out, hand.held[viewer])
    _cards_and_months(out, hand.table)
    for at in range(2):
        _cards_and_months(out, 1 << hand.pending[at] if at < len(hand.pending) else 0)
    all_chips = 0
    for each in chips:
        all_chips += each
    for offset in range(hand.seats):
        seat = int(out.seat_at(offset))
        out.bits(hand.captured[seat], _CARDS)
        for kind in _KINDS:
            out.amount(count(hand.captured[seat] & kind), 12)
        out.bits(hand.held[seat] & hand.shown, _CARDS)
        for maker in hand.ppeok_makers:
            out.flag(maker == seat)
        out.flag(True)
        out.amount(chips[seat], all_chips)
        out.amount(hand_sizes[seat], 10)
        out.amount(scores[seat], 20)
        out.amount(hand.go_scores[seat], 20)
        out.amount(hand.go_calls.count(seat) if hand.go_calls else 0, 6)
        out.amount(hand.passes[seat], 6)
        out.amount(hand.shakes[seat], 6)
        out.amount(hand.bombs[seat], 6)
        out.amount(hand.ppeoks[seat], 6)
    out.skip((_MOST_SEATS - hand.seats) * _PLAYER_SIZE)
    out.one_of(hand.phase, len(PHASES))
    out.seat(hand.seat)
    out.seat(hand.dealer)
    out.seat(hand.go_calls[-1] if hand.go_calls else NONE)
    out.amount(hand.steals if hand.pending else 0, 4)
    out.amount(stock_size, 24)
    out.amount(round, 12)
    out.amount(draws, 4)


def _cards_and_months(out: Features, pile: int) -> None:
    out.bits(pile, _CARDS)
    months = _MONTHS
    while pile:
        out.amount(count(pile & 15), 4)
        pile >>= 4
        months -= 1
    out.skip(months)
