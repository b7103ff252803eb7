"""The small contract: a whole game as one class. See docs/adding-a-game.md."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from cardarena.kit.chance import Chance
from cardarena.kit.game import Card
from cardarena.kit.options import Option, OptionValue

T = TypeVar("T")


class Dice:
    """Follows from the table's secret, so a table can be replayed and no bot can foresee it."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._uses = 0

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = self._listed(items)
        order = list(range(len(pool)))
        self._chance().shuffle(order)
        return [pool[at] for at in order]

    def choice(self, items: Iterable[T]) -> T:
        """One of up to 65,536, each as likely as the next: `choice(range(1, 7))` rolls a die."""
        pool = self._listed(items)
        if not 0 < len(pool) <= 65_536:
            raise ValueError(f"luck chooses from 1 to 65,536 items, not {len(pool):,}")
        return pool[self._chance().below(len(pool))]

    def _listed(self, items: Iterable[T]) -> list[T]:
        # A set's order differs from one process to the next.
        return sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)

    def _chance(self) -> Chance:
        self._uses += 1
        return Chance(self._secret, "luck", self._uses)


class Amount(NamedTuple):
    """Among the legal actions: "bid:AMOUNT" for any whole amount from `least` to `most`."""

    action: str
    least: int
    most: int
    usual: Sequence[int] = ()
    """Amounts to list beside those two, as buttons and for bots. By default, the one halfway."""


class Rules(ABC):
    """An instance is one table. Keep all that changes in its attributes, and set them in `deal`.

    A subclass may also declare any of `Game`'s plain facts: name, title, summary, ladder_seats,
    low_score_wins, rank_by, unit, score_scale, forfeit_score, max_actions and newest_rules.
    And it may add `imagine(view)`, `scene(seat)`, `audit()` or `disguise(seat)`.
    """

    actions: ClassVar[Sequence[str]]
    """Every action's name. Replays store their positions, so add new ones at the end."""
    seats: Any = 2
    """A number or a range of them. At a table, how many it has."""
    declared_options: ClassVar[Sequence[Option]] = ()
    faces: ClassVar[Sequence[str | Card] | None] = None
    """What in a view is drawn as a card. By default, the usual deck: "AS", "10H" and so on."""
    face_up: ClassVar[Sequence[str]] = ()
    """Attributes whose dealt cards are no secret, so that `check-game` lets all seats see them."""
    bots: ClassVar[Mapping[str, Callable[[Any], str]]] = {}
    """House bots by name, each a function of a Turn."""

    seat = 0
    """Who acts next."""
    round = 0
    """May count the deals of a longer table. A search looks only to the end of this one."""
    luck: Dice
    options: Mapping[str, OptionValue]
    rules_version: int

    @abstractmethod
    def deal(self) -> None:
        """Set the table up, with `self.luck` for all that is left to chance."""

    @abstractmethod
    def legal(self) -> Iterable[str | Amount]:
        """What `self.seat` may do. The table is over when there is nothing."""

    @abstractmethod
    def apply(self, action: str) -> None:
        """Carry out a legal action, such as "fold" or "bid:7", and move `self.seat` on."""

    @abstractmethod
    def view(self, seat: int) -> Any:
        """All that `seat` may know, as a dict or a dataclass."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """For each seat. Asked at the table's end, and after a round if there are several."""

    def is_secret(self, action: str) -> bool:
        """Asked before `apply`: whether the other seats learn only that a move was made."""
        return False

    def tell(self, sentence: str) -> None:
        """Add to the log that all seats see. "{0}" stands for seat 0's name, and so on."""
        vars(self).setdefault("_told", []).append(sentence)

    def copy(self) -> Self:
        """An independent table. Override it only for speed."""
        return deepcopy(self)
