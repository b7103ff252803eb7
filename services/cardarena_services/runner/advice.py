"""Says what to change, where a bot that runs on its author's machine fails on this one."""

import re

from cardarena.sdk.bot.hosting import BUILD_ADVICE
from cardarena_services.runtime.settings import Settings

_NO_PROCESSES = "a hosted bot cannot start processes, and its clock counts every thread's time"
_OLDEST_CLASS_VERSION = 44


def rule_behind(error: str, settings: Settings, *, confined: bool) -> str:
    """For a Python exception, as `tracebacks.describe` gives it. The first sign counts."""
    memory = f"{settings.bot_memory_mb} MB of memory"
    of_the_sandbox = {
        "in multiprocessing)": _NO_PROCESSES,
        "in subprocess)": _NO_PROCESSES,
        "in socket)|urlopen error|name resolution": "a hosted bot has no network",
        "MemoryError": f"a hosted bot may use {memory}",
        "start new thread": f"a hosted bot has {settings.bot_threads} threads and {memory}",
        "File too large": f"its scratch folder holds {settings.bot_scratch_mb} MB",
        "/house/": "the house bots are withheld here",
        "[Errno 13]": "a hosted bot reads its own files, and writes only in $TMPDIR",
        "[Errno 1]": "a hosted bot has no network, and cannot start or signal a process",
    }
    of_any_host = {
        "FileNotFoundError": "it has only what was uploaded: for data files, submit the folder",
        "No module named": "it has only its upload and what `cardarena runtime` lists: "
        "`cardarena check` says how to bring a package",
    }
    rules = of_the_sandbox | of_any_host if confined else of_any_host
    met = (rule for signs, rule in rules.items() if any(sign in error for sign in signs.split("|")))
    has_advice = "); " in error
    return "" if has_advice else next(met, "")


def why_not_loaded(log: str) -> str:
    """For a program that ended before its first answer, from what the system's loader printed."""
    missing = r"error while loading shared libraries: ([\w.+-]+)"
    if found := re.search(rf"{missing}|version .([A-Z]+_[\d.]+). not found", log):
        lacking = found[1] or found[2]
        return f"it needs {lacking}, which this arena lacks: link it statically, or {BUILD_ADVICE}"
    if log.startswith("cannot run "):
        return f"it needs a loader that this arena lacks: link it statically, or {BUILD_ADVICE}"
    if found := re.search(r"class file versions up to (\d{2,3})\b", log):
        java = int(found[1]) - _OLDEST_CLASS_VERSION
        return f"it was compiled for a later Java than this arena's: give javac --release {java}"
    return ""
