"""What a hosted bot is given: programs to run, paths to read, and an environment."""

import mimetypes
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import cardarena
from cardarena import house
from cardarena.compiled import BUILDS, compiling_allowed
from cardarena.games import code_of, game_names, game_type, source_of
from cardarena.kit.sources import VARIABLE as GAMES_VARIABLE
from cardarena.kit.sources import sources
from cardarena.sdk.bot.hosting import installed, this_machine, why_not_hosted
from cardarena.sdk.bot.programs import own_program
from cardarena.sdk.process.child import STACK_VARIABLE, TRACEBACK_VARIABLE
from cardarena.sdk.process.starting import cannot_run
from cardarena.v1 import runtime_pb2
from cardarena_services.runner.forks import SandboxFailure
from cardarena_services.runner.process import STACK_MB
from cardarena_services.runtime.settings import MB, RUNNER_LIMITS, Settings

_LIBRARY = Path(cardarena.__file__).resolve().parent
_SERVICES = Path(__file__).resolve().parent.parent
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/nodejs", "/usr/share/zoneinfo", "/etc/ssl/openssl.cnf"),
    *("/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
    *("/etc/os-release", *map(str, mimetypes.knownfiles)),
)
# Not resolved here: only the launcher can say what "self" is.
_OWN_PROCESS = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")
_PYTHON_STACK_BYTES = 2 * MB
_IN_SHARED_HOUSE = ("climbing.*", "bots__mypyc.*")


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.programs = {"python": sys.executable, "python3": sys.executable}
        self.broken: dict[str, str] = {}
        """Why each program that the operator offers but that cannot be used does not start."""
        for wanted in _listed(settings.bot_programs):
            if found := shutil.which(wanted):
                self.programs[Path(wanted).name] = os.path.realpath(found)
            else:
                self.broken[Path(wanted).name] = "it is not installed"
        self._described = this_machine()
        for name in self.programs.keys() - self._described.programs:
            self._described.programs[name] = _version_of(self.programs[name])
        self._paths: dict[tuple[str, bool], dict[str, list[str]]] = {}

    def __getstate__(self) -> dict[str, object]:
        """A referee finds the paths afresh, as there may be a newer build by then."""
        return vars(self) | {"_paths": {}}

    @cached_property
    def in_full(self) -> runtime_pb2.Runtime:
        """As authors are told of it. Listing the packages takes a moment."""
        described = installed()
        described.MergeFrom(self._described)
        described.limits.update(self._settings.model_dump(include=RUNNER_LIMITS))
        for name in self.broken:
            described.programs.pop(name, None)
        return described

    def paths(
        self, code: Path, scratch: Path, game: str, *, withhold: bool
    ) -> dict[str, list[str]]:
        """By the access that the launcher should grant."""
        if (game, withhold) not in self._paths:
            self._paths[game, withhold] = self._find_paths(game, withhold)
        shared = self._paths[game, withhold]
        return {
            "list": shared["list"],
            "read": [*shared["read"], *_OWN_PROCESS, str(code)],
            "write": [str(scratch), os.devnull],
        }

    def environment(self, scratch: Path, game: str) -> dict[str, str]:
        variables = self.shared_environment() | {"HOME": str(scratch), "TMPDIR": str(scratch)}
        if (source := source_of(game)) in sources():
            variables[GAMES_VARIABLE] = source
        return variables

    def shared_environment(self) -> dict[str, str]:
        """All that Python reads as it starts is here, as the bots' parent starts with it."""
        variables = {
            "USER": "bot",
            "LANG": "C.UTF-8",
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            # A pool of threads costs memory, and gains nothing on a clock that counts CPU time.
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            TRACEBACK_VARIABLE: "1",
            STACK_VARIABLE: str(_PYTHON_STACK_BYTES),
        }
        if site.ENABLE_USER_SITE:
            variables["PYTHONUSERBASE"] = site.getuserbase()
        if not compiling_allowed():
            variables["CARDARENA_COMPILE"] = "0"
        return variables

    def command(
        self, words: Sequence[str], code: Path, scratch: Path, *, has_build: bool
    ) -> list[str]:
        """With its program's full path. Raises BotFault if no such program is offered here."""
        name, *arguments = words
        if name in self.broken:
            raise SandboxFailure(f"{name} does not start here: {self.broken[name]}")
        if name == sys.executable:
            return list(words)
        if name in self.programs:
            return [self.programs[name], *self._flags(name, scratch), *arguments]
        if why := why_not_hosted(name, code, self._described, has_build=has_build):
            raise cannot_run(name, why)
        return [str(own_program(name, code)), *arguments]

    def reserved_mb(self, name: str) -> int:
        """Writable address space that a program sets aside, and is not charged until it is used."""
        if name == "node":
            # From version 24, the whole range for compiled code is mapped as writable.
            major = self._described.programs[name].partition(".")[0]
            return 512 * (int(major or 0) >= 24)
        has_small_stacks = name in (sys.executable, "java")
        return 0 if has_small_stacks else self._settings.bot_threads * STACK_MB

    def _flags(self, program: str, scratch: Path) -> list[str]:
        """These would size their heaps by the whole machine's memory."""
        memory_mb = self._settings.bot_memory_mb
        if program == "node":
            return [f"--max-old-space-size={memory_mb * 5 // 8}", "--v8-pool-size=1"]
        if program == "java":
            lean = ["-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=1"]
            return [f"-Xmx{memory_mb // 2}m", "-Xms16m", *lean, f"-Djava.io.tmpdir={scratch}"]
        return []

    def _find_paths(self, game: str, withhold: bool) -> dict[str, list[str]]:
        settings = self._settings
        builds = list(BUILDS.glob("*"))
        wanted: list[str | Path] = [*_SYSTEM, *_python_paths(), _LIBRARY, *builds]
        wanted += [*code_of(game), *_listed(settings.bot_read_paths)]
        for program in self.programs.values():
            wanted += _installation_of(Path(program).resolve())
        hidden: list[str | Path] = [_SERVICES, *_listed(settings.bot_hidden_paths)]
        if (_SERVICES.parent.parent / "pyproject.toml").exists():
            hidden.append(_SERVICES.parent.parent)
        if withhold:
            hidden += _house_code(builds)
        paths: dict[str, list[str]] = {"list": [], "read": []}
        if str(_LIBRARY.parent) in sys.path:
            paths["list"].append(str(_LIBRARY.parent))
        for root in _real(wanted):
            for access, path in _all_but(root, _real(hidden)):
                paths[access].append(str(path))
        return paths


def _version_of(program: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        told = subprocess.run([program, "--version"], capture_output=True, timeout=30).stdout
        if found := re.search(rb"\d+(\.\d+)*", told):
            return found[0].decode()
    return ""


def _house_code(builds: Sequence[Path]) -> Iterator[str | Path]:
    """What holds the house bots' source, bytecode, weights and compiled library."""
    # The rest of `cardarena.house` is tools, such as Search. A checkout has compiled builds apart.
    shared = [Path(house.__path__[0]), *(build / "cardarena" / "house" for build in builds)]
    yield from (file for each in shared for name in _IN_SHARED_HOUSE for file in each.rglob(name))
    yield from (folder for build in builds for folder in build.glob("cardarena/games/*/house"))
    for kind in map(game_type, game_names()):
        if kind.parts.house:
            spec = find_spec(kind.parts.house, kind.parts.package)
            assert spec
            yield from spec.submodule_search_locations or filter(None, (spec.origin, spec.cached))


def _listed(setting: str) -> list[str]:
    return [each.strip() for each in setting.split(os.pathsep) if each.strip()]


def _real(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths}


def _python_paths() -> list[str]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [*folders, *site.getsitepackages(), *user, f"{sys.prefix}/pyvenv.cfg"]


def _installation_of(program: Path) -> list[Path]:
    """HOME/bin/PROGRAM needs HOME/lib. A JRE needs HOME/conf too, and conda's Node HOME/ssl."""
    if program.parent.name != "bin":
        return [program]
    home = program.parent.parent
    needed = [program, home / "lib", home / "ssl" / "openssl.cnf"]
    if program.name == "java":
        # Debian links a JRE's own settings into /etc.
        needed += [home / "conf", (home / "lib" / "jvm.cfg").resolve().parent]
    return needed


def _all_but(root: Path, hidden: set[Path]) -> Iterator[tuple[str, Path]]:
    """Landlock only grants, so a folder that holds a hidden one is granted piece by piece."""
    if root in hidden:
        return
    if not any(path.is_relative_to(root) for path in hidden):
        yield "read", root
    elif root.is_dir():
        yield "list", root
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _all_but(child, hidden)
