"""What an arena's runtime can and cannot run, as far as a bot's files tell."""

import platform
import re
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from cardarena.sdk.bot.programs import built_for, linux_on, own_program
from cardarena.v1.runtime_pb2 import Runtime

_PYTHON = ("python", "python3")
_TOO_LARGE = ("torch", "tensorflow", "keras", "jax")
BUILD_ADVICE = "give bot.toml a `build`, and `cardarena submit` compiles it for the arena"


def why_not_hosted(name: str, code: Path, runtime: Runtime, *, has_build: bool) -> str:
    """Empty if the first word of a command is a program of the arena's, or one that it can run."""
    if name in runtime.programs:
        return ""
    own = own_program(name, code)
    if own is None or not own.resolve().is_relative_to(code):
        if has_build and re.search(r"[/\\]", name):
            return "an arena runs no compiler, so send the bot with `cardarena submit` to build it"
        offered = [*_PYTHON, *sorted(runtime.programs.keys() - _PYTHON, reverse=True)]
        return f"this arena runs {', '.join(offered)} and executables in the upload"
    wanted, found = linux_on(runtime.processor), built_for(own)
    if runtime.system != "Linux" or found == wanted:
        return ""
    if found is None:
        return "it is not a Linux executable; for a script, name its interpreter first"
    return f"it was built for {found}, and this arena is {wanted}; {BUILD_ADVICE}"


def this_machine() -> Runtime:
    """With Python as its only program, and no packages."""
    python = dict.fromkeys(_PYTHON, platform.python_version())
    system = platform.system().replace("Darwin", "macOS")
    return Runtime(system=system, processor=platform.machine(), programs=python)


def installed(only: Collection[str] | None = None) -> Runtime:
    """The packages here, or those of them that are named, with their modules."""
    found = Runtime()
    for module, packages in sorted(metadata.packages_distributions().items()):
        kept = [each for each in packages if each and (only is None or _key(each) in only)]
        if kept and module.isidentifier():
            found.modules.append(module)
            found.packages.update({each: metadata.version(each) for each in kept})
    return found


def our_dependencies() -> set[str]:
    """The packages that come with cardarena itself, and so are on every arena."""
    found, unread = set(), ["cardarena"]
    while unread:
        found.add(package := unread.pop())
        with suppress(metadata.PackageNotFoundError):
            needed = (each for each in metadata.requires(package) or () if "extra ==" not in each)
            unread += {_key(re.split(r"[^\w.-]", each)[0]) for each in needed} - found
    return found


def lacking(imported: Iterable[str], runtime: Runtime) -> list[str]:
    known = {*sys.stdlib_module_names, *runtime.modules, "cardarena", "__main__"}
    return sorted(set(imported) - known)


def how_to_bring(modules: Collection[str], runtime: Runtime) -> list[str]:
    """Lines for an author whose bot imports what the arena lacks."""
    known = metadata.packages_distributions()
    small = [name for name in modules if name not in _TOO_LARGE]
    packages = " ".join(sorted({known.get(name, [name])[0] for name in small}))
    lines = []
    if large := [name for name in modules if name in _TOO_LARGE]:
        lines.append(
            f"An upload has no room for {' or '.join(large)}: export the network to ONNX, and run "
            "it with onnxruntime. See 'Packages and networks' in docs/writing-a-bot.md."
        )
    if packages:
        python = ".".join(runtime.programs["python"].split(".")[:2])
        platforms = (f"--platform manylinux{age}_{runtime.processor}" for age in ("_2_28", "2014"))
        lines += [
            "To bring a package, install the arena's build of it in the bot's folder, and submit "
            "the folder:",
            f"  pip install --target FOLDER --no-deps --only-binary :all: --python-version {python}"
            f" {' '.join(platforms)} {packages}",
            f"Or ask the operator to run `pip install {packages}` beside cardarena, or with "
            "compose to add that to BOT_PACKAGES in .env.",
        ]
    return lines


def _key(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()
