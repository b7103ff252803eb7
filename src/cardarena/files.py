"""Reads users' text files as they are really saved, and writes files whole or not at all."""

import os
import stat
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from cardarena.errors import BadInput, CardarenaError
from cardarena.text import printable

MAX_TOML_BYTES = 64 * 1024


class NotWritten(CardarenaError, OSError):
    """A file is as it was before. `errno` says why."""


@contextmanager
def writing(
    path: Path, *, private: bool = False, replace: bool = True, durable: bool = True
) -> Iterator[IO[bytes]]:
    """What is written takes the path only once it is whole, whatever fails on the way.

    Only its owner can read a `private` file. Without `replace`, a file that is there stays, and
    the error is EEXIST. `durable` waits for the disk, so that a power cut cannot empty it.
    """
    # Hidden, so that what a killed process leaves is taken for no replay and no part of a bot.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:40]}.{os.urandom(4).hex()}.partial"
    try:
        if replace and path.exists() and not path.is_file():
            with path.open("wb") as out:  # A pipe or a device, which must not be replaced.
                yield out
            return
        mode = 0o600 if private else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as out:
            yield out
            out.flush()
            if durable:
                os.fsync(out.fileno())
        if not replace:
            target.touch(exist_ok=False)  # Of several writers, one gets the name.
        elif not private:
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        failure = NotWritten(f"cannot write {path}: {(error.strerror or str(error)).lower()}")
        failure.errno = error.errno
        raise failure from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, **how: bool) -> None:
    """In UTF-8, by `writing`."""
    with writing(path, **how) as out:
        out.write(text.encode())


def encoding_of(data: bytes) -> str:
    """Sure for Unicode, and a guess for anything else."""
    import chardet  # Late: most commands read no file.

    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise BadInput("this is not text: save it as UTF-8")
    return encoding


def decode_text(data: bytes, encoding: str = "") -> str:
    """Lines end in "\\n"."""
    try:
        text = data.decode(encoding or encoding_of(data)).removeprefix("\ufeff")
    except UnicodeError:
        raise BadInput("this text is cut short, or mixes encodings: save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise BadInput(f"cannot read {printable(str(path))}: {cause.lower()}") from None
    if len(data) > limit_bytes:
        raise BadInput(f"{path} is over the limit of {limit_bytes // 1024:,} KB")
    try:
        return decode_text(data)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read_toml(path: Path, shown_as: str | None = None) -> dict[str, Any]:
    """Keys come back in lower case, with underscores for dashes, unless they name a table."""
    # Text pasted from a web page has no-break spaces.
    text = read_text(path, MAX_TOML_BYTES).replace("\xa0", " ")
    try:
        return _tidy_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{shown_as or path} is not valid TOML: {error}") from None


def _tidy_keys(table: dict[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        name = key.lower() if nested else key.lower().replace("-", "_")
        if name in tidy:
            raise ValueError(f"{key!r} is set twice")
        tidy[name] = _tidy_keys(value) if nested else value
    return tidy
