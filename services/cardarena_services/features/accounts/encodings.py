"""The ways to read a roster that is not Unicode, for a person to choose from by its names."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from cardarena.text import one_line

_USUAL = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1258": "Vietnamese",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
}
"""What spreadsheets save plain CSV in, in one country or another."""


class Reading(NamedTuple):
    encoding: str
    region: str
    names: str


def is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("ascii", "utf-8", "utf-16", "utf-32"))


def doubtful_names(text: str) -> str:
    """A few cells that depend on the encoding: the last, as the first may be headings."""
    cells = [cell for cell in re.split(r'[,;\t"\r\n]', text) if not cell.isascii()]
    return ", ".join(one_line(cell, 40) for cell in list(dict.fromkeys(cells))[-3:])


def readings_of(data: bytes) -> list[Reading]:
    """One for each usual encoding that fits."""
    found = []
    for encoding, region in _USUAL.items():
        with suppress(UnicodeError):
            found.append(Reading(encoding, region, doubtful_names(data.decode(encoding))))
    return found
