"""A review: a bot's costliest decisions, and the habits behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardarena.games import source_of
from cardarena.kit.game import Game
from cardarena.match.replay import Replay
from cardarena.ranking.scale import Z_95, with_interval
from cardarena.sdk.process.jobs import core_count
from cardarena.terminal.plain import scene_lines
from cardarena.text import counted, one_line, quoted
from cardarena.workbench.legs import local_jobs, unwatched
from cardarena.workbench.review.habits import CLEAR_ERRORS, Cost, Habit, habits_among, margin_of
from cardarena.workbench.review.judging import Doubt, Judge, Look, choices_in
from cardarena.workbench.review.to_review import Played, sample_of
from cardarena.workbench.saving import ReplayFolder
from cardarena.workbench.showing import Block, Report, Table, progress_bar, remarks_on
from cardarena.workbench.tally import Conduct

_LOOKED_AT_AGAIN = 4
"""For each mistake that is to be listed."""


@dataclass(frozen=True)
class Mistake:
    table: int
    """Counts the tables reviewed, from 0."""
    step: int
    """How many actions had been played."""
    seat: int
    played: str
    better: str
    loss: float
    margin: float
    """Half the 95% interval."""
    position: str
    command: str


@dataclass(frozen=True, repr=False)
class ReviewReport(Report):
    bot: str
    decisions: int
    unit: str
    loss: float
    margin: float
    """What all its decisions cost at a table beside the search's, with half the 95% interval."""
    caution: str
    """Why this game's losses may mislead, or empty."""
    habits: list[Habit]
    mistakes: list[Mistake]
    bots: list[Conduct]
    """Of the tables that were played for the review, if any were."""

    def blocks(self) -> Iterator[Block]:
        judged = f"{counted(self.decisions, 'decision')} at {counted(self.tables, 'table')}"
        heading = f"{one_line(self.bot)} at {self.game}: {judged} (--seed {self.seed})"
        if self.decisions:
            yield from self._findings(heading)
        else:
            yield f"{heading}\nThere is nothing to judge: it made no choice at a finished table."
        yield from remarks_on(self.bots)

    def _findings(self, heading: str) -> Iterator[Block]:
        lost = f"Beside house:search's choices, they lose {_loss(self)} {self.unit} a table."
        yield f"{heading}\n{lost}{' ± is the 95% interval.' if self.margin else ''}"
        if self.caution:
            yield self.caution
        rows = [(h.habit, f"{h.times:,}", _loss(h)) for h in self.habits]
        headings = "habit", "times", f"{self.unit} a table"
        yield Table(headings, rows, "<>>") if rows else "No habit stands clear of the noise."
        for number, each in enumerate(self.mistakes, 1):
            yield (
                f"{number}. Table {each.table}, step {each.step}: it chose {each.played}, and "
                f"{each.better} is better by {_loss(each)} {self.unit}.\n"
                f"{each.command}\n\n{each.position}"
            )
        if not self.mistakes:
            yield "No single decision stands clear of the noise."

    def conduct(self) -> Sequence[Conduct]:
        return self.bots


def _loss(of: ReviewReport | Habit | Mistake) -> str:
    return with_interval(of.loss, of.loss - of.margin, of.loss + of.margin, "z.2f")


def review_of(
    game: Game[Any, Any],
    bot: str,
    played: list[Played],
    conduct: Sequence[Conduct],
    seed: int,
    top: int,
    replays: Path,
    jobs: int | None,
) -> ReviewReport:
    judge = Judge(game)
    folder = ReplayFolder(replays, seed, len(played))
    sample = sample_of(played, judge.decisions, seed)
    decisions = sum(map(len, sample))
    looks = (Look(each.replay, at, sample[at], seed) for at, each in enumerate(played))
    with (
        progress_bar(decisions, show=True, unit="decisions") as advance,
        local_jobs(jobs or core_count()) as running,
    ):
        doubts = [doubt for found in running.run(looks, advance, anywhere=True) for doubt in found]
        likeliest = sorted(doubts, key=lambda doubt: doubt.error - doubt.loss)
        again = (
            Look(played[d.table].replay, d.table, [(d.position, d.step)], seed, again=d.better)
            for d in likeliest[: _LOOKED_AT_AGAIN * top]
        )
        checked = [doubt for (doubt,) in running.run(again, unwatched, anywhere=True)]
    clear = [doubt for doubt in checked if doubt.loss > CLEAR_ERRORS * doubt.error + 1e-9]
    costliest = sorted(clear, key=lambda doubt: -doubt.loss)[:top]
    seatings = max(1, sum(len(each.positions) for each in played))
    costs = [
        Cost(d.traits, d.table, d.loss * sample[d.table][d.position, d.step] / seatings)
        for d in doubts
    ]
    return ReviewReport(
        game=game.name,
        tables=len(played),
        seed=seed,
        interrupted=False,
        bot=bot,
        decisions=decisions,
        unit=judge.unit,
        loss=sum(cost.loss for cost in costs),
        margin=margin_of(costs, len(played)),
        caution=judge.caution,
        habits=habits_among(costs, len(played)),
        mistakes=[_mistake(played[each.table].replay, each, folder) for each in costliest],
        bots=list(conduct),
    )


def _mistake(replay: Replay, doubt: Doubt, folder: ReplayFolder) -> Mistake:
    game = replay.game
    state = next(d.state for d in choices_in(replay, [doubt.position]) if d.step == doubt.step)
    players = [replay.players[doubt.position]] if game.solo else replay.players
    names = [f"{one_line(name, 60)} [{seat}]" for seat, name in enumerate(players)]
    file = folder.save(replay, doubt.table)
    words = ["cardarena", "replay", file.as_posix()]
    words += ["--seat", str(doubt.position), "--at", str(doubt.step)]
    if Path(source := source_of(game.name)).is_absolute():
        words += ["--game", source]
    return Mistake(
        table=doubt.table,
        step=doubt.step,
        seat=doubt.position,
        played=doubt.played,
        better=doubt.better,
        loss=doubt.loss,
        margin=Z_95 * doubt.error,
        position="\n".join(scene_lines(game, state.scene(state.seat), names)),
        command=" ".join(map(quoted, words)),
    )
