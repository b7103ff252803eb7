"""A table of Rich Man, for drawing."""

from cardarena.games.climbing.rules import PASS, SWAP
from cardarena.games.climbing.scene import TABLE, ask_for_gift, codes, hand_move, seats_scene
from cardarena.games.richman.plays import CODES, FIRST_GIFT, JOKER, PLAYS, STRAIGHT, Play
from cardarena.games.richman.rules import RichManState
from cardarena.kit.drawing import facts, zone
from cardarena.v1.scene_pb2 import LAYOUT_ROW, LAYOUT_STACK, Scene

SHAPES = ("pass", "single", "pair", "triple", "quad", "straight")


def describe(play: Play) -> str:
    if play.rank == JOKER:
        return "the Joker"
    rank = CODES[play.rank]
    wild = " with the Joker" if JOKER in play.cards else ""
    if play.shape == STRAIGHT:
        stands_for = f" as the {CODES[play.rank + play.cards.index(JOKER)]}" if wild else ""
        return f"a straight from {rank} to {CODES[play.rank + 3]}{wild}{stands_for}"
    return f"a single {rank}" if play.shape == 1 else f"a {SHAPES[play.shape]} of {rank}s{wild}"


def played_cards(state: RichManState) -> list[int]:
    return [card for action in state.history for card in PLAYS[action].cards]


def scene_of(state: RichManState, viewer: int | None) -> Scene:
    scene = seats_scene(state, viewer)
    to_beat = PLAYS[state.to_beat]
    played = played_cards(state)
    earlier = played[: len(played) - len(to_beat.cards)]
    scene.zones.append(zone(TABLE, "To beat", LAYOUT_ROW, codes(state, to_beat.cards)))
    scene.zones.append(zone("played", "Played", LAYOUT_STACK, codes(state, earlier)))
    scene.facts.extend(facts({"Revolution": "low beats high" if state.revolution else None}))
    for seat, panel in enumerate(scene.seats):
        status = "played last" if seat == state.last_player else None
        panel.facts.extend(facts({"Trick": "passed" if state.barred >> seat & 1 else status}))
    if viewer != state.seat or state.over:
        return scene
    if state.phase == SWAP:
        ask_for_gift(scene, state, FIRST_GIFT)
        return scene
    scene.prompt = _prompt(state)
    for action in state.legal():
        play = PLAYS[action]
        label = "Pass" if action == PASS else f"Play {describe(play)}"
        scene.moves.append(hand_move(state, action, label, play.cards, TABLE if play.cards else ""))
    return scene


def _prompt(state: RichManState) -> str:
    if state.to_beat == PASS:
        return "Your lead: play one to four cards of a rank, or four ranks in a row."
    to_beat = PLAYS[state.to_beat]
    if state.legal() == [PASS]:
        return f"You cannot beat {describe(to_beat)}, so pass."
    direction = "lower" if state.revolution else "higher"
    return f"Beat {describe(to_beat)} with a {direction} {SHAPES[to_beat.shape]}, or pass."
