"""Which of a folder's files are a bot's."""

from collections.abc import Iterator
from pathlib import Path

from cardarena.errors import BadInput

HOPELESS_BYTES = 1024**3
"""An arena has its own limits. This one spares handling something that was named by mistake."""

PROGRESS_FOLDER = ".cardarena-run"
_NOT_A_BOTS = ("pyvenv.cfg", PROGRESS_FOLDER)
"""What marks a virtual environment, and a run that `--out` keeps."""
_CLUTTER_NAMES = {"__pycache__", "__macosx", "thumbs.db", "desktop.ini", "cardarena-data"}
_CLUTTER_SUFFIXES = (".pyc", ".log", ".swp", "~")


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is left behind by tools, and no part of a bot."""
    name = name.lower()
    return name.startswith(".") or name in _CLUTTER_NAMES or name.endswith(_CLUTTER_SUFFIXES)


def walk(folder: Path, inside: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Its files but for clutter. Follows links, but not round in a circle."""
    if (real := folder.resolve()) in inside:
        return
    try:
        for path in folder.iterdir():
            if is_clutter(path.name) or any((path / mark).exists() for mark in _NOT_A_BOTS):
                continue
            if path.is_file():
                yield path
            elif path.is_dir():
                yield from walk(path, (*inside, real))
    except OSError as error:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}") from None


def check_size(size_bytes: int, name: object) -> None:
    if size_bytes > HOPELESS_BYTES:
        raise BadInput(f"{name} holds {size_bytes // 1024**2:,} MB, far too much for a bot")
