# Compiled with mypyc.
"""From a table to what one seat knows of it, and back."""

from typing import Final

from cardarena.games.holdem.betting import Betting
from cardarena.games.holdem.hand import FOLD, KINDS, RAISE, STREET_NAMES, Hand, Play
from cardarena.games.holdem.rules import HoldemState, Terms, drawn
from cardarena.games.holdem.strength import CATEGORIES, CATEGORY_SHIFT
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.packing import Form, Sheet
from cardarena.kit.standard_deck import CARD_OF, CODES
from cardarena.v1.games import holdem_pb2

_OVER: Final = len(STREET_NAMES) - 1
_VIEW: Final = Form(holdem_pb2.HoldemView, street=STREET_NAMES, hand=CODES, board=CODES)
_POT: Final = Form(holdem_pb2.HoldemPot)
_ACTION: Final = Form(holdem_pb2.HoldemAction, street=STREET_NAMES, kind=KINDS)
_ENDING: Final = Form(holdem_pb2.HoldemEnding, board=CODES)
_SHOWN: Final = Form(holdem_pb2.HoldemShown, cards=CODES, category=CATEGORIES)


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


def hand_like(view: holdem_pb2.HoldemView, terms: Terms, chance: Chance) -> Hand:
    """Takes the chips as they lie, and deals the unseen cards afresh."""
    plays = [
        Play(each.seat, STREET_NAMES.index(each.street), KINDS.index(each.kind), each.amount)
        for each in view.actions
    ]
    own, board = [CARD_OF[code] for code in view.hand], [CARD_OF[code] for code in view.board]
    sizes: list[int] = list(view.hand_sizes)
    sizes[view.seat] = 0
    unseen = drawn(max(5 - len(board), 0) + sum(sizes), mask_of(own + board), chance)
    dealt = [[unseen.pop() for _ in range(size)] for size in sizes]
    dealt[view.seat] = own
    street = max(len(board) - 2, 0)
    latest = [play for play in plays if play.street == street]
    hand = Hand(_betting_like(view, terms, street, latest), dealt, board + unseen)
    hand.plays = plays
    return hand


def _betting_like(
    view: holdem_pb2.HoldemView, terms: Terms, street: int, plays: list[Play]
) -> Betting:
    """This round is played again, to find who has yet to act and what they may raise."""
    stacks: list[int] = list(view.stacks)
    bets: list[int] = list(view.bets)
    committed: list[int] = list(view.committed)
    seats = range(len(stacks))
    stakes = terms.stakes_at(view.hand_number - 1)
    betting = Betting(stakes, [stacks[seat] + committed[seat] for seat in seats], view.button)
    betting.post()
    if street:
        betting.live = mask_of([s for s in seats if not view.folded[s]] + [p.seat for p in plays])
        betting.stacks, betting.street = [stacks[seat] + bets[seat] for seat in seats], street - 1
        betting.next_street()
    for play in plays:
        betting.actor = play.seat
        if play.kind == FOLD:
            betting.fold()
        elif play.kind == RAISE:
            betting.raise_to(play.bet)
        else:
            betting.call()
    if max(bets) > betting.level:  # A straddle, in a hand from a file.
        betting.level, betting.actor = max(bets), view.to_act
    betting.stacks, betting.bets, betting.committed, betting.pot = stacks, bets, committed, view.pot
    return betting
