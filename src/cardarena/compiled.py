"""Whether the rules run compiled, and how a checkout finds its compiled build.

A wheel carries its compiled modules beside their source. A checkout keeps them under
build/compiled/, in a folder named by a hash of the source, so that an edit leaves
no folder to find. Builds load this file by path: it imports only the standard library.
"""

from __future__ import annotations

import os
import re
import sys
from hashlib import blake2b
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

MARK = b"# Compiled with mypyc."
"""The first line of each module that is to be compiled."""
SOURCE = Path(__file__).parent.parent
COMPILED_FRAMES = str(Path("src", "cardarena"))
"""How a traceback's file names begin in compiled code."""
BUILDS = SOURCE.parent / "build" / "compiled"


def is_compiled() -> bool:
    return not str(import_module("cardarena.kit.state").__file__).endswith(".py")


def rules_build() -> str:
    return "compiled" if is_compiled() else "plain Python"


def builds_stamp() -> int:
    """Changes when a checkout gains a build, which only a new process can use."""
    return BUILDS.stat().st_mtime_ns if BUILDS.is_dir() else 0


def compiling_allowed() -> bool:
    return os.environ.get("CARDARENA_COMPILE") != "0"


def marked_sources(source: Path) -> list[str]:
    """The modules to compile, as paths from `source`, the folder that holds the package."""
    marked = []
    for folder, subfolders, names in os.walk(source / "cardarena"):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for name in names:
            if name.endswith(".py") and name[:-3].isidentifier():
                # At every start, and pathlib would take three times as long.
                file = os.open(f"{folder}/{name}", os.O_RDONLY)
                start = os.read(file, len(MARK))
                os.close(file)
                if start == MARK:
                    marked.append(f"{folder[len(str(source)) + 1 :]}/{name}")
    return sorted(marked)


def source_hash(source: Path) -> str:
    """Covers the marked modules and those they import from, whose constants mypyc copies in."""
    texts = {name: (source / name).read_bytes() for name in marked_sources(source)}
    for module in set(re.findall(rb"from (cardarena[\w.]+) import", b"".join(texts.values()))):
        name = module.decode().replace(".", "/") + ".py"
        if name not in texts and (source / name).exists():
            texts[name] = (source / name).read_bytes()
    digest = blake2b(EXTENSION_SUFFIXES[0].encode(), digest_size=8)
    for name, text in sorted(texts.items()):
        digest.update(b"%s\0%s\0" % (name.encode(), text))
    return digest.hexdigest()


def use_checkout_build() -> None:
    """Import marked modules from the build of exactly this source, if there is one."""
    try:
        if compiling_allowed() and BUILDS.is_dir():
            build = BUILDS / source_hash(SOURCE)
            if build.is_dir():
                sys.meta_path.insert(0, _BuildFinder(build))
    except OSError:
        # A sandboxed bot may read the library but not the rest of the checkout.
        return


class _BuildFinder:
    def __init__(self, build: Path) -> None:
        self._files = {
            ".".join(Path(folder, name.partition(".")[0]).relative_to(build).parts): (
                f"{folder}/{name}"
            )
            for folder, _, names in os.walk(build)
            for name in names
        }

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        file = self._files.get(name)
        return spec_from_file_location(name, file) if file else None
