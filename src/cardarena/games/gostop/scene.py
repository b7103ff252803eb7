"""The cards and a table, as a person sees them."""

from typing import Literal

from cardarena.games.gostop import deck
from cardarena.games.gostop.deck import CODES, codes_in, month_of
from cardarena.games.gostop.hand import BOMB, DECIDING, GO, PASS, SHAKE, TAKE, TAKING, Hand
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.scoring import draw_multiplier, threshold
from cardarena.kit.drawing import facts, move, zone
from cardarena.kit.game import HIDDEN, Card
from cardarena.kit.masks import cards_in, count
from cardarena.v1 import scene_pb2

MONTHS = (
    *("pine", "plum", "cherry", "wisteria", "iris", "peony"),
    *("bush clover", "pampas", "chrysanthemum", "maple", "paulownia", "rain"),
)

_Colour = Literal["red", "black", "green", "blue", "gold"]
# The first row that holds a card describes it.
_KINDS: tuple[tuple[int, str, _Colour, str], ...] = (
    (deck.RAIN_BRIGHT, "bright", "gold", "By the standard rules, three with this score only 2."),
    (deck.BRIGHTS, "bright", "gold", "Three brights score 3, four score 4 and five score 15."),
    (deck.BIRDS, "bird", "green", "An animal. The three birds together score 5 more."),
    (deck.CUP, "sake cup", "green", "An animal or, by the standard rules, two junk."),
    (deck.ANIMALS, "animal", "green", "Five animals score 1, and each further one 1 more."),
    (deck.RED_RIBBONS, "red ribbon", "red", "By the standard rules, all three score 3."),
    (deck.GRASS_RIBBONS, "grass ribbon", "red", "By the standard rules, all three score 3."),
    (deck.BLUE_RIBBONS, "blue ribbon", "blue", "By the standard rules, all three score 3."),
    (deck.RIBBONS, "ribbon", "red", "Five ribbons score 1, and each further one 1 more."),
    (deck.DOUBLE_JUNK, "double junk", "black", "Counts as two junk."),
    (deck.PLAIN_JUNK, "junk", "black", "Ten junk score 1, and each further one 1 more."),
)
_GROUPS = (
    ("Brights", deck.BRIGHTS),
    ("Animals", deck.ANIMALS),
    ("Ribbons", deck.RIBBONS),
    ("Junk", deck.PLAIN_JUNK | deck.DOUBLE_JUNK),
)


def _face(card: int, code: str) -> Card:
    _, kind, colour, ability = next(row for row in _KINDS if row[0] & 1 << card)
    name = f"{MONTHS[card // 4]} {kind} ({card // 4 + 1})"
    return Card(code, name, code.lstrip("0"), colour, ability)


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
    for label, kind in _GROUPS:
        captured = codes_in(hand.captured[seat] & kind)
        zones.append(
            zone(f"{label.lower()}-{seat}", label, scene_pb2.LAYOUT_FAN, captured, seat=seat)
        )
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
