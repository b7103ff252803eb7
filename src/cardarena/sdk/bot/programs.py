"""Finding the program that a command names, and saying why one cannot be run."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

_PROCESSORS = {3: "i386", 40: "arm", 62: "x86_64", 183: "aarch64", 243: "riscv64"}
"""By ELF's numbers for them."""
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def with_local_paths(words: Sequence[str], folder: Path) -> list[str]:
    """A word that names one of the folder's files with backslashes does so on every system."""

    def local(word: str) -> str:
        path = word.replace("\\", os.sep)
        return path if path != word and os.path.exists(folder / path) else word  # noqa: PTH110

    return list(map(local, words))


def own_program(name: str, folder: Path) -> Path | None:
    """The file that the name leads to from the folder. It may leave out or add ".exe"."""
    path = name.replace("\\", "/")
    spellings = [path, f"{path}.exe", path.removesuffix(".exe")]
    return next((folder / each for each in spellings if os.path.isfile(folder / each)), None)  # noqa: PTH113


def find_program(name: str, folder: Path) -> str | None:
    """Its whole path, as Windows would look in our folder and not the bot's."""
    on_path = None if "/" in name or "\\" in name else shutil.which(name)
    # Where Windows has no such Python, a stand-in of that name opens its shop.
    if name in ("python", "python3") and (on_path is None or "WindowsApps" in on_path):
        return sys.executable
    found = Path(on_path) if on_path else own_program(name, folder)
    return str(found.absolute()) if found else None


def built_for(file: Path) -> str | None:
    """Such as "Linux on x86_64" or "Windows". None if it is no executable."""
    with file.open("rb") as opened:
        head = opened.read(20)
    if head.startswith(b"\x7fELF"):
        processor = _PROCESSORS.get(int.from_bytes(head[18:], "little"), "another processor")
        return linux_on(processor)
    return "Windows" if head.startswith(b"MZ") else "macOS" if head.startswith(_MACH_O) else None


def linux_on(processor: str) -> str:
    return f"Linux on {processor}"


def why_not_started(program: Path, error: OSError) -> str:
    """What to change, where the system's own words would mislead."""
    usual = (error.strerror or "failed").lower()
    if not os.access(program, os.R_OK):
        return usual
    if system := built_for(program):
        if isinstance(error, PermissionError):
            return f"it is not executable: run `chmod +x {program.name}`"
        return f"it was built for {system}, and does not start here ({usual}): build it again"
    with program.open("rb") as opened:
        first_line = opened.readline(200)
    other_way = f"name its interpreter first, as in `sh {program.name}`"
    if sys.platform == "win32":
        return f"Windows cannot run a script by itself: {other_way}"
    if not first_line.startswith(b"#!"):
        marked = " with no byte order mark before it" * (b"#!" in first_line[:5])
        return (
            f"a script needs a #! line at its very top{marked}, such as #!/bin/sh, or {other_way}"
        )
    if first_line.endswith(b"\r\n"):
        return f"its #! line ends in CRLF: save it with LF line endings, or {other_way}"
    if isinstance(error, PermissionError):
        return f"it is not executable: run `chmod +x {program.name}`"
    return f"its #! line names a program that does not start ({usual})"
