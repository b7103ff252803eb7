"""Reads users' text files as editors and spreadsheets really save them."""

import tomllib
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput
from cardarena.text import printable

MAX_TOML_BYTES = 64 * 1024


def encoding_of(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a BOM, or Windows-1252."""
    from charset_normalizer import from_bytes  # Late: most commands read no file.

    # Offered every encoding it misjudges short files, and by default it takes lists for noise.
    usual = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    if (match := from_bytes(data, cp_isolation=usual, threshold=0.5).best()) is None:
        raise BadInput("this is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return match.encoding


def decode_text(data: bytes, encoding: str = "") -> str:
    """Lines end in "\\n"."""
    text = data.decode(encoding or encoding_of(data)).removeprefix("\ufeff")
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
