"""Tells a replay in words and steps through it, from one seat or with all cards up."""

import shutil
from itertools import islice

from cardarena.errors import BadInput
from cardarena.match.replay import Forfeited, Replay
from cardarena.match.viewpoint import Viewpoint
from cardarena.terminal.plain import scene_lines

_HELP = """\
Enter: next   b: back   NUMBER: jump   r: next round   r NUMBER: that round
e: end   s SEAT: that seat   a: all cards   q: quit"""


class ReplayPages(Viewpoint):
    def __init__(self, replay: Replay, seat: int | None) -> None:
        super().__init__(replay, seat, [f"{name} [{at}]" for at, name in enumerate(replay.players)])
        if replay.game.solo:
            self.viewer = 0
        self.title = "all cards up" if self.viewer is None else f"as {self.names[self.viewer]}"
        self._news = self.log()
        actors = ((at.step, at.actor) for at in self.positions() if at.actor is not None)
        self._choosers = {step: actor for step, actor in actors if self.viewer in (None, actor)}
        """By step, where the viewer knows what was chosen."""

    def tell(self, forfeit: Forfeited) -> str:
        name = self.players[forfeit.position]
        return f"{name} forfeits, and the house plays on ({forfeit.kind}): {forfeit.reason}"

    def result(self) -> list[str]:
        replay, points = self.replay, self.replay.game.points
        faults = {forfeit.position: forfeit.kind for forfeit in replay.forfeits}
        return [
            f"{replay.places[at]}. {self.players[at]}, score {points(replay.scores[at])}"
            + (f", forfeited ({faults[at]})" if at in faults else "")
            for at in sorted(range(len(replay.players)), key=replay.places.__getitem__)
        ]

    def page(self, step: int) -> list[str]:
        """What has just happened, the position, and at the end the result."""
        game = self.replay.game
        state = next(islice(self.replay.positions(self.board), step, None))
        lines = [f"{game}: action {step} of {self.last_step}, {self.title}"]
        if step in self._choosers:
            action = game.actions[self.replay.boards[self.board][step - 1]]
            lines.append(f"{self.names[self._choosers[step]]} chose {action}")
        width = shutil.get_terminal_size().columns
        scene = scene_lines(game, state.scene(self.viewer), self.names, width)
        news = self._news.get(step, [])
        at = next(self.positions(step))
        if at.step == step and at.closing and (ended := game.closing_scene(state, self.viewer)):
            closing = bool(at.note) + at.closing
            lines += [*news[:closing], "", *scene_lines(game, ended, self.names, width), ""]
            news = news[closing:]
        lines += [*news, "", *scene]
        return [*lines, "", *self.result()] if step == self.last_step else lines

    def start_of(self, round_number: int) -> int:
        """Counting from 1."""
        if not 0 < round_number <= len(self.rounds):
            name, rounds = self.replay.game.round_name, len(self.rounds)
            raise BadInput(f"there is no {name} {round_number}: this table has {rounds:,}")
        return self.rounds[round_number - 1].step

    def neighbour(self, step: int, direction: int) -> int:
        """The next step in that direction at which there is something to see."""
        step += direction
        while 0 < step < self.last_step and not (step in self._news or step in self._choosers):
            step += direction
        return min(max(step, 0), self.last_step)


def browse(pages: ReplayPages, step: int) -> None:
    """Show a page and take a command, until the reader quits."""
    print("", *pages.page(step), "", _HELP, sep="\n")
    while True:
        try:
            command = input("> ").strip().lower()
        except EOFError:
            print()
            return
        if command in ("q", "quit") or (not command and step == pages.last_step):
            return
        try:
            pages, step = _obey(command, pages, step)
        except BadInput as error:
            print(error)
        else:
            print("", *pages.page(step), sep="\n")


def _obey(command: str, pages: ReplayPages, step: int) -> tuple[ReplayPages, int]:
    word = command.rstrip("0123456789")
    digits = command[len(word) :]
    number = int(digits[:9]) if digits else None
    match word.strip(), number:
        case "" | "n" | "next", None:
            step = pages.neighbour(step, 1)
        case "b" | "back", None:
            step = pages.neighbour(step, -1)
        case "r" | "round" | "h" | "hand", None:
            step = next((each.step for each in pages.rounds if each.step > step), pages.last_step)
        case "r" | "round" | "h" | "hand", int(wanted):
            step = pages.start_of(wanted)
        case "e" | "end", None:
            step = pages.last_step
        case "" | "j" | "jump", int(wanted):
            step = wanted
        case ("s" | "seat", int()) | ("a" | "all", None):
            pages = ReplayPages(pages.replay, number)
        case _:
            raise BadInput(_HELP)
    return pages, min(step, pages.last_step)
