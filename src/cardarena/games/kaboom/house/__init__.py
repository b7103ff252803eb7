"""Kaboom's house bots."""

from typing import cast

from cardarena.games.kaboom import Kaboom, KaboomView, terms
from cardarena.games.kaboom.house.playout import UNKNOWN, Outlook, playout
from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import NO_CARD, SLOTS
from cardarena.games.kaboom.views import PHASES
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import guided_expert, learned
from cardarena.house.search import Search
from cardarena.kit.game import HIDDEN
from cardarena.kit.standard_deck import CARD_OF
from cardarena.turn import Turn

_WORTH_A_SEARCH = (terms.START, terms.DRAWN, terms.TAKEN)
_FACE_OF = {**CARD_OF, HIDDEN: UNKNOWN, "": NO_CARD}

_FORGETS_OWN = 0.25
_FORGETS_OTHERS = 0.7
_MIXES_UP_SLOTS = 0.1


def _candidates(state: KaboomState) -> list[int]:
    return state.legal() if state.phase in _WORTH_A_SEARCH else []


SEARCH = Search(playout, 150, candidates=_candidates)
DEEP_SEARCH = Search(playout, 3000, caution=0.5)


def _outlook(turn: Turn[KaboomView]) -> Outlook:
    game, view, seat = cast(Kaboom, turn.game), turn.view, turn.seat
    hands = view.hands[seat:] + view.hands[:seat]
    faces = [_FACE_OF[code] for hand in hands for code in hand.cards[:]]
    picked = [(place.seat - seat) % game.seats * SLOTS + place.slot for place in view.picked[:]]
    phase, top, held = PHASES.index(view.phase), _FACE_OF[view.top], _FACE_OF[view.held]
    return Outlook(game.variant.values, phase, faces, top, held, picked)


def _act_on(outlook: Outlook, turn: Turn[KaboomView]) -> str:
    ids = turn.game.action_ids
    return turn.game.actions[outlook.choose([ids[name] for name in turn.legal])]


def _steady(turn: Turn[KaboomView]) -> str:
    return _act_on(_outlook(turn), turn)


def _beginner(turn: Turn[KaboomView]) -> str:
    outlook, rng = _outlook(turn), turn.rng
    faces = outlook.faces
    for place, card in enumerate(faces):
        if card >= 0 and rng.random() < (_FORGETS_OWN if place < SLOTS else _FORGETS_OTHERS):
            faces[place] = UNKNOWN
    own = [place for place in range(SLOTS) if faces[place] != NO_CARD]
    if len(own) > 1 and rng.random() < _MIXES_UP_SLOTS:
        one, other = rng.sample(own, 2)
        faces[one], faces[other] = faces[other], faces[one]
    return _act_on(outlook, turn)


BOTS = {
    "random": RANDOM,
    "beginner": HouseBot(_beginner, "Has the right idea, but forgets cards and mixes up slots."),
    "steady": HouseBot(
        _steady, "Forgets nothing, taps only what it knows, and calls on 5 or less."
    ),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
    "expert": guided_expert(version=1, search=DEEP_SEARCH),
}
