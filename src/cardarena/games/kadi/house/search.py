"""How `house:search` is set up for Kadi."""

from cardarena.games.kadi.cards import ACES, JOKERS, NO_SUIT, OF_SUIT, QUESTIONS
from cardarena.games.kadi.house.playout import playout
from cardarena.games.kadi.house.sharp import sharp
from cardarena.games.kadi.rules import ANNOUNCE, KadiState
from cardarena.house.search import Search, Standing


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
        if (
            suit != NO_SUIT
            and (hand & (OF_SUIT[suit] & ~QUESTIONS | ACES | JOKERS)).bit_count() > 1
        ):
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
