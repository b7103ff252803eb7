"""What a BOT argument means: a house bot, a Python file, a folder or a command."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput, unknown
from cardarena.files import read_toml
from cardarena.house import PREFIX as HOUSE_PREFIX

COMMAND_PREFIX = "cmd:"
MANIFEST = "bot.toml"
MAIN_FILE = "bot.py"


@dataclass(frozen=True)
class HouseSource:
    label: str
    name: str


@dataclass(frozen=True)
class PythonSource:
    label: str
    file: Path
    folder: Path | None = None
    """Set when the bot is a whole folder, which is then its working directory."""


@dataclass(frozen=True)
class CommandSource:
    """A program in any language that speaks JSON lines."""

    label: str
    command: tuple[str, ...]
    folder: Path | None = None
    wants_events: bool = False
    max_tables: int = 0


BotSource = HouseSource | PythonSource | CommandSource


def find_bot(argument: str) -> BotSource:
    if argument.lower().startswith(HOUSE_PREFIX):
        return HouseSource(argument, argument[len(HOUSE_PREFIX) :])
    if argument.lower().startswith(COMMAND_PREFIX):
        return CommandSource(argument, _split(argument[len(COMMAND_PREFIX) :], argument))
    path = Path(argument)
    try:
        if path.is_dir():
            return folder_bot(path, argument)
        found = path.is_file()
    except OSError as error:
        raise BadInput(f"cannot read {argument}: {error.strerror}") from None
    if not found:
        raise BadInput(
            f"no such bot: {argument} (give a Python file, a folder, house:NAME or cmd:COMMAND)"
        )
    if path.name.lower() == MANIFEST:
        return folder_bot(path.parent, argument)
    if path.suffix.lower() != ".py":
        raise BadInput(f"{argument} is not a Python file: to run it, use 'cmd:COMMAND {argument}'")
    return PythonSource(argument, path.resolve())


def folder_bot(folder: Path, label: str) -> PythonSource | CommandSource:
    """The bot that the folder's bot.toml names, or else its bot.py."""
    folder = folder.resolve()
    by_name = {path.name.lower(): path for path in sorted(folder.iterdir()) if path.is_file()}
    manifest = _read_manifest(by_name[MANIFEST]) if MANIFEST in by_name else {}
    if "command" in manifest:
        command = manifest["command"]
        return CommandSource(
            label,
            _split(command, MANIFEST) if isinstance(command, str) else tuple(command),
            folder,
            wants_events=manifest.get("events", False),
            max_tables=manifest.get("max_tables", 0),
        )
    if "file" in manifest:
        file = (folder / manifest["file"].replace("\\", "/")).resolve()
        if not (file.is_relative_to(folder) and file.is_file()):
            raise BadInput(f"{MANIFEST}: file {manifest['file']!r} is not in the bot's folder")
        return PythonSource(label, file, folder)
    if MAIN_FILE not in by_name:
        raise BadInput(f"{label} has no {MAIN_FILE}, and no {MANIFEST} that names a command")
    return PythonSource(label, by_name[MAIN_FILE], folder)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 1000 and "\0" not in value


def _is_command(value: object) -> bool:
    return _is_word(value) or (
        isinstance(value, list) and value != [] and all(map(_is_word, value))
    )


_MANIFEST_KEYS = {
    "command": (_is_command, 'text such as "node bot.js", or a list of words'),
    "file": (lambda value: _is_word(value) and len(value) < 250, "the name of a Python file"),
    "events": (lambda value: isinstance(value, bool), "true or false"),
    "max_tables": (lambda value: type(value) is int and 0 < value < 2**31, "a number from 1 up"),
}


def _read_manifest(path: Path) -> dict[str, Any]:
    manifest = read_toml(path, shown_as=MANIFEST)
    for key, value in manifest.items():
        if key not in _MANIFEST_KEYS:
            raise unknown(f"{MANIFEST} key", key, _MANIFEST_KEYS)
        is_valid, expected = _MANIFEST_KEYS[key]
        if not is_valid(value):
            raise BadInput(f"{MANIFEST}: {key} must be {expected}")
    if "command" in manifest and "file" in manifest:
        raise BadInput(f"{MANIFEST}: give command or file, not both")
    for key in ("events", "max_tables"):
        if key in manifest and "command" not in manifest:
            raise BadInput(f"{MANIFEST}: {key} needs a command; in Python, set {key.upper()}")
    return manifest


def _split(command: str, where: str) -> tuple[str, ...]:
    """Into words as a shell would, though no shell runs it."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BadInput(f"{where}: cannot read the command: {str(error).lower()}") from None
    if not words:
        raise BadInput(f"{where}: the command is empty")
    return tuple(words)
