"""Which files make up a bot, and the version name that follows from them."""

import ast
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardarena.errors import BadInput
from cardarena.sdk.source import BotSource, CommandSource, HouseSource, PythonSource

_CLUTTER_NAMES = {"__pycache__", "__macosx", "thumbs.db", "desktop.ini", "cardarena-data"}
_CLUTTER_SUFFIXES = (".pyc", ".log", ".swp", "~")


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is left behind by tools, and no part of a bot."""
    name = name.lower()
    return name.startswith(".") or name in _CLUTTER_NAMES or name.endswith(_CLUTTER_SUFFIXES)


def bot_files(source: BotSource) -> dict[str, Path]:
    """By relative name: a folder's files, or a Python file and the neighbours that it imports."""
    if isinstance(source, HouseSource):
        return {}
    if source.folder is not None:
        root, files = source.folder, set(_walk(source.folder))
    elif isinstance(source, PythonSource):
        root, files = source.file.parent, _with_imports(source.file)
    else:
        return {word: Path(word) for word in source.command if os.path.isfile(word)}  # noqa: PTH113
    return {path.relative_to(root).as_posix(): path for path in sorted(files)}


def version_of(source: BotSource) -> str:
    """The same for the same files, wherever they are kept."""
    digest = hashlib.sha256()
    if isinstance(source, HouseSource):
        digest.update(source.name.encode())
    elif isinstance(source, CommandSource):
        digest.update(repr(source.command).encode())
    for name, path in bot_files(source).items():
        try:
            with path.open("rb") as file:
                digest.update(os.fsencode(name) + hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
    return digest.hexdigest()[:16]


def has_breakpoint(source: BotSource) -> bool:
    """Whether a Python bot's code calls a debugger."""
    if not isinstance(source, PythonSource):
        return False
    files = [path for path in bot_files(source).values() if path.suffix == ".py"]
    called = (node.func for file in files for node in _nodes(file) if isinstance(node, ast.Call))
    return any(
        getattr(each, "id", "") == "breakpoint" or getattr(each, "attr", "") == "set_trace"
        for each in called
    )


def _walk(folder: Path, inside: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Follows links, but not round in a circle."""
    if (real := folder.resolve()) in inside:
        return
    try:
        for path in folder.iterdir():
            if is_clutter(path.name) or (path / "pyvenv.cfg").exists():
                continue
            if path.is_file():
                yield path
            elif path.is_dir():
                yield from _walk(path, (*inside, real))
    except OSError as error:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}") from None


def _with_imports(main: Path) -> set[Path]:
    found, unread = {main}, [main]
    while unread:
        for name in _imported_names(unread.pop()):
            module, package = main.parent / f"{name}.py", main.parent / name
            if module.is_file():
                files = {module}
            else:
                files = set(_walk(package)) if any(package.glob("*.py")) else set()
            unread += [path for path in files - found if path.suffix == ".py"]
            found |= files
    return found


def _nodes(file: Path) -> Iterator[ast.AST]:
    # Loading the bot reports a file that cannot be read, with its line.
    with suppress(SyntaxError, ValueError, OSError):
        yield from ast.walk(ast.parse(file.read_bytes()))


def _imported_names(file: Path) -> Iterator[str]:
    for node in _nodes(file):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
