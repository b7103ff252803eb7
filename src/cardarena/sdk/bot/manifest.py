"""bot.toml, or a Pokerbots skeleton's commands.json, and the commands in it."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput, unknown
from cardarena.files import MAX_TOML_BYTES, read_text, read_toml

MANIFEST = "bot.toml"
SKELETON_MANIFEST = "commands.json"
MAIN_FILE = "bot.py"

Words = tuple[str, ...]

_QUOTED_OR_ESCAPED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", re.DOTALL)
_BACKSLASH_ADVICE = "between double quotes a backslash is an escape, so write paths with /"


def _is_word(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 1000 and "\0" not in value


def _is_command(value: object) -> bool:
    words = value if isinstance(value, list) else [value]
    return words != [] and all(map(_is_word, words))


def _is_params(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(each, str | int | float | list) for each in value.values()
    )


_KEYS = {
    "command": (_is_command, 'text such as "node bot.js", or a list of words'),
    "build": (_is_command, 'text such as "c++ bot.cpp -o bot", or a list of words'),
    "file": (lambda value: _is_word(value) and len(value) < 250, "the name of a Python file"),
    "events": (lambda value: isinstance(value, bool), "true or false"),
    "endings": (lambda value: isinstance(value, bool), "true or false"),
    "protocol": (lambda value: value in ("acpc", "pokerbots"), '"acpc" or "pokerbots"'),
    "max_tables": (lambda value: type(value) is int and 0 < value < 2**31, "a number from 1 up"),
    "params": (_is_params, "a table such as { depth = 3 }"),
}
_IN_PYTHON = {
    "events": "set EVENTS",
    "max_tables": "set MAX_TABLES",
    "endings": "define round_ended",
}


def manifest_in(folder: Path) -> dict[str, Any]:
    """Empty if the folder has none."""
    paths = [path for path in folder.iterdir() if path.name.lower() == MANIFEST and path.is_file()]
    try:
        manifest = read_toml(max(paths), shown_as=MANIFEST) if paths else {}
    except BadInput as error:
        escaped = re.search(r"Unescaped '\\'|Invalid hex value", str(error))
        raise BadInput(f"{error}{f'; {_BACKSLASH_ADVICE}' if escaped else ''}") from None
    for key, value in manifest.items():
        if key not in _KEYS:
            raise unknown(f"{MANIFEST} key", key, _KEYS)
        is_valid, expected = _KEYS[key]
        if not is_valid(value):
            raise BadInput(f"{MANIFEST}: {key} must be {expected}")
        # "src\bot.py" is valid TOML, with a backspace in it.
        text = "" if key == "params" else "".join(value if type(value) is list else str(value))
        if re.search("[\b\f]", text):
            raise BadInput(f"{MANIFEST}: {key} holds a control character; {_BACKSLASH_ADVICE}")
    if "command" in manifest and "file" in manifest:
        raise BadInput(f"{MANIFEST}: give command or file, not both")
    for key, instead in _IN_PYTHON.items():
        if key in manifest and "command" not in manifest:
            raise BadInput(f"{MANIFEST}: {key} needs a command; in Python, {instead}")
    if manifest.get("protocol") == "acpc" and "command" not in manifest:
        raise BadInput(f"{MANIFEST}: that protocol needs a command")
    names_its_bot = manifest.keys() & {"command", "file"} or (folder / MAIN_FILE).exists()
    if (folder / SKELETON_MANIFEST).is_file() and not names_its_bot:
        return _skeleton_in(folder) | manifest
    return manifest


def _skeleton_in(folder: Path) -> dict[str, Any]:
    """The bot.toml that would say the same."""
    try:
        commands = json.loads(read_text(folder / SKELETON_MANIFEST, MAX_TOML_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{SKELETON_MANIFEST} is not valid JSON: {error}") from None
    match commands:
        case {"run": [*run], "build": [*build]} if _is_command(run) and all(map(_is_word, build)):
            script = re.fullmatch(r"python[\d.]*(?: -u)? (\S+\.py)", " ".join(run))
            bot = {"file": script[1]} if script else {"command": run}
            return {"protocol": "pokerbots", **bot, **({"build": build} if build else {})}
    raise BadInput(f'{SKELETON_MANIFEST} needs "build" and "run", each a list of words')


def manifest_text(manifest: Mapping[str, Any]) -> str:
    """JSON spells text, numbers and lists as TOML does."""

    def spelt(value: object) -> str:
        if isinstance(value, dict):
            return f"{{ {', '.join(f'{spelt(key)} = {spelt(v)}' for key, v in value.items())} }}"
        return json.dumps(value, ensure_ascii=False)

    return "".join(f"{key} = {spelt(value)}\n" for key, value in manifest.items())


def split_command(command: str | list[str], where: str) -> Words:
    """Into words as a shell would, though none runs it, and alike on every system.

    A backslash before a name is kept, as Windows has it in paths.
    """
    if isinstance(command, list):
        return tuple(command)

    def with_separator_kept(found: re.Match[str]) -> str:
        return f"\\{found[0]}" if re.fullmatch(r"\\[\w.*]", found[0]) else found[0]

    try:
        words = shlex.split(_QUOTED_OR_ESCAPED.sub(with_separator_kept, command))
    except ValueError as error:
        raise BadInput(f"{where}: cannot read the command: {str(error).lower()}") from None
    if not words:
        raise BadInput(f"{where}: the command is empty")
    return tuple(words)
