# Compiled with mypyc.
"""From a table to what a seat knows of it, and back."""

from typing import Final

from cardarena.games.gostop.deck import CARD_IDS, CODES, DECK, pile_of, whole_months
from cardarena.games.gostop.hand import Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in, count, mask_of
from cardarena.kit.packing import Form
from cardarena.kit.state import NOBODY
from cardarena.v1.games.gostop_pb2 import GostopView

PHASES: Final = ["play", "take", "decide", "over"]
_VIEW: Final = Form(GostopView, phase=PHASES, hand=CODES, table=CODES, pending=CODES)
_PLAYER: Final = Form(GostopView.Player, captured=CODES, shown=CODES)
_PPEOK: Final = Form(GostopView.Ppeok)


def view_of(state: GostopState, seat: int) -> bytes:
    hand = state.hand
    view = _VIEW.blank()
    view.number("seat", seat)
    view.number("to_act", hand.seat)
    view.word("phase", hand.phase)
    view.masked("hand", hand.held[seat])
    view.masked("table", hand.table)
    view.number("stock_size", len(hand.stock))
    view.number("dealer", hand.dealer)
    view.number("round", state.round)
    view.number("draws", state.draws)
    view.numbers("go_calls", hand.go_calls)
    if hand.pending:
        view.words("pending", hand.pending)
        view.number("steals", hand.steals)
    for other in range(hand.seats):
        player = _PLAYER.blank()
        player.number("chips", state.chips[other])
        player.number("hand_size", count(hand.held[other]))
        player.masked("captured", hand.captured[other])
        player.number("score", hand.score(other))
        player.number("go_score", hand.go_scores[other])
        if hand.standard:
            player.masked("shown", hand.held[other] & hand.shown)
            player.number("passes", hand.passes[other])
            player.number("shakes", hand.shakes[other])
            player.number("bombs", hand.bombs[other])
            player.number("ppeoks", hand.ppeoks[other])
        view.part("players", player)
    for month, maker in enumerate(hand.ppeok_makers):
        if maker != NOBODY:
            ppeok = _PPEOK.blank()
            ppeok.number("month", month + 1)
            ppeok.number("maker", maker)
            view.part("ppeoks", ppeok)
    return view.packed()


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
    unseen = cards_in(DECK - placed - mask_of(hand.pending))
    while True:
        chance.shuffle(unseen)
        hand.stock = unseen.copy()
        hand.held = known.copy()
        possible = True
        for seat in range(hand.seats):
            for _ in range(sizes[seat] - count(known[seat])):
                hand.held[seat] |= 1 << hand.stock.pop()
            # Under the standard rules a whole month in a hand would have won at the deal.
            if hand.standard and whole_months(hand.held[seat] & ~known[seat]):
                possible = False
        if possible:
            return
