"""The games that this process has been given by path, and importing one.

They are listed in a variable, so that every process that this one starts has them too.
"""

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from traceback import walk_tb
from types import CodeType, ModuleType

from cardarena.compiled import COMPILED_FRAMES
from cardarena.text import one_line

VARIABLE = "CARDARENA_GAMES"
OPENSPIEL = "openspiel:"
_OUR_FRAMES = (str(Path(__file__).parent.parent), COMPILED_FRAMES, "<frozen")


def sources() -> tuple[str, ...]:
    """Each is `openspiel:NAME`, or the whole path of a file or a package."""
    return _listed(os.environ.get(VARIABLE, ""))


def add_source(source: str) -> None:
    if source not in sources():
        os.environ[VARIABLE] = os.pathsep.join([*sources(), source])


def is_source(text: str) -> bool:
    """Whether GAME is written as more than a name."""
    return text.lower().startswith((OPENSPIEL, ".")) or bool(re.search(r"(?i)[/\\]|\.py$", text))


def is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")  # noqa: PTH113


def whole_source(text: str, folder: Path = Path()) -> str:
    """A path is taken from `folder`."""
    if text.lower().startswith(OPENSPIEL):
        name, bracket, parameters = text.partition("(")
        return name.lower() + bracket + parameters
    path = Path(os.path.abspath(folder / os.path.expanduser(text)))  # noqa: PTH100, PTH111
    return str(path.parent if path.name == "__init__.py" else path)


def import_source(source: str) -> ModuleType:
    """Under the file's own name, so that a bot can import it, unless that means another module."""
    add_source(source)
    path = Path(source)
    if path.stem.isidentifier():
        known = sys.modules.get(path.stem)
        spec = known.__spec__ if known else find_spec(path.stem)
        if spec and spec.origin and Path(spec.origin).resolve() == _file_of(path).resolve():
            return import_module(path.stem)
    return import_module(_spare_name(path))


def failure(error: BaseException) -> str:
    """What a game's code raised and where, on one line."""
    frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    theirs = [(file, line) for file, line in frames if not file.startswith(_OUR_FRAMES)]
    raised = f"{type(error).__name__}: {error}"
    text = one_line(raised.removesuffix(": ").removeprefix("GameFault: "))
    if isinstance(error, SyntaxError) or not theirs:
        return text
    return f"{text} ({Path(theirs[-1][0]).name}, line {theirs[-1][1]})"


class SourceFinder:
    """Last on `sys.meta_path`, so that a game's file hides no other module."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        for each in map(Path, reversed(sources() if path is None else ())):
            if each.is_absolute() and name in (each.stem, _spare_name(each)):
                file = str(_file_of(each))
                return spec_from_file_location(name, file, loader=_FreshLoader(name, file))
        return None


class _FreshLoader(SourceFileLoader):
    """Keeps no bytecode, which could hide a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def _file_of(path: Path) -> Path:
    return path / "__init__.py" if path.is_dir() else path


def _spare_name(path: Path) -> str:
    return f"cardarena_game_{blake2b(os.fsencode(path), digest_size=6).hexdigest()}"


@cache
def _listed(variable: str) -> tuple[str, ...]:
    entries = re.findall(rf"(?i)(?:{OPENSPIEL})?[^{os.pathsep}]+", variable)
    found = (each for entry in entries if entry.strip() for each in _games_at(entry.strip()))
    return tuple(dict.fromkeys(found))


def _games_at(entry: str) -> Iterator[str]:
    """A folder that is not a package stands for the files and packages in it."""
    folder = Path(source := whole_source(entry))
    if not (folder.is_absolute() and os.path.isdir(folder)) or is_package(folder):  # noqa: PTH112
        yield source
        return
    for path in sorted(folder.iterdir()):
        file = _file_of(path)
        if not path.name.startswith((".", "_")) and file.suffix.lower() == ".py" and file.exists():
            yield str(path)
