# Compiled with mypyc.
"""From a table to what one seat knows of it, and back."""

from typing import Final

from cardarena.games.holdem.betting import STREETS, Betting
from cardarena.games.holdem.hand import FOLD, KINDS, RAISE, Hand, Play
from cardarena.games.holdem.rules import HoldemState, Terms, drawn
from cardarena.games.holdem.strength import CATEGORIES, CATEGORY_SHIFT
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.packing import Form, Sheet
from cardarena.kit.standard_deck import CARD_OF, CODES
from cardarena.v1.games.holdem_pb2 import (
    HoldemAction,
    HoldemEnding,
    HoldemPot,
    HoldemShown,
    HoldemView,
)

_OVER: Final = 4
_VIEW: Final = Form(HoldemView, street=STREETS, hand=CODES, board=CODES)
_POT: Final = Form(HoldemPot)
_ACTION: Final = Form(HoldemAction, street=STREETS, kind=KINDS)
_ENDING: Final = Form(HoldemEnding, board=CODES)
_SHOWN: Final = Form(HoldemShown, cards=CODES, category=CATEGORIES)


def view_of(state: HoldemState, seat: int) -> bytes:
    hand = state.hand
    betting = hand.betting
    view = _VIEW.blank()
    view.number("seat", seat)
    view.number("to_act", state.seat)
    view.word("street", _OVER if state.over else betting.street)
    view.words("hand", hand.holes[seat])
    view.words("board", hand.board())
    view.number("button", betting.button)
    view.number("pot", betting.pot)
    for pot in betting.pots(betting.committed):
        inner = _POT.blank()
        inner.number("amount", pot.amount)
        inner.numbers("seats", cards_in(pot.seats))
        view.part("pots", inner)
    view.numbers("stacks", betting.stacks)
    view.numbers("bets", betting.bets)
    view.numbers("committed", betting.committed)
    for each in range(betting.seats):
        live = bool(betting.live >> each & 1)
        view.flag("folded", not live)
        view.number("hand_sizes", len(hand.holes[each]) if live else 0)
    if not state.over:
        view.number("to_call", betting.to_call(state.seat))
        if least := betting.least_raise(state.seat):
            view.number("min_raise", least)
            view.number("max_raise", betting.most_raise(state.seat))
    _add_plays(view, hand)
    view.number("hand_number", state.round + 1)
    view.number("hands", state.terms.hands)
    view.number("big_blind", betting.stakes.big_blind)
    view.numbers("scores", state.totals)
    if state.last is not None and not state.last_packed:
        state.last_packed = _ending(state.last, state.round + state.over)
    if state.last_packed:
        view.message("last_hand", state.last_packed)
    return view.packed()


def _add_plays(sheet: Sheet, hand: Hand) -> None:
    for play in hand.plays:
        if not play.packed:
            action = _ACTION.blank()
            action.number("seat", play.seat)
            action.word("street", play.street)
            action.word("kind", play.kind)
            action.number("amount", play.bet)
            play.packed = action.packed()
        sheet.message("actions", play.packed)


def _ending(hand: Hand, number: int) -> bytes:
    ending = _ENDING.blank()
    ending.number("hand_number", number)
    ending.number("button", hand.betting.button)
    ending.words("board", hand.board())
    _add_plays(ending, hand)
    for seat in range(hand.betting.seats):
        ending.number("won", hand.won(seat))
        if hand.shown >> seat & 1:
            shown = _SHOWN.blank()
            shown.number("seat", seat)
            shown.words("cards", hand.holes[seat])
            shown.word("category", hand.strengths[seat] >> CATEGORY_SHIFT)
            ending.part("shown", shown)
    return ending.packed()


def hand_like(view: HoldemView, terms: Terms, chance: Chance) -> Hand:
    """Plays the view's betting again, and deals the unseen cards afresh."""
    seats = len(view.stacks)
    stacks: list[int] = [view.stacks[seat] + view.committed[seat] for seat in range(seats)]
    betting = Betting(terms.stakes, stacks, view.button)
    betting.post()
    plays: list[Play] = []
    for action in view.actions:
        play = Play(
            action.seat, STREETS.index(action.street), KINDS.index(action.kind), action.amount
        )
        _reach(betting, play.street)
        if play.kind == FOLD:
            betting.fold()
        elif play.kind == RAISE:
            betting.raise_to(play.bet)
        else:
            betting.call()
        plays.append(play)
    _reach(betting, max(len(view.board) - 2, 0))

    own, board = [CARD_OF[code] for code in view.hand], [CARD_OF[code] for code in view.board]
    unseen = drawn(5 + seats * terms.hole_cards, mask_of(own + board), chance)
    dealt = [[unseen.pop() for _ in range(view.hand_sizes[seat])] for seat in range(seats)]
    dealt[view.seat] = own
    hand = Hand(betting, dealt, (board + unseen)[:5])
    hand.plays = plays
    return hand


def _reach(betting: Betting, street: int) -> None:
    while betting.street < street:
        betting.give_back_uncalled(betting.deepest())
        betting.next_street()


def catch_up(state: HoldemState, view: HoldemView) -> None:
    """Give a table that was made with `hand_like` the rest of the view."""
    state.seat, state.round, state.totals = view.to_act, view.hand_number - 1, list(view.scores)
    state.over = view.street == "over"
    state.last_packed = view.last_hand.SerializeToString()
