# Compiled with mypyc.
"""What a table's log is made of."""

from typing import Final

from mypy_extensions import mypyc_attr

NOBODY: Final = -1
"""In place of a seat."""

EVERYONE: Final = -1
"""As a mask of seats, in which seat n is bit n."""

ALONE: Final = [[card] for card in range(64)]
"""By card: a list of it alone, to log. Logs never change their lists, so they can share them."""


@mypyc_attr(acyclic=True, serializable=True)
class Happening:
    """A line of a table's log. All seats learn of it; those in `seen_by` see its cards."""

    def __init__(
        self,
        kind: str,
        seat: int = NOBODY,
        cards: list[int] | None = None,
        target: int = NOBODY,
        amount: int = 0,
        detail: str = "",
        seen_by: int = EVERYONE,
    ) -> None:
        self.kind = kind
        self.seat = seat
        self.cards = cards
        self.target = target
        self.amount = amount
        self.detail = detail
        self.seen_by = seen_by

    def with_cards(self, cards: list[int]) -> "Happening":
        kind, seat = self.kind, self.seat
        return Happening(kind, seat, cards, self.target, self.amount, self.detail, self.seen_by)
