"""Kaboom, drawn as a game of memory: a seat sees a face only just after its look."""

from cardarena.games.kaboom import terms
from cardarena.games.kaboom.rules import KaboomState
from cardarena.games.kaboom.terms import NO_CARD, RANK, SLOTS
from cardarena.games.kaboom.views import PHASES, picks_known_to
from cardarena.kit.drawing import facts, move, seat_name, zone
from cardarena.kit.game import HIDDEN, Journey
from cardarena.kit.parts import stored_facts
from cardarena.kit.standard_deck import CARDS, CODES
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import LAYOUT_ROW, LAYOUT_SLOTS, LAYOUT_STACK, Move, Scene, SeatPanel

NTH = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")
"""By slot."""
_WORDING: dict[str, dict[str, str]] = stored_facts(__package__)["phases"]


def scene_of(state: KaboomState, viewer: int | None) -> Scene:
    cards = state.cards

    def face(card: int) -> str:
        if card == NO_CARD:
            return ""
        if viewer is None:
            return CODES[card]
        in_sight = state.over or card == cards.held or cards.glimpsed[viewer] >> card & 1
        return CODES[card] if in_sight and cards.known_by[card] >> viewer & 1 else HIDDEN

    scene = Scene(
        zones=[
            zone("pile", "Pile", LAYOUT_STACK, map(face, cards.pile)),
            zone("held", "In hand", LAYOUT_ROW, [face(cards.held)]),
            zone("discards", "Discards", LAYOUT_STACK, [CODES[card] for card in cards.discards]),
        ],
        facts=facts({"Round": f"{state.round + 1} of {state.variant.rounds}"}),
    )
    # Every seat that is asked stays active until the window closes, answered or not.
    active = state.tappers() if state.phase == terms.TAP else [state.seat]
    picked = picks_known_to(state, viewer)
    for seat in range(state.seats):
        slots = [face(card) for card in cards.slots[seat * SLOTS : (seat + 1) * SLOTS]]
        while len(slots) > terms.DEALT and not slots[-1]:
            slots.pop()
        scene.zones.append(zone(f"hand-{seat}", "Cards", LAYOUT_SLOTS, slots, seat=seat))
        chosen = [f"{NTH[place % SLOTS]} card" for place in picked if place // SLOTS == seat]
        about: dict[str, object] = {
            "Points": state.totals[seat],
            "Called": "Kaboom" if seat == state.caller else None,
            "Picked": ", ".join(chosen) or None,
        }
        scene.seats.append(SeatPanel(active=not state.over and seat in active, facts=facts(about)))
    if viewer == state.seat and not state.over:
        scene.prompt = prompt(state)
        scene.moves.extend(_move(state, action) for action in state.legal())
    return scene


def journeys_of(event: Event) -> list[Journey]:
    if event.kind not in ("replace", "look", "miss", "tap", "penalty", "give", "exchange"):
        return []
    owner = event.target if event.HasField("target") else event.seat
    slot, source = (f"hand-{owner}", int(event.detail)), (f"hand-{event.seat}", event.amount)
    discarded = (slot, ("discards", -1))
    journeys: dict[str, list[Journey]] = {
        "replace": [(("held", 0), slot), discarded],
        "tap": [discarded],
        "penalty": [(("pile", -1), slot)],
        "give": [(source, slot)],
        "exchange": [(source, slot), (slot, source)],
    }
    return journeys.get(event.kind, [(slot, slot)])


def prompt(state: KaboomState) -> str:
    cards, wording = state.cards, _WORDING[PHASES[state.phase]]
    if state.picked and "second_prompt" in wording:
        return wording["second_prompt"]
    top = CARDS[cards.discards[-1]].name if cards.discards else ""
    held = "" if cards.held == NO_CARD else CARDS[cards.held].name
    sentence = wording["prompt"].format(top=top, held=held)
    if terms.KABOOM in state.legal():
        return f"{sentence} Or call Kaboom, if your cards are the lowest and add up to 5 or less."
    return f"{sentence} This is your last turn." if state.phase == terms.START else sentence


def _move(state: KaboomState, action: int) -> Move:
    name, cards, wording = state.game.actions[action], state.cards, _WORDING[PHASES[state.phase]]
    if action < terms.DRAW:
        owner, slot = divmod(state.place_of(action), SLOTS)
        whose = "your" if owner == state.seat else f"{seat_name(owner)}'s"
        words = f"{whose} {NTH[slot]} card"
        return move(name, wording["card"].format(words), (f"hand-{owner}", slot))
    if action == terms.DRAW:
        if not cards.pile:
            return move(name, "Shuffle the discards and draw a card")
        return move(name, "Draw a card", ("pile", len(cards.pile) - 1), target="held")
    if action == terms.TAKE:
        label = f"Take the {CARDS[cards.discards[-1]].name}"
        return move(name, label, ("discards", len(cards.discards) - 1), target="held")
    if action == terms.DISCARD:
        power = _WORDING[PHASES[terms.POWER[RANK[cards.held]]]].get("power", "")
        return move(name, f"Discard it{power}", ("held", 0), target="discards")
    buttons = {terms.KABOOM: "Call Kaboom", terms.EXCHANGE: "Exchange them"}
    return move(name, buttons.get(action) or wording["passing"])
