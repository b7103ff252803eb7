"""Tells a replay in words and steps through it, from one seat or with all cards up."""

import shutil
from itertools import islice

from cardarena.errors import BadInput
from cardarena.match.replay import Replay
from cardarena.terminal.plain import scene_lines

_HELP = "Enter: next   b: back   NUMBER: jump   e: end   s SEAT: that seat   a: all cards   q: quit"


class Viewpoint:
    """What one seat saw, or everything for None. A step is a count of actions played."""

    def __init__(self, replay: Replay, seat: int | None) -> None:
        if seat is not None and not 0 <= seat < len(replay.players):
            raise BadInput(f"there is no seat {seat}: choose from 0 to {len(replay.players) - 1}")
        self.replay = replay
        solo = replay.game.solo
        self._board = (seat or 0) if solo else 0
        self._viewer = 0 if solo else seat
        self._everyone = [f"{name} [{at}]" for at, name in enumerate(replay.players)]
        self._names = [self._everyone[self._board]] if solo else self._everyone
        self._forfeits = [f for f in replay.forfeits if not solo or f.position == self._board]
        self.title = "all cards up" if self._viewer is None else f"as {self._names[self._viewer]}"
        self.last_step = len(replay.boards[self._board])
        self._news: list[list[str]] = []
        self._actors: list[int] = []
        told = 0
        for step, state in enumerate(replay.positions(self._board)):
            events = state.events(self._viewer, told)
            told = len(state.log)
            sentences = [replay.game.narrate(event, self._names) for event in events]
            self._news.append(sentences + self._forfeits_at(step))
            self._actors.append(state.seat)

    def log(self) -> list[str]:
        return [sentence for news in self._news for sentence in news]

    def result(self) -> list[str]:
        replay = self.replay
        faults = {forfeit.position: forfeit.kind for forfeit in replay.forfeits}
        return [
            f"{replay.places[at]}. {self._everyone[at]}, score {replay.scores[at]}"
            + (f", forfeited ({faults[at]})" if at in faults else "")
            for at in sorted(range(len(replay.players)), key=replay.places.__getitem__)
        ]

    def page(self, step: int) -> list[str]:
        """What has just happened, the position, and at the end the result."""
        game = self.replay.game
        state = next(islice(self.replay.positions(self._board), step, None))
        lines = [f"{game}: action {step} of {self.last_step}, {self.title}"]
        if self._sees_choice(step):
            action = game.actions[self.replay.boards[self._board][step - 1]]
            lines.append(f"{self._names[self._actors[step - 1]]} chose {action}")
        width = shutil.get_terminal_size().columns
        scene = scene_lines(game, state.scene(self._viewer), self._names, width)
        lines += [*self._news[step], "", *scene]
        return [*lines, "", *self.result()] if step == self.last_step else lines

    def neighbour(self, step: int, direction: int) -> int:
        """The next step in that direction at which there is something to see."""
        step += direction
        while 0 < step < self.last_step and not (self._news[step] or self._sees_choice(step)):
            step += direction
        return min(max(step, 0), self.last_step)

    def _sees_choice(self, step: int) -> bool:
        return step > 0 and self._viewer in (None, self._actors[step - 1])

    def _forfeits_at(self, step: int) -> list[str]:
        return [
            f"{self._everyone[forfeit.position]} forfeits, and house:steady plays on "
            f"({forfeit.kind}): {forfeit.reason}"
            for forfeit in self._forfeits
            if forfeit.at_action == step
        ]


def browse(viewpoint: Viewpoint, step: int) -> None:
    """Show a page and take a command, until the reader quits."""
    print("", *viewpoint.page(step), "", _HELP, sep="\n")
    while True:
        try:
            command = input("> ").strip().lower()
        except EOFError:
            print()
            return
        if command in ("q", "quit") or (not command and step == viewpoint.last_step):
            return
        try:
            viewpoint, step = _obey(command, viewpoint, step)
        except BadInput as error:
            print(error)
        else:
            print("", *viewpoint.page(step), sep="\n")


def _obey(command: str, viewpoint: Viewpoint, step: int) -> tuple[Viewpoint, int]:
    word = command.rstrip("0123456789")
    digits = command[len(word) :]
    number = int(digits[:9]) if digits else None
    match word.strip(), number:
        case "" | "n" | "next", None:
            step = viewpoint.neighbour(step, 1)
        case "b" | "back", None:
            step = viewpoint.neighbour(step, -1)
        case "e" | "end", None:
            step = viewpoint.last_step
        case "" | "j" | "jump", int(wanted):
            step = wanted
        case ("s" | "seat", int()) | ("a" | "all", None):
            viewpoint = Viewpoint(viewpoint.replay, number)
        case _:
            raise BadInput(_HELP)
    return viewpoint, min(step, viewpoint.last_step)
