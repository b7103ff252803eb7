"""Which of a folder's files its `build` made, and whether it must run again."""

import hashlib
import json
import os
import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from cardarena.files import write_text
from cardarena.sdk.bot.folders import walk
from cardarena.sdk.bot.manifest import MANIFEST, manifest_in, split_command
from cardarena.sdk.bot.programs import built_for, own_program

States = Mapping[str, list[int]]
"""Each file's size and time, by its relative name."""

_RECORD = ".cardarena-built"
_SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".java", ".rs", ".go", ".ts", ".py"),
    *(".toml", ".sh", ".mk", "Makefile", "CMakeLists.txt"),
)
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")
"""A build makes them, but they pin what the next build fetches."""
_OUTPUT_FOLDERS = ("build/", "target/")
_FOLDER_MARKS = ("CMakeCache.txt", "CACHEDIR.TAG")
"""What CMake and Cargo put in the folders that they build in."""


def sources_in(folder: Path) -> set[Path]:
    states = _states(folder)
    return {folder / name for name in states.keys() - _outputs(folder, states)}


def is_built(folder: Path) -> bool:
    """Whether the folder is as the last build with this machine and these compilers left it."""
    return _record(folder)[0] == _digest(_states(folder))


@contextmanager
def recording(folder: Path) -> Iterator[None]:
    """Notes what a build makes, even one that fails."""
    before, succeeded = _states(folder), False
    sources = before.keys() - _outputs(folder, before)
    try:
        yield
        succeeded = True
    finally:
        after = _states(folder)
        made = {
            name: state
            for name, state in after.items()
            if not name.endswith(_LOCK_FILES)
            and (name not in sources or (state != before[name] and is_compiled(folder / name)))
        }
        # A source that was saved while the compiler ran must still count as changed.
        built_from = {name: before[name] for name in sources if name.endswith(_SOURCE_SUFFIXES)}
        record = [_digest({**after, **built_from}) if succeeded else "", made]
        with suppress(OSError):
            write_text(folder / _RECORD, json.dumps(record), durable=False)


def program_of(folder: Path) -> str:
    """The first word of its command, if it has one, with / in paths."""
    command = manifest_in(folder).get("command")
    return split_command(command, MANIFEST)[0].replace("\\", "/") if command else ""


def executable_in(folder: Path) -> Path | None:
    """The file of its own that its command starts, unless that is a script."""
    file = own_program(program_of(folder), folder)
    if file is None or not file.resolve().is_relative_to(folder.resolve()):
        return None
    with file.open("rb") as opened:
        return None if b"#!" in opened.read(5) else file


def is_compiled(file: Path) -> bool:
    return file.suffix.lower() in (".a", ".lib", ".jar") or built_for(file) is not None


def is_intermediate(name: str) -> bool:
    """Whether only a later step of a build would read it."""
    parts = PurePosixPath(name).parts
    is_cmakes = "CMakeFiles" in parts or parts[-1] == "CMakeCache.txt"
    return is_cmakes or name.lower().endswith((".o", ".obj", ".pdb"))


def _outputs(folder: Path, states: States) -> set[str]:
    """What our builds were seen to make, and what a build by hand plainly did."""
    made, executable = _record(folder)[1], executable_in(folder)
    paths = map(PurePosixPath, states)
    marked = tuple(f"{path.parent}/" for path in paths if path.name in _FOLDER_MARKS)

    def is_output(name: str) -> bool:
        if name.startswith(marked) or is_intermediate(name) or folder / name == executable:
            return True
        if name.endswith(_SOURCE_SUFFIXES):
            return made.get(name) == states[name]  # Once it is edited, it is the author's.
        by_hand = name.startswith(_OUTPUT_FOLDERS) or name.lower().endswith((".exe", ".class"))
        return by_hand or name in made

    return set(filter(is_output, states))


def _record(folder: Path) -> tuple[str, States]:
    try:
        digest, made = json.loads((folder / _RECORD).read_bytes())
        return digest, dict(made)
    except (OSError, ValueError, TypeError):
        return "", {}


def _states(folder: Path) -> States:
    stats = {path.relative_to(folder).as_posix(): path.stat() for path in walk(folder)}
    return {name: [found.st_size, found.st_mtime_ns] for name, found in stats.items()}


def _digest(states: States) -> str:
    compilers = os.environ.get("CXX"), os.environ.get("CC")
    seen = (sys.platform, platform.machine(), compilers, sorted(states.items()))
    return hashlib.sha256(ascii(seen).encode()).hexdigest()
