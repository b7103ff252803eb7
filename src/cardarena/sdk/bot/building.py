"""Runs a bot's `build`: for this machine, or for an arena's."""

import codecs
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from glob import glob
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from cardarena.errors import BadInput
from cardarena.sdk.bot import programs
from cardarena.sdk.bot.manifest import Words, split_command
from cardarena.sdk.bot.outputs import executable_in, is_built, program_of, recording
from cardarena.sdk.bot.programs import find_program, linux_on, own_program
from cardarena.text import one_line

_HEADERS = Path(__file__).parent / "include"
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE)
_COMPILERS = {"c++": "CXX", "g++": "CXX", "clang++": "CXX", "cc": "CC", "gcc": "CC", "clang": "CC"}
"""With the variable that usually names another in its place."""
_ZIG = {"CXX": "c++", "CC": "cc"}
_ZIG_ADVICE = "`pip install ziglang` gives a C and C++ compiler for every system (400 MB)"
_INSTALLING = {
    "javac": "install a JDK, version 17 or later",
    "cargo": "install Rust, from https://rustup.rs",
    **dict.fromkeys(_COMPILERS, _ZIG_ADVICE),
}


def build_here(folder: Path, build: Words, label: str) -> None:
    """Unless the folder is as the last build on this kind of machine left it."""
    if is_built(folder):
        return
    _say(f"Building {label}")
    # Cargo's settings may send its work elsewhere. Only a command that looks there wants that.
    elsewhere = re.match(r"(?!(\./)?target/).*/(release|debug)/", program_of(folder))
    variables = {} if elsewhere else {"CARGO_TARGET_DIR": str(folder.absolute() / "target")}
    with recording(folder), _executable_made_anew(folder, label):
        for step in _steps(build, folder):
            name, *arguments = step
            if variable := _COMPILERS.get(name):
                named = _named_by(variable)
                lacking = not named and not shutil.which(name) and _has_zig()
                step = [*(_zig(variable) if lacking else named or [name]), *arguments]
            _run(step, folder, label, variables)


@contextmanager
def _executable_made_anew(folder: Path, label: str) -> Iterator[None]:
    """Sets the old one aside, so that a build which writes elsewhere cannot leave it to play."""
    if (file := executable_in(folder)) is None:
        yield
        return
    try:
        old = file.replace(file.with_name(f".{file.name}.old"))
    except OSError as error:
        raise BadInput(f"building {label} cannot replace {file}: {error.strerror}") from None
    try:
        yield
        if not own_program(program_of(folder), folder):
            raise BadInput(
                f"building {label} did not make {program_of(folder)}, which its command runs: "
                "see where the build puts the executable"
            )
    finally:
        with suppress(OSError):
            if own_program(program_of(folder), folder):
                old.unlink()
            else:
                old.replace(file)


def build_for_arena(copy: Path, build: Words, processor: str, label: str) -> None:
    """In a copy of the bot's sources, which is left with what the arena is to run."""
    _say(f"Building {label} for the arena")
    target = f"{processor}-linux-musl"
    variables = {"CARDARENA_TARGET": target, "CARGO_TARGET_DIR": str(copy / "target")}
    rust, program = "", program_of(copy)
    for step in _steps(build, copy):
        name, *arguments = step
        if variable := _COMPILERS.get(name):
            step = [*_static_compiler(variable, name, processor), *arguments]
        elif name in ("make", "cmake"):
            for variable, usual in _ZIG.items():
                variables[variable] = shlex.join(_static_compiler(variable, usual, processor))
        elif name in ("cargo", "rustc") and shutil.which(name):
            rust, flags = _rust_target(processor, copy)
            if name == "rustc":
                step += ["--target", rust, *flags]
            variables["CARGO_BUILD_TARGET"] = rust
            variables["RUSTFLAGS"] = " ".join([os.environ.get("RUSTFLAGS", ""), *flags])
        _run(step, copy, label, variables)
    if rust and (made := own_program(program, copy) or _cargos_own(program, copy, rust)):
        kept, executable = copy / program, made.read_bytes()
        shutil.rmtree(copy / "target", ignore_errors=True)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(executable)


def is_arenas_kind(processor: str) -> bool:
    """Whether this machine runs what an arena with that processor does."""
    return (platform.system(), platform.machine()) == ("Linux", processor)


def _cargos_own(program: str, folder: Path, target: str) -> Path | None:
    """Given a target, Cargo keeps its work one folder deeper."""
    return own_program(program.replace("target/", f"target/{target}/"), folder)


def _static_compiler(variable: str, name: str, processor: str) -> list[str]:
    named = _named_by(variable)
    if named and _builds_for(named, processor):
        return [*named, "-static", "-s"]
    why = f"{variable} names a compiler for another system"
    if _has_zig():
        if named:
            _say(f"{why}, so Zig builds for the arena.")
        return [*_zig(variable), "-target", f"{processor}-linux-musl", "-s"]
    if named or not is_arenas_kind(processor):
        needed = f"the arena needs a build for {linux_on(processor)}"
        raise BadInput(f"{needed}{f', and {why}' if named else ''}: {_ZIG_ADVICE}")
    return [name, "-static", "-s"]


def _builds_for(compiler: list[str], processor: str) -> bool:
    """One that does not say is trusted."""
    target = ""
    with suppress(OSError):
        asked = subprocess.run([*compiler, "-dumpmachine"], input=b"", capture_output=True)
        target = "" if asked.returncode else os.fsdecode(asked.stdout).strip()
    return not target or (target.startswith(processor) and "linux" in target)


def _rust_target(processor: str, folder: Path) -> tuple[str, list[str]]:
    """With the flags that give a static executable, and need no linker but Rust's own."""
    musl = f"{processor}-unknown-linux-musl"
    ask = ["rustc", "--print", "target-libdir", "--target", musl]
    libraries = subprocess.run(ask, cwd=folder, capture_output=True).stdout.strip()
    if libraries and Path(os.fsdecode(libraries)).is_dir():
        return musl, ["-Clinker=rust-lld", "-Cstrip=symbols"]
    if not is_arenas_kind(processor):
        advice = f"run `rustup target add {musl}`"
        raise BadInput(f"the arena needs a build for {linux_on(processor)}: {advice}")
    return f"{processor}-unknown-linux-gnu", ["-Ctarget-feature=+crt-static", "-Cstrip=symbols"]


def _has_zig() -> bool:
    return find_spec("ziglang") is not None


def _zig(variable: str) -> list[str]:
    if variable == "CXX":
        _say("Zig's first build for a system takes a few minutes, and later ones seconds.")
    return [sys.executable, "-m", "ziglang", _ZIG[variable]]


def _named_by(variable: str) -> list[str]:
    named = os.environ.get(variable, "").strip()
    if shutil.which(named):  # A path, perhaps with spaces.
        return [named]
    return list(split_command(named, variable)) if named else []


def _steps(build: Words, folder: Path) -> Iterator[list[str]]:
    """There is no shell, so `&&` and `*` are seen to here."""
    for is_join, words in groupby(build, "&&".__eq__):
        if not is_join:
            local = programs.with_local_paths(list(words), folder)
            yield [each for word in local for each in _matches(word, folder)]


def _matches(word: str, folder: Path) -> list[str]:
    found = glob(word.replace("\\", "/"), root_dir=folder, recursive=True) if "*" in word else []  # noqa: PTH207
    return sorted(found) or [word]


def _run(step: list[str], folder: Path, label: str, variables: Mapping[str, str]) -> None:
    """What the compiler says goes straight to our standard error."""
    name, *arguments = step
    program = find_program(name, folder)
    if program is None:
        advice = _INSTALLING.get(name, "install it, or add its folder to PATH")
        raise BadInput(f"building {label} needs {name}, which was not found: {advice}")
    headers = os.pathsep.join(filter(None, [os.environ.get("CPLUS_INCLUDE_PATH"), str(_HEADERS)]))
    try:
        status = subprocess.call(
            [program, *arguments],
            cwd=folder,
            env={**os.environ, "CPLUS_INCLUDE_PATH": headers, **variables},
            stdin=subprocess.DEVNULL,
            stdout=2,
        )
    except OSError as error:
        why = programs.why_not_started(Path(program), error)
        raise BadInput(f"building {label} failed: cannot run {name}: {why}") from None
    if status:
        why = _marked_java(arguments, folder) or f"`{' '.join(step)}` exited with status {status}"
        raise BadInput(f"building {label} failed: {why}")


def _marked_java(arguments: list[str], folder: Path) -> str:
    """Some of Windows's editors write a mark that javac calls only an illegal character."""
    for name in arguments:
        with suppress(OSError):
            if name.endswith(".java") and (folder / name).read_bytes().startswith(_MARKS):
                return f"save {name} as UTF-8 with no byte order mark (BOM)"
    return ""


def _say(news: str) -> None:
    print(one_line(news), file=sys.stderr, flush=True)
