# Compiled with mypyc.
"""From a table to what one seat knows of it, and back."""

from typing import Final

from cardarena.games.kadi.cards import NO_SUIT, OF_RANK, PLAIN, QUESTIONS, RANK, WHOLE_DECK, Variant
from cardarena.games.kadi.rules import KadiState
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.packing import Form
from cardarena.kit.standard_deck import CARD_OF, CODES, SUITS
from cardarena.kit.state import NOBODY
from cardarena.v1.games.kadi_pb2 import KadiView

# NO_SUIT indexes the last.
SUIT_CODES: Final = [*SUITS, ""]
SUIT_OF: Final = {SUIT_CODES[suit]: suit for suit in range(NO_SUIT, 4)}

_TRIES_FOR_A_WINNING_HAND: Final = 40


_START: Final = 0
_LAYING: Final = 1
_ANNOUNCE: Final = 2
_OVER: Final = 3
PHASES: Final = ["start", "laying", "announce", "over"]
_CARDS: Final = dict.fromkeys(("hand", "laying", "top", "discards"), CODES)
_VIEW: Final = Form(KadiView, phase=PHASES, named_suit=SUIT_CODES, drew_on=SUIT_CODES, **_CARDS)


def phase_for(state: KadiState, seat: int) -> int:
    if state.over:
        return _OVER
    if state.next_seat != NOBODY:
        return _ANNOUNCE
    return _LAYING if state.laying and seat == state.seat else _START


def view_of(state: KadiState, seat: int) -> bytes:
    laying = state.laying if seat == state.seat else []
    view = _VIEW.blank()
    view.number("seat", seat)
    view.number("to_act", state.seat)
    view.word("phase", phase_for(state, seat))
    view.masked("hand", state.hands[seat])
    view.words("laying", laying)
    view.word("top", state.discards[-1])
    view.words("discards", state.discards)
    view.word("named_suit", state.named_suit)
    view.number("feed", state.feed)
    view.number("direction", state.direction)
    view.number("pile_size", len(state.pile))
    view.numbers("hand_sizes", state.hand_sizes())
    for announced in state.announced:
        view.flag("announced", announced)
    view.words("drew_on", state.drew_on)
    view.number("turns", state.turns)
    view.number("idle_turns", state.idle_turns)
    if state.next_seat != NOBODY:
        view.number("next_seat", state.next_seat)
    if state.winner != NOBODY:
        view.number("winner", state.winner)
    return view.packed()


def fill_from(state: KadiState, view: KadiView) -> None:
    """Make an undealt table look like `view`."""
    state.seat = view.to_act
    state.over = view.phase == "over"
    state.laying = [CARD_OF[code] for code in view.laying]
    state.discards = [CARD_OF[code] for code in view.discards]
    state.named_suit = SUIT_OF[view.named_suit]
    state.feed = view.feed
    state.direction = view.direction
    state.announced = list(view.announced)
    state.drew_on = [SUIT_OF[code] for code in view.drew_on]
    state.turns = view.turns
    state.idle_turns = view.idle_turns
    state.next_seat = view.next_seat if view.HasField("next_seat") else NOBODY
    state.winner = view.winner if view.HasField("winner") else NOBODY
    state.hands[view.seat] = mask_of([CARD_OF[code] for code in view.hand])

    chance = Chance(state.secret, "sample")
    unseen = WHOLE_DECK ^ state.hands[view.seat] ^ mask_of(state.laying + state.discards)
    others = [seat for seat in range(len(state.hands)) if seat != view.seat]
    for seat in others:
        if state.announced[seat]:
            state.hands[seat] = _winning_hand(state.variant, unseen, view.hand_sizes[seat], chance)
            unseen ^= state.hands[seat]
    state.pile = cards_in(unseen)
    chance.shuffle(state.pile)
    for seat in others:
        if not state.hands[seat]:
            state.hands[seat] = mask_of([state.pile.pop() for _ in range(view.hand_sizes[seat])])


def _winning_hand(variant: Variant, unseen: int, size: int, chance: Chance) -> int:
    """A hand of `size` unseen cards that bears out an announcement, or 0 if none turns up."""
    answers = cards_in(unseen & PLAIN)
    for _ in range(_TRIES_FOR_A_WINNING_HAND if answers else 0):
        rank = RANK[answers[chance.below(len(answers))]]
        pool = cards_in(unseen & variant.finishers & (OF_RANK[rank] | QUESTIONS))
        chance.shuffle(pool)
        hand = mask_of(pool[:size])
        if len(pool) >= size and variant.could_win(hand):
            return hand
    return 0
