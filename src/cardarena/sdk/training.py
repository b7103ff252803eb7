"""A finished table as examples to learn from."""

from collections.abc import Iterator
from typing import Any

from cardarena.kit.views import as_json
from cardarena.match.replay import Replay


def training_rows(replay: Replay, player: str | None = None) -> Iterator[dict[str, Any]]:
    """One for each decision, with the view as a JSON bot gets it.

    What the house played for a bot that had forfeited is left out.
    """
    game = replay.game
    for position, _, state, action in replay.decisions():
        name = replay.players[position]
        if player is None or player.lower() == name.lower():
            yield {
                "game": game.name,
                "player": name,
                "seat": state.seat,
                "view": as_json(state.view(state.seat)),
                "legal": [game.actions[each] for each in state.legal()],
                "action": game.actions[action],
                "place": replay.places[position],
            }
