"""A finished table as examples to learn from."""

from collections.abc import Iterator
from typing import Any

from cardarena.kit.views import as_json
from cardarena.match.replay import Decision, Replay


def decisions_of(replay: Replay, player: str | None) -> Iterator[Decision]:
    """One player's, or everyone's. What the house played after a forfeit is left out."""
    for decision in replay.decisions():
        if player is None or player.lower() == replay.players[decision.position].lower():
            yield decision


def training_rows(replay: Replay, table: int, player: str | None) -> Iterator[dict[str, Any]]:
    """One for each decision, with the view as a JSON bot gets it."""
    game = replay.game
    for position, _, state, action in decisions_of(replay, player):
        seat = state.seat
        view = game.read_view(game.packed_view(state, seat)) if replay.secret else state.view(seat)
        yield {
            "table": table,
            "game": game.name,
            "player": replay.players[position],
            "seat": seat,
            "view": as_json(view),
            "legal": [game.actions[each] for each in state.legal()],
            "action": game.actions[action],
            "place": replay.places[position],
        }
