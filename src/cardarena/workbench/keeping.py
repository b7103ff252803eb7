"""A run's folder, from which the same command goes on."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from cardarena.errors import BadInput
from cardarena.files import write_text
from cardarena.games import code_digest
from cardarena.kit.game import Game
from cardarena.sdk.bot import MODEL_BOT
from cardarena.sdk.bot.contents import version_of
from cardarena.sdk.bot.folders import PROGRESS_FOLDER
from cardarena.sdk.bot.source import MODEL_PREFIX, BotSource, PythonSource
from cardarena.sdk.process import transcripts

TRANSCRIPTS, RESULT, PAGE = "transcripts.jsonl", "result.json", "index.html"
_MAY_CHANGE = ("budget", "max_cost", "retries", "key_env")
"""A model's parameters that change no result."""


class Stage(NamedTuple):
    """What a command asked for. A run has another for each time that it was made larger."""

    bots: int
    tables: int
    most_at_once: int


def model_settings(bot: BotSource) -> dict[str, str]:
    """Empty unless it is `llm:MODEL`."""
    is_model = isinstance(bot, PythonSource) and bot.file == MODEL_BOT
    return {name: text for name, text in bot.params if is_model and name not in _MAY_CHANGE}


def lasting_name(bot: BotSource, leaving_out: Sequence[str] = ()) -> str:
    """The same in each command of a run."""
    if not (settings := model_settings(bot)):
        return bot.label
    name = MODEL_PREFIX + settings.pop("model")
    rest = ",".join(f"{key}={text}" for key, text in settings.items() if key not in leaving_out)
    return f"{name}@{rest}" if rest else name


class RunFolder:
    def __init__(self, path: Path, command: str, **settings: object) -> None:
        self.path, self.progress = path, path / PROGRESS_FOLDER
        self.made: dict[str, Any] = {"command": command, **settings}
        """What makes the run, once it is `opened`."""
        self._file, self._before = self.progress / "run.json", dict[str, Any]()
        try:
            if self._file.exists():
                # A run that has nothing to lose, as after a slip in a model's name, starts afresh.
                replies = ("reply" in line for line in transcripts.lines_in(path / TRANSCRIPTS))
                if any(path.glob("replays/*")) or any(replies):
                    self._before = json.loads(self._file.read_bytes())
            elif own := [n for n in (TRANSCRIPTS, RESULT, PAGE, "replays") if (path / n).exists()]:
                raise BadInput(f"{path} holds no run, and has its own {own[0]}: give a new folder")
            self.stages = [Stage(*each) for each in self._before.pop("stages", ())]
        except (OSError, json.JSONDecodeError, UnicodeError) as error:
            raise BadInput(f"cannot read the run in {path}: {error}") from None
        self.seed: int | None = self._before.get("seed")

    @contextmanager
    def opened(
        self,
        game: Game[Any, Any],
        bots: Sequence[BotSource],
        stage: Stage,
        settings: dict[str, object],
    ) -> Iterator[list[BotSource]]:
        """Gives the bots, told where their transcripts go. One command has it at a time."""
        from importlib.metadata import version  # Late: it takes a while to load.

        self.made |= {"version": version("cardarena"), "game": game.name, "seats": game.seats}
        self.made |= {"rules_version": game.rules_version, "game_hash": code_digest(game.name)}
        self.made |= {"options": dict(game.options)}
        date = self._before.get("date") or datetime.now(UTC).isoformat(timespec="seconds")
        facts = [
            {"bot": lasting_name(bot), **(model_settings(bot) or {"hash": version_of(bot)})}
            for bot in bots
        ]
        self.made = json.loads(json.dumps(self.made | settings | {"date": date, "bots": facts}))
        if self._before and (differences := "; ".join(self._differences(stage))):
            raise BadInput(f"{self.path} was made with other settings: {differences}")
        if not self.stages or self.stages[-1][:2] != stage[:2]:
            self.stages.append(stage)
        try:
            self.progress.mkdir(parents=True, exist_ok=True)
            (self.path / "replays").mkdir(exist_ok=True)
            # As a lock that any system frees when the process dies.
            lock = sqlite3.connect(self.progress / "lock", timeout=0)
            lock.execute("BEGIN EXCLUSIVE")
        except OSError as error:
            raise BadInput(f"cannot keep a run in {self.path}: {error.strerror}") from None
        except sqlite3.Error as error:
            raise BadInput(f"another command may be using {self.path}: {error}") from None
        with closing(lock):
            write_text(self._file, json.dumps(self.made | {"stages": self.stages}))
            transcripts.drop_broken_end(self.path / TRANSCRIPTS)
            yield list(map(self._transcribed, bots))

    def _differences(self, stage: Stage) -> Iterator[str]:
        before, now, last = self._before, self.made, self.stages[-1]
        # A model that joins programs brings the prompt with it.
        yield from _changes("", before, now, "bots", "prompt_hash" * ("prompt_hash" not in before))
        pairs = zip(before["bots"][: last.bots], now["bots"], strict=False)
        for number, (old, new) in enumerate(pairs, 1):
            if old["bot"].partition("@")[0] != new["bot"].partition("@")[0]:
                yield f"bot {number} was {old['bot']} (keep the order, and add a bot at the end)"
            else:
                yield from _changes(f"{new['bot']}'s ", old, new, "bot")
        if stage.bots < last.bots or (stage.bots > last.bots and now["command"] != "tournament"):
            yield f"it has {last.bots} bots, not {stage.bots}"
        elif stage.bots == last.bots and stage.tables < last.tables:
            yield f"it has {last.tables:,} tables, and can only have more"

    def _transcribed(self, bot: BotSource) -> BotSource:
        file = str((self.path / TRANSCRIPTS).absolute())
        name = transcripts.BOT_VARIABLE, lasting_name(bot)
        variables = (transcripts.TRANSCRIPTS_VARIABLE, file), name
        return replace(bot, variables=variables) if isinstance(bot, PythonSource) else bot


def _changes(whose: str, old: dict[str, Any], new: dict[str, Any], *but: str) -> Iterator[str]:
    for name in old | new:
        was, now = old.get(name), new.get(name)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _changes(whose, was, now)
        elif was != now and name not in but:
            was, now = ("not set" if each is None else each for each in (was, now))
            yield f"{whose}{name} was {was}, and is now {now}"
