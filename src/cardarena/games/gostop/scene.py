"""The cards and a table, as a person sees them."""

from typing import Any

from cardarena.games.gostop import deck
from cardarena.games.gostop.deck import CODES, codes_in, month_of
from cardarena.games.gostop.hand import BOMB, DECIDING, GO, PASS, SHAKE, TAKE, TAKING, Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.scoring import draw_multiplier, threshold
from cardarena.kit.drawing import facts, move, zone
from cardarena.kit.game import HIDDEN, Card
from cardarena.kit.masks import cards_in, count
from cardarena.kit.parts import stored_facts
from cardarena.v1 import scene_pb2

MONTHS = stored_facts(__package__)["months"]
_JUNK = deck.PLAIN_JUNK | deck.DOUBLE_JUNK
_GROUPS = {"Brights": deck.BRIGHTS, "Animals": deck.ANIMALS, "Ribbons": deck.RIBBONS, "Junk": _JUNK}


def kind_of(card: int) -> dict[str, Any]:
    kinds: list[dict[str, Any]] = stored_facts(__package__)["kinds"]
    return next(kind for kind in kinds if getattr(deck, kind["pile"]) >> card & 1)


def _face(card: int, code: str) -> Card:
    kind = kind_of(card)
    name = f"{MONTHS[card // 4]} {kind['name']} ({card // 4 + 1})"
    return Card(code, name, code.lstrip("0"), kind["colour"], kind["ability"])


CARDS = tuple(_face(card, code) for card, code in enumerate(CODES))


def scene_of(state: GostopState, viewer: int | None) -> scene_pb2.Scene:
    hand = state.hand
    stock = [CODES[card] if viewer is None else HIDDEN for card in hand.stock]
    pending = [CODES[card] for card in hand.pending]
    raised = hand.standard and state.draws > 0
    standing: dict[str, object] = {
        "Hand": f"{state.round + 1} of {state.hands}",
        "Points to stop": threshold(hand.seats),
        "Stakes": f"×{draw_multiplier(state.draws)}" if raised else None,
    }
    scene = scene_pb2.Scene(
        zones=[
            zone("stock", "Stock", scene_pb2.LAYOUT_STACK, stock),
            zone("pending", "To match", scene_pb2.LAYOUT_ROW, pending),
            zone("table", "Table", scene_pb2.LAYOUT_ROW, codes_in(hand.table)),
        ],
        facts=facts(standing),
    )
    for seat in range(hand.seats):
        scene.seats.append(_panel(state, seat))
        scene.zones.extend(_seat_zones(hand, seat, viewer))
    if viewer == state.seat and not state.over:
        scene.prompt = _prompt(hand)
        scene.moves.extend(_move(hand, a, state.game.actions[a]) for a in state.legal())
    return scene


def _panel(state: GostopState, seat: int) -> scene_pb2.SeatPanel:
    hand = state.hand
    values: dict[str, object] = {
        "Chips": state.chips[seat],
        "Points": hand.score(seat),
        "Go": hand.go_calls.count(seat) or None,
        "Shakes": hand.shakes[seat] or None,
        "Bombs": hand.bombs[seat] or None,
        "Passes": hand.passes[seat] or None,
        "Ppeoks": hand.ppeoks[seat] or None,
    }
    return scene_pb2.SeatPanel(active=seat == state.seat and not state.over, facts=facts(values))


def _seat_zones(hand: Hand, seat: int, viewer: int | None) -> list[scene_pb2.Zone]:
    held = hand.held[seat]
    visible = held if viewer in (None, seat) else held & hand.shown
    cards = codes_in(visible) + [HIDDEN] * count(held & ~visible)
    zones = [zone(f"hand-{seat}", "Hand", scene_pb2.LAYOUT_FAN, cards, seat=seat, row=1)]
    for label, kind in _GROUPS.items():
        captured = codes_in(hand.captured[seat] & kind)
        name = f"{label.lower()}-{seat}"
        zones.append(zone(name, label, scene_pb2.LAYOUT_FAN, captured, seat=seat))
    return zones


def _prompt(hand: Hand) -> str:
    if hand.phase == TAKING:
        return f"Two cards match the {CARDS[hand.pending[0]].name}. Pick the one to take."
    if hand.phase == DECIDING:
        return f"You have {hand.score(hand.seat)} points. Stop and win, or Go on and risk it?"
    if not hand.held[hand.seat]:
        return "Your hand is empty: pass to flip the top card of the stock."
    return "Play a card. It captures a table card of the same month, which is its number."


def _move(hand: Hand, action: int, name: str) -> scene_pb2.Move:
    held = cards_in(hand.held[hand.seat])
    mine = f"hand-{hand.seat}"
    if action < TAKE:
        outcome = " and capture" if hand.table & month_of(action) else ""
        label = f"Play the {CARDS[action].name}{outcome}"
        return move(name, label, (mine, held.index(action)), target="table")
    if action < SHAKE:
        place = cards_in(hand.table).index(action - TAKE)
        return move(name, f"Take the {CARDS[action - TAKE].name}", ("table", place))
    if action < BOMB:
        label = f"Shake, to double a win, and play the {CARDS[action - SHAKE].name}"
        return move(name, label, (mine, held.index(action - SHAKE)), target="table")
    if action < PASS:
        return move(name, f"Bomb: play all three {MONTHS[action - BOMB]} cards and take the fourth")
    if action == PASS:
        return move(name, "Pass: only flip the stock")
    return move(name, "Go: play on for more" if action == GO else "Stop: win this hand now")
