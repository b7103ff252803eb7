"""A replay as the browser draws it: a scene for each position, and its events in words."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from cardarena.kit.views import as_json
from cardarena.match.replay import Replay
from cardarena.match.viewpoint import Viewpoint
from cardarena_services.web.shapes import Frame, Page


def distinct_names(players: Sequence[str]) -> list[str]:
    """A bot that holds several seats is told apart by their numbers."""
    seats = Counter(players)
    return [name if seats[name] == 1 else f"{name} [{at}]" for at, name in enumerate(players)]


class ReplayFrames(Viewpoint):
    def __init__(self, replay: Replay, seat: int | None) -> None:
        super().__init__(replay, seat, distinct_names(replay.players))

    def page(self, cursor: int | None, limit: int) -> Page[Frame]:
        wanted = (at for at in self.positions() if at.step >= (cursor or 0))
        narrate, frames = self.replay.game.narrate, []
        for at in islice(wanted, limit + 1):
            events = [as_json(each) | {"text": narrate(each, self.names)} for each in at.events]
            events += [{"kind": "forfeit", "text": text} for text in at.forfeits]
            scene = as_json(at.state.scene(self.viewer))
            frames.append(Frame(step=at.step, scene=scene, events=events))
        return Page[Frame].of(frames, limit, lambda frame: frame.step + 1)
