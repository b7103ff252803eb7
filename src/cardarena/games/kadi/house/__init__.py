"""Kadi's house bots."""

from typing import cast

from cardarena.games.kadi import Kadi, KadiView
from cardarena.games.kadi.cards import ACES, JOKERS, NO_SUIT, OF_SUIT, QUESTIONS
from cardarena.games.kadi.house.playout import choose, playout
from cardarena.games.kadi.house.sharp import sharp
from cardarena.games.kadi.rules import ANNOUNCE, KadiState
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import learned
from cardarena.house.search import Search, Standing
from cardarena.kit.masks import mask_of
from cardarena.kit.standard_deck import CARD_OF
from cardarena.turn import Turn

_SLIP_RATE = 0.2
_FITTING = [suit & ~QUESTIONS | ACES | JOKERS for suit in OF_SUIT]


def _candidates(state: KadiState) -> list[int]:
    legal = state.legal()
    return [] if ANNOUNCE in legal else legal


def _plausible(state: KadiState) -> bool:
    """A seat that could win has said so, and one that drew had nothing to lay."""
    variant = state.variant
    for seat, hand in enumerate(state.hands):
        if seat == state.seat:
            continue
        if variant.announce and not state.announced[seat] and variant.could_win(hand):
            return False
        suit = state.drew_on[seat]
        if suit != NO_SUIT and (hand & _FITTING[suit]).bit_count() > 1:
            return False
    return True


SEARCH = Search(
    sharp,
    80,
    rivals=playout,
    candidates=_candidates,
    plausible=_plausible,
    value=Standing(1.0, 1.0),
    caution=2.0,
)


def _steady(turn: Turn[KadiView]) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    game, view = cast(Kadi, turn.game), turn.view
    legal = [game.action_ids[name] for name in turn.legal]
    hand = mask_of([CARD_OF[code] for code in view.hand])
    laid = CARD_OF[view.laying[-1]] if view.laying else -1
    next_holds = view.hand_sizes[(turn.seat + view.direction) % game.seats]
    return game.actions[choose(game.variant, legal, hand, laid, next_holds)]


def _beginner(turn: Turn[KadiView]) -> str:
    cards = [action for action in turn.legal if action in CARD_OF]
    slips = turn.rng.random() < _SLIP_RATE
    return turn.rng.choice(cards if cards and not slips else turn.legal)


BOTS = {
    "random": RANDOM,
    "beginner": HouseBot(
        _beginner, "Lays whatever fits with no thought for the finish, and overlooks cards."
    ),
    "steady": HouseBot(_steady, "Sheds special cards first, feeds short hands, keeps a way out."),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
}
