"""A game: its static facts, one choice of seats and options, and how its tables are shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from cardarena.errors import BadInput
from cardarena.kit import amounts
from cardarena.kit.chance import Chance, secret_from
from cardarena.kit.log import NOBODY, Happening
from cardarena.kit.options import Option, option_text, read_options
from cardarena.kit.parts import NO_PARTS, Parts
from cardarena.kit.reckoning import Reckoning, Statistic
from cardarena.kit.shown import HIDDEN as HIDDEN
from cardarena.kit.shown import Card as Card
from cardarena.kit.shown import InPlay
from cardarena.kit.views import PlainView, read_view

if TYPE_CHECKING:
    from cardarena.v1.event_pb2 import Event
    from cardarena.v1.scene_pb2 import Scene


StateT = TypeVar("StateT", bound=InPlay)
ViewT = TypeVar("ViewT")

RankBy = Literal["place", "score"]

Journey = tuple[tuple[str, int], tuple[str, int]]
"""From and to, each a zone and an index; -1 is the top. The same place twice points at a card."""


class Game(ABC, Generic[StateT, ViewT]):
    """Immutable once made, so any number of tables can share one."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    seat_range: ClassVar[range]
    ladder_seats: ClassVar[int]
    declared_options: ClassVar[tuple[Option, ...]] = ()
    newest_rules: ClassVar[int] = 1
    """Rises with any change to a recorded playthrough. Older versions stay playable."""
    low_score_wins: ClassVar[bool] = False
    rank_by: ClassVar[RankBy] = "place"
    """What its bots are ranked by, unless a ladder or a command says otherwise."""
    unit: ClassVar[str] = "points"
    """What a score counts, in the plural."""
    score_scale: int = 1
    """Scores are whole numbers. A game whose points have fractions counts this many to a point."""
    forfeit_score: int | None = None
    """What a forfeit scores at best, where bots are ranked by score, which needs it.

    Make it the worst score that a seat can get, so that leaving never pays. If it depends on
    the options, set it in `configure`.
    """
    score_range: tuple[int, int] | None = None
    """The least and the most that a seat can score, which no interval passes."""
    forfeits_lapse: ClassVar[bool] = False
    """Whether a forfeited seat takes `default_action` from then on, in place of the house's play.

    The bot could have played so itself, so leaving never pays, whatever `forfeit_score` is.
    """
    ranking_unit: tuple[str, float] | None = None
    """A rate for rankings by score to count in, such as "bb/100", and the score that makes one."""
    widest_mean: float | None = None
    """With two seats: the most that a pair's mean counts for either way, in a round robin."""
    round_name: ClassVar[str] = "round"
    about_score: ClassVar[str] = ""
    """What a score is made of, where a player would not know."""
    tests_memory: ClassVar[bool] = False
    """Whether a person sees a private look only briefly, and cannot read it back in the log."""
    actions: ClassVar[tuple[str, ...]]
    """Each action's name, by id. Names are unique and hold no spaces.

    One written "raise:AMOUNT" takes an amount: see `cardarena.kit.amounts`.
    """
    cards: ClassVar[tuple[Card, ...]] = ()
    """By the number that the rules use for a card."""
    phrases: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """For each kind of event, a sentence with {seat}, {cards}, {target}, {amount} or {detail}."""
    view_type: Any = PlainView
    """A protobuf message's class, unless views are packed by `cardarena.kit.views.pack_view`."""
    parts: ClassVar[Parts] = NO_PARTS
    bots: ClassVar[Mapping[str, Any]] = MappingProxyType({})
    """House bots that lie with the rules, and so cannot be withheld: functions of a Turn."""
    amount_kinds: ClassVar[tuple[str, ...]] = ()
    """The actions that take an amount, such as "raise". It follows from `actions`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.amount_kinds = amounts.amount_kinds(getattr(cls, "actions", ()))
        if cls.amount_kinds:
            cls.actions = amounts.NamesWithAmounts(cls.actions)

    def __init__(
        self,
        seats: int | None = None,
        options: Mapping[str, object] | None = None,
        rules_version: int | None = None,
    ) -> None:
        self.seats = self.ladder_seats if seats is None else seats
        if self.seats not in self.seat_range:
            fewest, most = self.seat_range[0], self.seat_range[-1]
            allowed = f"exactly {most}" if fewest == most else f"{fewest} to {most}"
            raise BadInput(f"{self.name} seats {allowed}, not {seats!r}")
        self.rules_version = self.newest_rules if rules_version is None else rules_version
        if not 1 <= self.rules_version <= self.newest_rules:
            unknown = f"{self.name} rules version {rules_version} is unknown to this cardarena"
            raise BadInput(f"{unknown}, which has up to {self.newest_rules}: upgrade it")
        self.options = read_options(self.name, self.declared_options, options or {})
        self.configure()

    def __str__(self) -> str:
        defaults = {option.name: option.default for option in self.declared_options}
        fixed = {name: default for name, default in defaults.items() if default is not None}
        # Some defaults follow from the seats and the other options.
        given = {name: self.options[name] for name in fixed}
        usual = type(self)(self.seats, given, self.rules_version).options | fixed
        changed = (name for name in defaults if self.options[name] != usual[name])
        settings = "".join(f" {name}={option_text(self.options[name])}" for name in changed)
        return f"{self.name} seats={self.seats}{settings}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.seats, self.options, self.rules_version)

    def __deepcopy__(self, _: object) -> Game[StateT, ViewT]:
        return self

    @classmethod
    def has(cls, part: Literal["imagine", "disguise", "audit", "scene", "reckon"]) -> bool:
        """Whether the game wrote this optional method for itself."""
        return getattr(cls, part) is not getattr(Game, part)

    @classmethod
    def inherited_rules(cls) -> str:
        """For a variant: the sections of another game's rules page that follow its docstring."""
        return ""

    @classmethod
    def house_bots_from(cls, bots: Mapping[str, Any]) -> Mapping[str, Any]:
        """Given the BOTS of its house part, which a variant may inherit and need to adapt."""
        return bots

    @cached_property
    def action_ids(self) -> dict[str, int]:
        if self.amount_kinds:
            return amounts.IdsWithAmounts(self.actions)
        return {name: action for action, name in enumerate(self.actions)}

    @property
    def solo(self) -> bool:
        """Whether entrants play each deal alone and are compared by score."""
        return self.seats == 1

    def new(self, seed: int | bytes) -> StateT:
        """Deal a table from a number, or from a secret of 16 or more random bytes."""
        return self.deal(secret_from(seed))

    def sample(self, view: ViewT, seed: int | bytes) -> StateT:
        """A table that looks like `view`, which is the seat to act's; the rest is dealt afresh."""
        return self.imagine(view, secret_from(seed))

    def view(self, state: StateT, seat: int) -> ViewT:
        return self.read_view(self.packed_view(state, seat))

    @cached_property
    def read_view(self) -> Callable[[bytes], ViewT]:
        """Undoes `packed_view`."""
        plain = self.view_type is PlainView
        reader: Any = partial(read_view, self.name) if plain else self.view_type.FromString
        return reader  # type: ignore[no-any-return]

    def places(self, scores: Sequence[int]) -> list[int]:
        if self.low_score_wins:
            return [1 + sum(other < score for other in scores) for score in scores]
        return [1 + sum(other > score for other in scores) for score in scores]

    def points(self, score: int) -> float:
        """A score in the game's own unit, to show."""
        return score if self.score_scale == 1 else round(score / self.score_scale, 4)

    @property
    def ranked_unit(self) -> str:
        """Of a ranking by score."""
        return self.ranking_unit[0] if self.ranking_unit else self.unit

    @property
    def ranked_scale(self) -> float:
        """How much score makes one `ranked_unit`."""
        return self.ranking_unit[1] if self.ranking_unit else self.score_scale

    def ranked_by(self, wanted: RankBy | None = None) -> RankBy:
        """`wanted`, or else the game's own way, if the game can be ranked so."""
        if wanted not in (None, "place", "score"):
            raise BadInput(f"rank_by is place or score, not {wanted!r}")
        rank_by = wanted or self.rank_by
        if rank_by == "score" and self.forfeit_score is None:
            raise BadInput(f"{self.name} cannot be ranked by score: it declares no forfeit_score")
        return rank_by

    def event(self, happening: Happening, viewer: int | None) -> Event:
        # Imported late so that `cardarena --help` need not load protobuf.
        from cardarena.v1.event_pb2 import Event

        shown = viewer is None or happening.seen_by >> viewer & 1
        return Event(
            kind=happening.kind,
            seat=None if happening.seat == NOBODY else happening.seat,
            cards=[self.cards[card].code if shown else HIDDEN for card in happening.cards or ()],
            target=None if happening.target == NOBODY else happening.target,
            amount=happening.amount,
            detail=happening.detail,
        )

    def narrate(self, event: Event, names: Sequence[str]) -> str:
        """The event in a sentence, calling each seat by its entry in `names`."""
        return self.phrases[event.kind].format(
            seat=names[event.seat],
            cards=self._card_words(event.cards),
            target=names[event.target],
            amount=event.amount,
            detail=event.detail,
        )

    def refusal(self, state: StateT, action: int) -> str:
        """Why an action is illegal."""
        if state.over:
            return "the table is over"
        if action >= amounts.FIRST_AMOUNT_ID:
            kind, amount = amounts.kind_and_amount(action)
            if kind < len(self.amount_kinds):
                name = self.amount_kinds[kind]
                if span := state.amounts().get(name):
                    return f"{name} takes an amount from {span[0]} to {span[-1]} now, not {amount}"
                return self.broken_rule(state, self.action_ids[name + amounts.SUFFIX])
        if not 0 <= action < len(self.actions):
            return f"{self.name} has no action {action}"
        return self.broken_rule(state, action)

    def broken_rule(self, state: StateT, action: int) -> str:
        """`refusal`, for one of the game's actions at a table in play. Override it to say why."""
        return f"{self.actions[action]} is not legal now"

    def action_playing(self, codes: Sequence[str]) -> int | None:
        """The action, legal or not, that plays these cards from a hand, for `refusal` to judge."""
        return self.action_ids.get("-".join(codes))

    def pick_refusal(self, state: StateT, codes: Sequence[str], target: str) -> str | None:
        """Why cards that a person picked, or dropped on zone `target`, make no move, if known."""
        action = self.action_playing(codes)
        return None if action is None or action in state.legal() else self.refusal(state, action)

    def is_timed(self, state: StateT) -> bool:
        """Whether a person has only moments for this prompt, before `default_action` is taken."""
        return False

    def journeys(self, event: Event) -> list[Journey]:
        """How the event moved cards, where two scenes cannot show it: face-down cards are alike."""
        return []

    def configure(self) -> None:
        """Finish `options`, refuse any that clash, and prepare whatever tables share."""

    @property
    def max_actions(self) -> int:
        """No table takes more actions than this."""
        return 10_000

    @abstractmethod
    def deal(self, secret: bytes) -> StateT: ...

    @abstractmethod
    def packed_view(self, state: StateT, seat: int) -> bytes:
        """All that `seat` may know, serialised: enough to play well from without a memory."""

    def imagine(self, view: ViewT, secret: bytes) -> StateT:
        """`sample`, from a secret. The result's log is empty. With it comes `house:search`."""
        raise BadInput(f"{self.name} cannot be sampled or searched: it has no `imagine`")

    def scene(self, state: StateT, seat: int | None, /) -> Scene:
        """By default, drawn from the views."""
        from cardarena.kit.view_scene import scene_from_views

        return scene_from_views(state, seat)

    def closing_scene(self, state: StateT, seat: int | None) -> Scene | None:
        """How the last round lay at its end, to show between rounds in place of a score sheet."""
        return None

    def reckon(self, secret: bytes, actions: Sequence[int]) -> Iterator[Reckoning]:
        """For each round of a finished table. Bots never learn of it."""
        return iter(())

    @classmethod
    def statistics(cls, counts: Mapping[str, float]) -> list[Statistic]:
        """For a bot's page, from the sums of what `reckon` counted at its tables."""
        return []

    def audit(self, state: StateT) -> list[str]:
        """The invariants that `state` breaks, in words: a lost card, a minted chip."""
        return []

    def disguise(self, state: StateT, seat: int, chance: Chance) -> StateT:
        """A copy with all that `seat` cannot know shuffled, for finding leaks.

        Work from the rules' own record of who saw what, never from a view.
        """
        raise BadInput(f"{self.name} has no `disguise`")

    def _card_words(self, codes: Sequence[str]) -> str:
        if HIDDEN in codes:
            return "a card" if len(codes) == 1 else f"{len(codes)} cards"
        return ", ".join(self._names_by_code[code] for code in codes)

    @cached_property
    def _names_by_code(self) -> dict[str, str]:
        return {card.code: card.name for card in self.cards}
