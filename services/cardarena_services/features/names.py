"""What an owner, a bot or a ladder may be called."""

import re

from cardarena.errors import BadInput
from cardarena.text import one_line

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,31}")


def checked_name(what: str, name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"{one_line(name, 40)!r} cannot be {what}: use 1 to 32 letters, digits, dots, "
            "dashes and underscores, beginning with a letter or digit"
        )
    return name


def name_key(name: str) -> str:
    """What to look a name up by. Text that could not be a name finds nothing."""
    return one_line(name, 64).lower()
