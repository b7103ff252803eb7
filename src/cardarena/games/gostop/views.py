# Compiled with mypyc.
"""From a table to what a seat knows of it, and back."""

from cardarena.games.chance import Chance
from cardarena.games.gostop.deck import (
    BIT,
    CARD_IDS,
    CODES,
    DECK,
    cards_in,
    codes_in,
    count,
    pile_of,
    whole_months,
)
from cardarena.games.gostop.hand import Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.games.state import NOBODY
from cardarena.v1.games.gostop_pb2 import GostopView

PHASES = ["play", "take", "decide", "over"]


def view_of(state: GostopState, seat: int) -> GostopView:
    hand = state.hand
    view = GostopView(
        seat=seat,
        to_act=hand.seat,
        phase=PHASES[hand.phase],
        hand=codes_in(hand.held[seat]),
        table=codes_in(hand.table),
        stock_size=len(hand.stock),
        dealer=hand.dealer,
        round=state.round,
        draws=state.draws,
    )
    if hand.pending:
        view.pending.extend([CODES[card] for card in hand.pending])
        view.steals = hand.steals
    if hand.go_calls:
        view.go_calls.extend(hand.go_calls)
    players = view.players
    for other in range(hand.seats):
        player = players.add(
            chips=state.chips[other],
            hand_size=count(hand.held[other]),
            captured=codes_in(hand.captured[other]),
            score=hand.score(other),
            go_score=hand.go_scores[other],
        )
        if hand.standard:
            player.shown.extend(codes_in(hand.held[other] & hand.shown))
            player.passes = hand.passes[other]
            player.shakes = hand.shakes[other]
            player.bombs = hand.bombs[other]
            player.ppeoks = hand.ppeoks[other]
    for month, maker in enumerate(hand.ppeok_makers):
        if maker != NOBODY:
            view.ppeoks.add(month=month + 1, maker=maker)
    return view


def known_hand(view: GostopView, standard: bool) -> Hand:
    """The hand without the cards that the viewer cannot see."""
    hand = Hand(len(view.players), standard, view.dealer, [])
    hand.seat = view.to_act
    hand.phase = PHASES.index(view.phase)
    hand.table = pile_of(view.table)
    hand.pending = [CARD_IDS[code] for code in view.pending]
    hand.steals = view.steals
    hand.go_calls = list(view.go_calls)
    for seat, player in enumerate(view.players):
        hand.captured[seat] = pile_of(player.captured)
        hand.go_scores[seat] = player.go_score
        if standard:
            hand.held[seat] = pile_of(player.shown)
            hand.shown |= hand.held[seat]
            hand.passes[seat] = player.passes
            hand.shakes[seat] = player.shakes
            hand.bombs[seat] = player.bombs
            hand.ppeoks[seat] = player.ppeoks
    hand.held[view.seat] = pile_of(view.hand)
    for ppeok in view.ppeoks:
        hand.ppeok_makers[ppeok.month - 1] = ppeok.maker
    return hand


def deal_unseen(hand: Hand, sizes: list[int], chance: Chance) -> None:
    """Fill each seat up to its size from the cards that `hand` lacks. The rest are the stock."""
    known = hand.held
    placed = hand.table + sum(known) + sum(hand.captured)
    unseen = cards_in(DECK - placed - sum([BIT[card] for card in hand.pending]))
    while True:
        chance.shuffle(unseen)
        hand.stock = unseen.copy()
        hand.held = known.copy()
        possible = True
        for seat in range(hand.seats):
            for _ in range(sizes[seat] - count(known[seat])):
                hand.held[seat] |= BIT[hand.stock.pop()]
            # Under the standard rules a whole month in a hand would have won at the deal.
            if hand.standard and whole_months(hand.held[seat] & ~known[seat]):
                possible = False
        if possible:
            return
