"""Puts a Python bot's exception on one line, with what to change where its words do not say."""

import os
import sys
import traceback
from pathlib import Path, PureWindowsPath

from cardarena.compiled import COMPILED_FRAMES
from cardarena.errors import BadInput
from cardarena.sdk.bot import DEALER_BOT
from cardarena.text import one_line

_OUR_CODE = (str(Path(__file__).parents[1]), str(DEALER_BOT.parent))
_LINE_CHARACTERS = 250
_SCRIPT_GUARD = '`if __name__ == "__main__":`'
_SYSTEM_LIBRARIES = ("multiprocessing", "subprocess", "socket")
"""An OSError inside one of these is named as such, as its number alone would mislead."""


def authors_traceback(error: BaseException) -> traceback.TracebackException:
    """Without the frames that loaded and called their code."""
    told = traceback.TracebackException.from_exception(error)
    loading = (*_OUR_CODE, COMPILED_FRAMES, "<frozen", str(Path(os.__file__).with_name("ast.py")))
    while told.stack and told.stack[0].filename.startswith(loading):
        del told.stack[0]
    return told


def describe(error: BaseException, main_file: Path) -> str:
    """Such as "KeyError: 'x' (bot.py, line 3)"."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, BadInput):
        text = text.removeprefix("BadInput: ")
    advice = _advice(error, main_file)
    tail = _place(error) + (f"; {advice}" if advice else "")
    return one_line(text, max(60, _LINE_CHARACTERS - len(tail))) + tail


def about_unset_name(name: str | None, main_file: Path) -> str:
    """Empty unless running the file as a script would have set it."""
    from cardarena.sdk.bot.constants import names_set_as_script  # Late: most bots never need it.

    if name not in names_set_as_script(main_file):
        return ""
    return f"move {name} out of {_SCRIPT_GUARD}, which is not run for a bot"


def _place(error: BaseException) -> str:
    stack = authors_traceback(error).stack
    if isinstance(error, SyntaxError) or not stack:
        return ""
    home = str(Path(stack[0].filename).parent)
    frame = [frame for frame in stack if frame.filename.startswith(home)][-1]
    inside = {Path(part).stem for each in stack for part in Path(each.filename).parts[-2:]}
    named = _SYSTEM_LIBRARIES if isinstance(error, OSError) else ()
    libraries = [name for name in named if name in inside]
    within = f", in {libraries[0]}" if libraries else ""
    return f" ({Path(frame.filename).name}, line {frame.lineno}{within})"


def _advice(error: BaseException, main_file: Path) -> str:
    home = main_file.parent
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str | os.PathLike):
        return _about_missing_file(os.fspath(error.filename), home)
    if isinstance(error, SyntaxError | ValueError) and _is_unreadable_source(error):
        return "save the file as UTF-8"
    if isinstance(error, UnicodeDecodeError):
        return 'save that file as UTF-8 and open it with encoding="utf-8", on every system'
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return f"a bot has no keyboard: put that code under {_SCRIPT_GUARD}"
    if isinstance(error, SystemExit):
        return f"a bot must not exit as it loads: put that code under {_SCRIPT_GUARD}"
    if isinstance(error, NameError):
        return about_unset_name(error.name, main_file)
    if isinstance(error, ImportError | AttributeError):
        for neighbour in home.glob("*.py"):
            loaded = sys.modules.get(neighbour.stem)
            hidden = loaded and getattr(loaded, "__file__", None) != str(neighbour)
            if hidden and repr(neighbour.stem) in str(error):
                return f"rename {neighbour.name}, as Python has a module of that name"
    return ""


def _is_unreadable_source(error: Exception) -> bool:
    signs = ("null bytes", "(unicode error) 'utf-8'", "encoding declaration")
    return any(sign in str(error) for sign in signs)


def _about_missing_file(name: str, home: Path) -> str:
    if (home / name).exists():
        return f"it is beside the bot: give the folder, {home.name}, so that the bot runs in it"
    path = PureWindowsPath(name)
    if path.drive and not Path(name).is_absolute():
        return "keep that file in the bot's folder, and name it from there"
    found = home
    for part in PureWindowsPath(name.removeprefix(f"{home}{os.sep}")).parts:
        entries = os.listdir(found) if os.path.isdir(found) else []  # noqa: PTH112, PTH208
        if not (alike := [each for each in entries if each.lower() == part.lower()]):
            return ""
        found /= alike[0]
    spelt = found.relative_to(home).as_posix()
    return f"write it {spelt!r}, as letter case and / matter on this system"
