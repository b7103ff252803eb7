"""What a tuning has played so far, kept so that the same command goes on from there."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from cardarena.errors import CardarenaError
from cardarena.files import write_text

Results = list[float | None]
"""A bot's at each deal of a leg, or None where the table was not finished."""

_FOLDER = Path(".cardarena", "tune")
"""Hidden, so that it is no part of a bot whose folder it lies in."""
_GROWTH = 1.01
"""A long journal is saved again once it has grown by this much, so that saving stays cheap."""


class Journal:
    """A line for the seed, then one for each leg. They follow from `command` and `code`.

    It is saved whole, so when a command runs twice at once, the file is one run's and never a mix.
    """

    def __init__(self, command: object, code: object, seed: int) -> None:
        self._file = _FOLDER / f"{_digest(command)}-{_digest(code)}.jsonl"
        self.outdated = set(_FOLDER.glob(f"{_digest(command)}-*")) - {self._file}
        """The same command's, with other code. They are kept, as an edit may be undone."""
        lines = []
        # The legs before a damaged line still count.
        with suppress(OSError, ValueError), self._file.open("rb") as file:
            for line in file:
                lines.append(json.loads(line))
        self.seed: int = lines[0] if lines else seed
        self.legs: list[Results] = lines[1:]
        self._saved = len(self.legs)

    def add(self, results: Results) -> None:
        self.legs.append(results)
        if len(self.legs) <= self._saved * _GROWTH:
            return
        try:
            _FOLDER.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CardarenaError(f"cannot keep progress in {_FOLDER}: {error.strerror}") from None
        write_text(self._file, "".join(f"{json.dumps(line)}\n" for line in (self.seed, *self.legs)))
        self._saved = len(self.legs)

    def discard(self) -> None:
        """With the outdated ones, if anything has been played in their place."""
        for file in (self._file, *self.outdated) if self.legs else ():
            file.unlink(missing_ok=True)
        with suppress(OSError):  # They hold something else.
            _FOLDER.rmdir()
            _FOLDER.parent.rmdir()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
