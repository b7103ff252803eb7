"""The seats, hands and swap of a climbing game, for drawing."""

from collections import Counter
from collections.abc import Sequence

from cardarena.games.climbing.rules import NO_CARD, SEATS, ClimbingState, spread
from cardarena.kit.drawing import facts, move, zone
from cardarena.kit.game import HIDDEN
from cardarena.v1.scene_pb2 import LAYOUT_FAN, Move, Scene

TABLE = "table"
_PLACES = ("1st", "2nd", "3rd", "4th")


def codes(state: ClimbingState, cards: Sequence[int]) -> list[str]:
    return [state.game.cards[card].code for card in cards]


def seats_scene(state: ClimbingState, viewer: int | None) -> Scene:
    """Panels, hands and the round. Cards that the viewer can place lie face up."""
    scene = Scene(facts=facts({"Round": f"{state.round + 1} of {state.rounds}"}))
    for seat in range(SEATS):
        panel: dict[str, object] = {
            "Points": state.points[seat],
            "Place": _place(state.finished, seat),
            "Last round": _place(state.previous_order, seat),
        }
        scene.seats.add(active=not state.over and seat == state.seat, facts=facts(panel))
        if viewer is None or viewer == seat:
            faces, backs = codes(state, _in_hand(state, seat)), []
        else:
            faces = codes(state, spread(state.known(viewer, seat)))
            backs = [HIDDEN] * (state.hand_sizes[seat] - len(faces))
        scene.zones.append(zone(f"hand-{seat}", "Hand", LAYOUT_FAN, backs + faces, seat=seat))
    return scene


def hand_move(
    state: ClimbingState, action: int, label: str, cards: Sequence[int], target: str = TABLE
) -> Move:
    """A move that takes `cards` from the hand of the seat to act."""
    hand = _in_hand(state, state.seat)
    spots = [
        (f"hand-{state.seat}", hand.index(card) + copy)
        for card, copies in Counter(cards).items()
        for copy in range(copies)
    ]
    return move(state.game.actions[action], label, *spots, target=target)


def ask_for_gift(scene: Scene, state: ClimbingState, first_id: int) -> None:
    names = [card.name for card in state.game.cards]
    partner = state.partner(state.seat)
    received = " and ".join(names[card] for card in state.gave[partner])
    if state.set_aside != NO_CARD:
        scene.prompt = f"You are giving back: {names[state.set_aside]}. Choose the second card."
    elif state.seat == state.previous_order[0]:
        scene.prompt = f"For coming 1st you get: {received}. Choose the first of two to give back."
    else:
        scene.prompt = f"For coming 2nd you get: {received}. Choose any card to give back."
    for action in state.legal():
        card = action - first_id
        label = f"Give one {names[card]}"
        scene.moves.append(hand_move(state, action, label, [card], f"hand-{partner}"))


def _in_hand(state: ClimbingState, seat: int) -> list[int]:
    """Less the first card of a gift, which has been chosen and not yet handed over."""
    hand = spread(state.hands[seat])
    if seat == state.seat and state.set_aside != NO_CARD:
        hand.remove(state.set_aside)
    return hand


def _place(order: list[int], seat: int) -> str | None:
    return _PLACES[order.index(seat)] if seat in order else None
