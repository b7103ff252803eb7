"""Keeps finished tables in a folder: as replays, and for a run to go on from."""

import errno
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from google.protobuf.message import DecodeError

from cardarena.errors import BadInput
from cardarena.files import NotWritten, write_text
from cardarena.match.answering import table_name
from cardarena.match.driver import MatchTerms, Outcome
from cardarena.match.plan import Leg
from cardarena.match.replay import Replay
from cardarena.sdk.bot.folders import PROGRESS_FOLDER
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.transcripts import replay_path
from cardarena.text import one_line
from cardarena.v1.engine_pb2 import TablePlan, TableResult, VoidTable
from cardarena.workbench.keeping import lasting_name


class ReplayFolder:
    """Replaces no file: once another run's is in the way, names gain "run2", "run3" and so on."""

    def __init__(self, folder: str | os.PathLike[str], seed: int, tables: int) -> None:
        self._folder, self._seed, self._digits = Path(folder), seed, len(str(tables))
        self._run = 1
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot keep replays in {folder}: {error.strerror}") from None

    def save(self, replay: Replay, table: int) -> Path:
        text, usual_run = replay.to_text(), self._run
        while not _holds(path := self._path(replay.game.name, table), text):
            self._run += 1
        if self._run != usual_run:
            news = f"Another run's replays are kept, so this one's are named like {path}."
            print(one_line(news, 1000), file=sys.stderr)
        return path

    def _path(self, game: str, table: int) -> Path:
        run = f"run{self._run}-" if self._run > 1 else ""
        name = f"{game}-{self._seed}-{run}{table:0{self._digits}}.json"
        return self._folder / re.sub(r"[^\w.-]+", "-", name)


def _holds(path: Path, text: str) -> bool:
    """Writes it if the name is free. The same table, played again, is not kept twice."""
    try:
        write_text(path, text, replace=False, durable=False)
    except NotWritten as error:
        if error.errno != errno.EEXIST:
            raise
        return path.is_file() and path.read_bytes() == text.encode()
    return True


def save_part(
    run: Path, terms: MatchTerms, first: TablePlan, part: Outcome, lineup: Sequence[BotSource]
) -> None:
    """Of a leg. One with an abandoned table is played again, from the replies that were saved."""
    names = [lasting_name(bot) for bot in lineup]
    for table in part.tables:
        file = run / replay_path(table_name(terms.name, table.plan.table))
        write_text(file, Replay.of(terms.game, table, names).to_text(), durable=False)
    if not any(void.abandoned for void in part.voids):
        tables = [
            [each.SerializeToString().hex() for each in kind] for kind in (part.tables, part.voids)
        ]
        fields = [part.turns, part.spent_seconds, *tables, list(part.model_use.items())]
        write_text(_part_file(run, terms, first), json.dumps(fields), durable=False)


def load_part(run: Path, terms: MatchTerms, leg: Leg) -> Outcome | None:
    """The one that begins with these tables, unless it is missing or damaged."""
    with suppress(OSError, ValueError, DecodeError):
        turns, spent, tables, voids, use = json.loads(_part_file(run, terms, leg[0]).read_bytes())
        results = [TableResult.FromString(bytes.fromhex(each)) for each in tables]
        failed = [VoidTable.FromString(bytes.fromhex(each)) for each in voids]
        return Outcome(turns, spent, results, failed, {at: Counter(each) for at, each in use})
    return None


def _part_file(run: Path, terms: MatchTerms, first: TablePlan) -> Path:
    return run / PROGRESS_FOLDER / f"{terms.name}-{first.table}.json"
