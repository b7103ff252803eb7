"""What a BOT argument means: a house bot, a file, a folder, an archive, a command or a model."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from zipfile import is_zipfile

from cardarena.errors import BadInput
from cardarena.house import PREFIX as HOUSE_PREFIX
from cardarena.sdk.bot import MODEL_BOT
from cardarena.sdk.bot.archives import is_tar, unpacked
from cardarena.sdk.bot.building import build_here
from cardarena.sdk.bot.constants import check_params
from cardarena.sdk.bot.manifest import MAIN_FILE, MANIFEST, Words, manifest_in, split_command
from cardarena.sdk.bot.params import Params, params_of, read_params, split_params

COMMAND_PREFIX = "cmd:"
MODEL_PREFIX = "llm:"
NOTEBOOK_ADVICE = (
    "is a notebook: export it as a .py file, as `jupyter nbconvert --to python` does, and give that"
)


@dataclass(frozen=True)
class HouseSource:
    label: str
    name: str
    params: Params = ()


@dataclass(frozen=True)
class PythonSource:
    label: str
    file: Path
    folder: Path | None = None
    """Set when the bot is a whole folder, which is then its working directory."""
    params: Params = ()
    build: Words = ()
    protocol: str = ""
    """Another contest's, which it speaks in place of ours."""
    variables: tuple[tuple[str, str], ...] = ()
    """For its environment."""


@dataclass(frozen=True)
class CommandSource:
    """A program in any language that speaks JSON lines, or else `protocol`."""

    label: str
    command: Words
    folder: Path | None = None
    params: Params = ()
    build: Words = ()
    protocol: str = ""
    wants_events: bool = False
    wants_endings: bool = False
    max_tables: int = 0


BotSource = HouseSource | PythonSource | CommandSource
SourceT = TypeVar("SourceT", bound=BotSource)


def find_bot(argument: str) -> BotSource:
    """Ready to run on this machine: its `build` has been run, if its files have changed."""
    source = locate_bot(argument)
    if not isinstance(source, HouseSource) and source.folder and source.build:
        build_here(source.folder, source.build, source.label)
    return source


def locate_bot(argument: str) -> BotSource:
    """`find_bot`, without building."""
    if argument.lower().startswith(HOUSE_PREFIX):
        return HouseSource(argument, *split_params(argument[len(HOUSE_PREFIX) :]))
    if argument.lower().startswith(COMMAND_PREFIX):
        return CommandSource(argument, split_command(argument[len(COMMAND_PREFIX) :], argument))
    if argument.lower().startswith(MODEL_PREFIX):
        return _model_bot(argument)
    path, params = path_and_params(
        argument, "a Python file, a folder, an archive, house:NAME, llm:MODEL or cmd:COMMAND"
    )
    try:
        return with_params(bot_at(path, argument), dict(params))
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


def with_params(source: SourceT, values: Mapping[str, object]) -> SourceT:
    """The same bot, with these parameters over any that it has."""
    params = params_of({**dict(source.params), **dict(params_of(values))})
    if params and isinstance(source, PythonSource):
        check_params(source.file, params)
    return replace(source, params=params)


def path_and_params(argument: str, expected: str) -> tuple[Path, Params]:
    """The longest part before an "@" that exists is the path, so that a path may hold one."""
    for end in [len(argument), *(at for at in range(len(argument))[::-1] if argument[at] == "@")]:
        # No shell expands the "~" of a word in quotes, and Windows has none that does at all.
        for path in (argument[:end], os.path.expanduser(argument[:end])):  # noqa: PTH111
            if os.path.exists(path):  # noqa: PTH110
                return Path(path), read_params(argument[end + 1 :]) if argument[end:] else ()
    raise BadInput(f"no such bot: {split_params(argument)[0]} (give {expected})")


def is_archive(path: Path) -> bool:
    suffix = path.suffix.lower()
    unnamed_zip = suffix not in (".py", ".jar") and is_zipfile(path)
    return path.is_file() and (suffix == ".zip" or is_tar(path) or unnamed_zip)


def folder_bot(folder: Path, label: str) -> PythonSource | CommandSource:
    """The bot that the folder's bot.toml names, or else its bot.py or its only Python file."""
    folder = folder.resolve()
    manifest = manifest_in(folder)
    params = params_of(manifest.get("params", {}))
    build = split_command(manifest["build"], MANIFEST) if "build" in manifest else ()
    shared = folder, params, build, manifest.get("protocol", "")
    if "command" in manifest:
        words = split_command(manifest["command"], MANIFEST)
        wants = manifest.get("events", False), manifest.get("endings", False)
        return CommandSource(label, words, *shared, *wants, manifest.get("max_tables", 0))
    if "file" not in manifest:
        return PythonSource(label, _main_file(folder, label), *shared)
    file = (folder / manifest["file"].replace("\\", "/")).resolve()
    if not (file.is_relative_to(folder) and file.is_file()):
        raise BadInput(f"{MANIFEST}: file {manifest['file']!r} is not in the bot's folder")
    return PythonSource(label, file, *shared)


def bot_at(path: Path, label: str) -> PythonSource | CommandSource:
    if path.is_dir():
        return folder_bot(path, label)
    if path.name.lower() == MANIFEST:
        return folder_bot(path.parent, label)
    if is_archive(path):
        return folder_bot(unpacked(path), label)
    if path.suffix.lower() == ".py" and path.is_file():
        return PythonSource(label, path.resolve())
    raise BadInput(f"{path} {_advice_on(path)}")


def _model_bot(argument: str) -> PythonSource:
    model, params = split_params(argument[len(MODEL_PREFIX) :])
    if not model.strip():
        raise BadInput("give the model's name, as in llm:MODEL")
    if not find_spec("openai"):
        raise BadInput("a language model needs `pip install 'cardarena[llm]'`")
    source = PythonSource(argument, MODEL_BOT)
    return with_params(source, dict(params) | {"model": model.strip()})


def _main_file(folder: Path, label: str) -> Path:
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and path.name[0] != "."]
    scripts = {path.name.lower(): path for path in files if path.suffix.lower() == ".py"}
    if MAIN_FILE in scripts or len(scripts) == 1:
        return scripts.get(MAIN_FILE) or scripts.popitem()[1]
    advice = [f"; {path.name} {_advice_on(path)}" for path in files if _is_misnamed(path)]
    # Unpacking an archive often puts the bot's folder inside another.
    inner = sorted(
        path.parent for name in (MAIN_FILE, MANIFEST) for path in folder.glob(f"*/{name}")
    )
    advice += [f"; give the folder {path.name}, which is inside it" for path in inner]
    raise BadInput(
        f"{label} has no {MAIN_FILE}, and no {MANIFEST} that names a file or a command"
        + "".join(advice[:1])
    )


def _is_misnamed(file: Path) -> bool:
    return file.name.lower().endswith((".ipynb", ".py.txt", ".toml.txt"))


def _advice_on(file: Path) -> str:
    """For a file that is no bot as it stands."""
    if file.suffix.lower() == ".ipynb":
        return NOTEBOOK_ADVICE
    if _is_misnamed(file):
        return f"was saved as plain text: rename it {file.stem}"
    if file.suffix.lower() in (".7z", ".rar", ".gz", ".bz2", ".xz", ".zst"):
        return "is neither a zip nor a tar: unpack it, and give its folder"
    if any(path.name.lower() == MANIFEST for path in file.parent.iterdir()):
        return f"is not a Python file: give its folder, {file.parent}"
    return (
        f"is not a Python file: give a folder with a {MANIFEST} that runs it, "
        f"or to play it only here, 'cmd:COMMAND {file}'"
    )
