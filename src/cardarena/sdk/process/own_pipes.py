"""The child's end of the pipes to a bot's process or a job."""

import os
import sys
from typing import Any


def take_pipes(terminal: str = os.devnull) -> tuple[Any, Any]:
    """Move them off descriptors 0 and 1, so that nothing a game or bot prints can reach them.

    `terminal`, an inherited descriptor or a file, becomes standard input.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(int(terminal) if terminal.isdecimal() else os.open(terminal, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # Afresh, as Windows has another kind of stream for a console than for a pipe.
    text: dict[str, Any] = {"encoding": sys.stderr.encoding, "closefd": False}
    sys.stdin = os.fdopen(0, errors="replace", **text)
    sys.stdout = os.fdopen(1, "w", buffering=1, errors="backslashreplace", **text)
    return incoming, outgoing
