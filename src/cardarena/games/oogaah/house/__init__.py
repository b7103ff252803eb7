"""Oogaah's house bots."""

from cardarena.games.climbing.rules import NO_CARD, SEATS
from cardarena.games.oogaah import OogaahView, squads
from cardarena.games.oogaah.house.playout import choose, playout
from cardarena.games.oogaah.views import SPELLING
from cardarena.house import climbing
from cardarena.house.behaviours import Choice, each_alone
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import expert, learned
from cardarena.house.search import Search
from cardarena.turn import Turn


def _tempo(turn: Turn[OogaahView]) -> Choice:
    view, legal = turn.view, turn.legal
    match view.phase:
        case "play":
            return climbing.tempo_play(turn, _squads(turn))
        case "overseer" | "take":
            return legal[-1], 1
        case "technician":
            held = view.hand_sizes[view.seat :] + view.hand_sizes[: view.seat]
            sizes = {f"target:+{step}": held[step] for step in range(1, SEATS)}
            # A round has two seats in until it ends, so there is always a rival.
            return min((rival for rival in sizes if rival in legal), key=sizes.__getitem__), 2
        case "trade" if SPELLING.numbers[view.hand[0]] < SPELLING.numbers[view.offered]:
            return f"pick:{view.hand[0]}", 2
        case "shaman" if view.size == 1 and squads.CODES[squads.HORDE] in view.hand:
            return "reverse", 3
        case "mage" | "paladin" if "pick:BEING" in legal:
            return "pick:BEING", 3
        case "mage":
            return legal[-1], 1
    return climbing.no_preference(turn)


def _combo(turn: Turn[OogaahView]) -> Choice:
    view, legal = turn.view, turn.legal
    kinds: list[str] = []
    match view.phase:
        case "play":
            return climbing.combo_play(turn, _squads(turn))
        case "overseer" | "take" if legal != ["pass"]:
            return legal[-1], 3
        case "technician" if "target:graveyard" in legal:
            return "target:graveyard", 2
        case "trade" if view.offered in view.hand:
            kinds = [spare for spare in _spares(view) if spare != view.offered]
        case "mage" | "swap":
            kinds = _spares(view)
        case "paladin":
            kinds = list(view.hand)
    picks = (f"pick:{kind}" for kind in kinds)
    return next(((pick, 2) for pick in picks if pick in legal), climbing.no_preference(turn))


def _spares(view: OogaahView) -> list[str]:
    """Kinds held once, lowest first. An Overseer and a Horde belong together."""
    hand = SPELLING.read_counts(view.hand)
    lowest = squads.OVERSEER + 1 if hand[squads.HORDE] and hand[squads.OVERSEER] else squads.HORDE
    return [squads.CODES[card] for card in range(lowest, squads.BEING) if hand[card] == 1]


def _squads(turn: Turn[OogaahView]) -> list[climbing.Candidate]:
    view = turn.view
    hand = SPELLING.read_counts(view.hand)
    candidates = []
    for action in (action for action in turn.legal if action != "pass"):
        squad = squads.SQUADS[squads.ACTION_IDS[action]]
        value = squads.squad_value(squad.card, squad.size, view.peasant_value, view.berserker_value)
        strength = -value if view.reversed else value
        wild, whole = squads.BEING in squad.cards, squad.copies == hand[squad.card]
        candidates.append(climbing.Candidate(action, strength, squad.size, wild, whole))
    return candidates


BEHAVIOURS = climbing.climbing_behaviours(_tempo, _combo)


def _steady(turn: Turn[OogaahView]) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    view, legal = turn.view, [squads.ACTION_IDS[name] for name in turn.legal]
    phase, hand = SPELLING.phases.index(view.phase), SPELLING.read_counts(view.hand)
    offered = SPELLING.numbers.get(view.offered, NO_CARD)
    set_aside = SPELLING.numbers.get(view.set_aside, NO_CARD)
    return squads.ACTIONS[choose(legal, phase, hand, offered, set_aside)]


SEARCH = Search(playout, 150)

BOTS = {
    "random": RANDOM,
    **each_alone(BEHAVIOURS),
    "steady": HouseBot(_steady, "Makes the move that leaves it the best hand."),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
    "expert": expert(version=1, playouts=192),
}
