"""Which files make up a bot, and the version name that follows from them."""

import ast
import hashlib
import os
from collections.abc import Iterator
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


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if is_clutter(path.name) or (path / "pyvenv.cfg").exists():
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)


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


def _imported_names(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError):
        return  # Loading the bot reports this, with its line.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
