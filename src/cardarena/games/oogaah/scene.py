"""Oogaah's cards and tables as people see them."""

from cardarena.games.climbing.rules import NO_CARD, PASS, PLAY, SEATS, SWAP, spread
from cardarena.games.climbing.scene import TABLE, ask_for_gift, codes, hand_move, seats_scene
from cardarena.games.oogaah import squads
from cardarena.games.oogaah.rules import OogaahState
from cardarena.games.oogaah.squads import ACTIONS, BEING, CODES, COUNT, HORDE, PICK, SQUADS
from cardarena.kit.drawing import facts, move, seat_name, zone
from cardarena.kit.game import Card
from cardarena.kit.parts import stored_facts
from cardarena.kit.state import NOBODY
from cardarena.v1.scene_pb2 import LAYOUT_FAN, Move, Scene

CARDS = tuple(Card(code, **stored_facts(__package__)["cards"][code]) for code in CODES)
_PROMPTS: dict[str, str] = stored_facts(__package__)["prompts"]
_GRAVEYARD = "graveyard"


def scene_of(state: OogaahState, viewer: int | None) -> Scene:
    scene = seats_scene(state, viewer)
    graveyard = codes(state, spread(state.graveyard))
    scene.zones.append(zone(TABLE, "Skirmish", LAYOUT_FAN, codes(state, state.table)))
    scene.zones.append(zone(_GRAVEYARD, "Graveyard", LAYOUT_FAN, graveyard, row=1))
    standing: dict[str, object] = {
        "Value": state.value or None,
        "Size": state.size or None,
        "Trap": "Humans are buried" if state.trap else None,
        "Lock": "one Peasant only" if state.lock else None,
        "Reversed": "lower wins" if state.reversed else None,
        "Peasants worth": state.peasant_value(),
        "Berserkers worth": state.berserker_value,
    }
    scene.facts.extend(facts(standing))
    if state.last_player != NOBODY:
        scene.seats[state.last_player].facts.extend(facts({"Skirmish": "played last"}))
    if viewer == state.seat and not state.over:
        if state.phase == SWAP:
            ask_for_gift(scene, state, PICK)
        else:
            scene.prompt = prompt(state)
            scene.moves.extend(_move(state, action) for action in state.legal())
    return scene


def prompt(state: OogaahState) -> str:
    if state.phase != PLAY:
        offered = "" if state.offered == NO_CARD else _some(state.offered, 1)
        return _PROMPTS[squads.PHASES[state.phase]].format(offered=offered)
    if not state.size:
        return "Your lead: play one to four cards of a kind."
    if state.legal() == [PASS]:
        return "You have no squad that can follow, so pass."
    if state.lock:
        return "Only a single Peasant can follow a Knight. Play one, or pass."
    cards = "one card" if state.size == 1 else f"{state.size} of a kind"
    warning = " Humans will be trapped." if state.trap else ""
    direction = "less" if state.reversed else "more"
    return f"Play {cards} worth {direction} than {state.value}, or pass.{warning}"


def _move(state: OogaahState, action: int) -> Move:
    name, phase = ACTIONS[action], state.phase
    if action == PASS:
        return move(name, "Pass" if phase == PLAY else "Decline")
    if phase == PLAY:
        squad = SQUADS[action]
        label = f"Play {squad_words(squad)} (value {state.value_of(squad.card, squad.size)})"
        return hand_move(state, action, label, squad.cards)
    if phase == squads.ASK_OVERSEER:
        copies = action - COUNT
        return hand_move(state, action, f"Add {_some(HORDE, copies)}", [HORDE] * copies)
    if phase == squads.ASK_TAKE:
        return move(name, f"Take {_some(state.offered, action - COUNT)}")
    if phase == squads.ASK_SHAMAN:
        return move(name, "Reverse the skirmish")
    if phase == squads.ASK_TECHNICIAN:
        step = action - squads.TARGET
        source = seat_name((state.seat + step) % SEATS) if step < SEATS else "the graveyard"
        return move(name, f"Look at {source}")
    card = action - PICK
    if phase == squads.ASK_PALADIN:
        spot = (_GRAVEYARD, sum(state.graveyard[:card]))
        label = f"Pick {_some(card, 1)}"
        return move(name, label, spot, target=f"hand-{state.seat}")
    if phase == squads.ASK_MAGE:
        return hand_move(state, action, f"Add {_some(card, 1)}", [card])
    holder = _GRAVEYARD if state.offered_by == NOBODY else f"hand-{state.offered_by}"
    label = f"Trade {_some(card, 1)} for {_some(state.offered, 1)}"
    return hand_move(state, action, label, [card], holder)


def squad_words(squad: squads.Squad) -> str:
    return _some(squad.card, squad.copies) + (" and the Being" if squad.with_being else "")


def _some(card: int, copies: int) -> str:
    name = CODES[card].title()
    if card == BEING:
        return f"the {name}"
    return f"one {name}" if copies == 1 else f"{copies} {name}s"
