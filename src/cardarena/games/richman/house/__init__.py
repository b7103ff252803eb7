"""Rich Man's house bots."""

from cardarena.games.climbing.rules import NO_CARD
from cardarena.games.richman import RichManView
from cardarena.games.richman.house.playout import choose, playout
from cardarena.games.richman.plays import ACTION_IDS, ACTIONS, CODES, JOKER, PLAYS, strength
from cardarena.games.richman.views import SPELLING
from cardarena.house import climbing
from cardarena.house.behaviours import Choice, each_alone
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import expert, learned
from cardarena.house.search import Search
from cardarena.turn import Turn


def _tempo(turn: Turn[RichManView]) -> Choice:
    if turn.view.phase == "swap":
        return climbing.no_preference(turn)
    return climbing.tempo_play(turn, _plays(turn))


def _combo(turn: Turn[RichManView]) -> Choice:
    if turn.view.phase != "swap":
        return climbing.combo_play(turn, _plays(turn))
    hand = SPELLING.read_counts(turn.view.hand)
    spares = (f"give:{CODES[card]}" for card in range(JOKER) if hand[card] == 1)
    return next(((gift, 2) for gift in spares if gift in turn.legal), climbing.no_preference(turn))


def _plays(turn: Turn[RichManView]) -> list[climbing.Candidate]:
    hand = SPELLING.read_counts(turn.view.hand)
    candidates = []
    for play in (PLAYS[ACTION_IDS[action]] for action in turn.legal if action != "pass"):
        height, cards = strength(play.rank, turn.view.revolution), play.cards
        whole = all(hand[card] == cards.count(card) for card in cards)
        candidates.append(climbing.Candidate(play.name, height, len(cards), JOKER in cards, whole))
    return candidates


BEHAVIOURS = climbing.climbing_behaviours(_tempo, _combo)


def _steady(turn: Turn[RichManView]) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    view, legal = turn.view, [ACTION_IDS[name] for name in turn.legal]
    hand, unseen = SPELLING.read_counts(view.hand), SPELLING.read_counts(view.unseen)
    set_aside = SPELLING.numbers.get(view.set_aside, NO_CARD)
    return ACTIONS[choose(legal, hand, unseen, view.revolution, set_aside)]


SEARCH = Search(playout, 150)

BOTS = {
    "random": RANDOM,
    **each_alone(BEHAVIOURS),
    "steady": HouseBot(_steady, "Counts cards, sheds its burdens and saves its winners."),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
    "expert": expert(version=1, playouts=288),
}
