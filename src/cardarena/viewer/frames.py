"""A replay as the browser draws it: a scene for each position, and its events in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any

from cardarena.kit.views import as_json
from cardarena.match.replay import Replay
from cardarena.match.spectator import public_scene
from cardarena.match.viewpoint import Position, Viewpoint
from cardarena.v1.scene_pb2 import Scene
from cardarena.viewer.charts import Bankroll, bankroll_chart

BLOCK_STEPS = 100
"""The browser fetches frames for this many steps at a time."""
_FEWEST_ROUNDS_CHARTED = 3


def distinct_names(players: Sequence[str]) -> list[str]:
    """A bot that holds several seats is told apart by their numbers."""
    seats = Counter(players)
    return [name if seats[name] == 1 else f"{name} [{at}]" for at, name in enumerate(players)]


class ReplayFrames(Viewpoint):
    block_steps = BLOCK_STEPS

    def __init__(self, replay: Replay, seat: int | None, own: Sequence[int] | None = None) -> None:
        """If `own` is given, any other seat is seen as a spectator would, and luck is not told."""
        self.own = own
        if own is not None:
            replay = replace(replay, notes=[n for n in replay.notes if n.position == seat in own])
        spectator = own is not None and (seat not in own or replay.game.solo)
        super().__init__(replay, seat, distinct_names(replay.players), spectator=spectator)

    def frames(self, first: int = 0, most: int | None = None) -> list[dict[str, Any]]:
        return list(map(self._frame, islice(self.positions(first), most)))

    def steps_around(self, step: int) -> tuple[int, int]:
        """The first and last that a page's log holds, so that a long table's is not sent whole."""
        first = max(step // BLOCK_STEPS - 1, 0) * BLOCK_STEPS
        return first, min(first + 3 * BLOCK_STEPS - 1, self.last_step)

    def bankroll(self) -> Bankroll | None:
        """None for a table of so few rounds that its scores say it all."""
        replay, game = self.replay, self.replay.game
        if len(self.rounds) < _FEWEST_ROUNDS_CHARTED or game.solo:
            return None
        opening = game.new(replay.secret).scores()
        by_round = [opening, *(each.scores for each in self.rounds)]
        scores = [[game.points(score) for score in each] for each in by_round]
        if self.own is not None or not game.has("reckon"):
            return bankroll_chart(scores, [])
        seat = self.viewer or 0
        reckoned = game.reckon(replay.secret, replay.boards[self.board])
        luck = accumulate((each.luck[seat] for each in reckoned), initial=0.0)
        corrected = [
            own[seat] - so_far / game.score_scale for own, so_far in zip(scores, luck, strict=False)
        ]
        return bankroll_chart(scores, corrected)

    def _frame(self, at: Position) -> dict[str, Any]:
        game, names = self.replay.game, self.names_at(at.step)
        events = [as_json(each) | {"text": game.narrate(each, names)} for each in at.events]
        events += [{"kind": "forfeit", "text": text} for text in at.forfeits]
        frame = {
            "step": at.step,
            "scene": as_json(self._scene(at)),
            "events": events,
            "note": at.note,
        }
        if at.closing is not None and (ended := self._scene(at, closing=True)):
            frame |= {"closing_scene": as_json(ended), "closing": at.closing}
        return frame

    def _scene(self, at: Position, *, closing: bool = False) -> Scene | None:
        if self.spectator:
            return public_scene(at.state, closing=closing)
        game = self.replay.game
        return (game.closing_scene if closing else game.scene)(at.state, self.viewer)
