"""Hold'em with a rule changed: what a variant may do to a hand, and all that follows from it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any, ClassVar, Self, cast

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from cardarena.games.holdem.game import Holdem
from cardarena.games.holdem.rules import HoldemState
from cardarena.games.holdem.scene import label
from cardarena.kit.chance import Chance
from cardarena.kit.drawing import facts
from cardarena.kit.masks import cards_in
from cardarena.kit.options import OptionValue, read_options
from cardarena.kit.parts import stored_facts
from cardarena.kit.state import Happening
from cardarena.v1.games.holdem_pb2 import HoldemView
from cardarena.v1.scene_pb2 import Scene

_FIRST_FIELD_NUMBER = 100
_FIELD_TYPES: dict[type, Any] = {int: "TYPE_SINT32", str: "TYPE_STRING", bool: "TYPE_BOOL"}
_HANDS_FOLDED = 10_000


class VariantState(HoldemState):
    """Keep all that must be remembered in `fields`, which is copied, shown and sampled."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.fields: dict[str, list[Any]] = defaultdict(list)
        # The open decision, the seats that it is put to, and what the first of them have chosen.
        self.decision = ""
        self.deciding: list[int] = []
        self.chosen: list[Any] = []

    def choices(self, decision: str, seat: int) -> range | list[str]:
        """A hook: a range for the action "DECISION:AMOUNT", or the names of some actions."""
        raise NotImplementedError(f"write `choices`, as {decision!r} is asked")

    def decided(self, decision: str, choices: dict[int, Any]) -> None:
        """A hook: all that were asked have answered. Each seat's is an amount or a name."""
        raise NotImplementedError(f"write `decided`, as {decision!r} is asked")

    def live_seats(self) -> list[int]:
        return cards_in(self.hand.betting.live)

    def ask(self, decision: str, seats: list[int] | None = None) -> None:
        """Put it to these seats, or all live ones, before the betting. Their answers are sealed."""
        self.deciding, self.chosen = self.live_seats() if seats is None else list(seats), []
        self.decision = decision if self.deciding else ""

    def hold(self, seat: int, cards: list[int]) -> None:
        """These are now its cards. The others learn only how many."""
        self.hand.holes[seat] = cards = list(cards)
        self.log.append(Happening("hold", seat, cards, seen_by=1 << seat))

    def pay(self, seat: int, chips: int) -> None:
        """From its stack into the main pot, before the betting. Nobody has to match them."""
        betting = self.hand.betting
        self.log.append(Happening("pay", seat, amount=betting.pay(seat, chips, dead=True)))
        betting.open(betting.button if betting.street else betting.big_seat)

    def transfer(self, payer: int, payee: int, chips: int) -> None:
        """In `after_pots`. It may be more than the payer has left, unless stacks carry over."""
        hand = self.hand
        if self.terms.carry_stacks:
            chips = min(chips, hand.betting.stacks[payer] + hand.taken[payer])
        hand.taken[payer] -= chips
        hand.taken[payee] += chips
        self.log.append(Happening("transfer", payer, target=payee, amount=chips))

    def copy(self) -> Self:
        twin = cast("Self", super().copy())
        twin.fields |= {name: list(values) for name, values in self.fields.items()}
        twin.decision, twin.deciding, twin.chosen = self.decision, self.deciding, self.chosen.copy()
        return twin

    def next_to_act(self) -> int:
        return self.deciding[len(self.chosen)] if self.decision else super().next_to_act()

    def amounts(self) -> dict[str, range]:
        if not self.decision:
            return super().amounts()
        choices = self.choices(self.decision, self.seat)
        return {self.decision: choices} if isinstance(choices, range) else {}

    def find_legal(self) -> list[int]:
        if not self.decision:
            return super().find_legal()
        names, pot = self.choices(self.decision, self.seat), self.hand.betting.pot
        if isinstance(names, range):
            usual = (n for n in (names[0], pot // 2, pot, names[-1]) if n in names)
            names = [f"{self.decision}:{amount}" for amount in usual]
        return sorted({self.game.action_ids[name] for name in names})

    def play(self, action: int) -> None:
        if not self.decision:
            return super().play(action)
        name = self.game.actions[action]
        self.chosen.append(int(name.rpartition(":")[2]) if self.amounts() else name)
        self.log.append(Happening("sealed", self.seat))
        if len(self.chosen) == len(self.deciding):
            decision, choices = self.decision, dict(zip(self.deciding, self.chosen, strict=True))
            self.ask("", [])
            self.decided(decision, choices)
        return self.carry_on()


class Variant(Holdem):
    """A subclass's docstring is its summary, and then the rules that it changes."""

    state_type: ClassVar[type[VariantState]] = VariantState
    defaults: ClassVar[Mapping[str, OptionValue]] = {}
    """Other defaults for hold'em's options."""
    fixed: ClassVar[Mapping[str, OptionValue]] = {}
    """Options that can have only this value."""
    decisions: ClassVar[Mapping[str, str]] = {}
    """The prompt for each that the state may `ask`."""
    public_fields: ClassVar[Mapping[str, type]] = {}
    """Lists in `state.fields` that every view has, each of int, str or bool."""
    secret_fields: ClassVar[Mapping[str, Sequence[Any]]] = {}
    """Lists by seat, of which a view has its own seat's entry, and the values that one may take."""
    view_type: Any
    house_bots: ClassVar[Sequence[str]] = ("caller", "beginner", "steady", "search")
    """Those of hold'em's that can play it."""
    parts = Holdem.parts._replace(encoding=None, tutorial=None, notation=None)
    phrases = Holdem.phrases | stored_facts(__package__)["variant_phrases"]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__doc__ and "summary" not in vars(cls):
            cls.summary = cls.__doc__.strip().splitlines()[0]
        usual = read_options(cls.name, cls.declared_options, {**cls.defaults, **cls.fixed})
        cls.declared_options = tuple(
            replace(option, default=usual.get(option.name), fixed=option.name in cls.fixed)
            for option in cls.declared_options
        )
        lists = {"deciding": int, "dead": int, **cls.public_fields}
        singles = {"decision": str} | {name: type(v[0]) for name, v in cls.secret_fields.items()}
        cls.view_type = _view_type(f"{cls.__name__}View", lists, singles)
        # So that a view can be pickled.
        cls.view_type.__module__ = cls.__module__
        cls.view_type.__qualname__ = f"{cls.__qualname__}.view_type"

    @staticmethod
    def house_choice(turn: Any) -> str:
        """How the house bots answer a decision of the variant's own."""
        return str(turn.rng.choice(turn.legal))

    @classmethod
    def house_bots_from(cls, bots: Mapping[str, Any]) -> Mapping[str, Any]:
        def act(plain: Callable[[Any], str], turn: Any) -> str:
            return cls.house_choice(turn) if turn.view.decision else plain(turn)

        if cls.parts.package != Holdem.parts.package:
            return bots
        kept = (name for name in cls.house_bots if name in bots)
        return {name: replace(bots[name], act=partial(act, bots[name].act)) for name in kept}

    def configure(self) -> None:
        super().configure()
        if self.state_type.after_pots is not VariantState.after_pots:
            self.score_range = None

    def folding_loss(self) -> float:
        """As its hooks may charge more than the blinds, it is found by playing."""
        played = _lost_by_folding(type(self), self.seats, *self.options.items())
        return max(super().folding_loss(), round(played / self.ranked_scale) * self.ranked_scale)

    def packed_view(self, state: Any, seat: int) -> bytes:
        own = {name: state.fields[name] for name in self.public_fields}
        own |= {name: state.fields[name][seat] for name in self.secret_fields}
        own["dead"] = state.hand.betting.dead[: self.seats]
        view = self.view_type(decision=state.decision, deciding=state.deciding, **own)
        # Messages joined end to end are read as one.
        return Holdem.packed_view(state, seat) + bytes(view.SerializeToString())

    def imagine(self, view: Any, secret: bytes) -> Any:
        state: Any = super().imagine(view, secret)
        state.hand.betting.dead = list(view.dead)
        state.fields |= {name: list(getattr(view, name)) for name in self.public_fields}
        state.fields |= {name: [getattr(view, name)] * self.seats for name in self.secret_fields}
        state.ask(view.decision, view.deciding)
        state.chosen = [None] * state.deciding.index(view.to_act) if view.decision else []
        return self._guessed(state, view.seat, Chance(secret, "secrets"))

    def disguise(self, state: Any, seat: int, chance: Chance) -> Any:
        return self._guessed(Holdem.disguise(state, seat, chance), seat, chance)

    def _guessed(self, state: Any, seat: int, chance: Chance) -> Any:
        """With other seats' secret fields and sealed choices made up."""
        for name, values in self.secret_fields.items():
            for other in set(range(self.seats)) - {seat}:
                state.fields[name][other] = values[chance.below(len(values))]
        for at, other in enumerate(state.deciding[: len(state.chosen)]):
            if other != seat or state.chosen[at] is None:
                choices = state.choices(state.decision, other)
                state.chosen[at] = choices[chance.below(len(choices))]
        return state

    def scene(self, state: Any, seat: int | None) -> Scene:
        scene = super().scene(state, seat)
        if scene.prompt and state.decision:
            scene.prompt = self.decisions[state.decision]
        for name in self.public_fields:
            listed = ", ".join(map(str, state.fields[name]))
            scene.facts.extend(facts({label(name): listed or None}))
        for name, at in product(self.secret_fields, range(self.seats) if seat is None else [seat]):
            # With its seat, as a spectator is shown whatever all the seats' scenes share.
            scene.facts.extend(facts({f"{label(name)} (seat {at})": state.fields[name][at]}))
        return scene


def _view_type(name: str, lists: Mapping[str, type], singles: Mapping[str, type]) -> Any:
    """A message with HoldemView's fields, and these."""
    file = descriptor_pb2.FileDescriptorProto.FromString(HoldemView.DESCRIPTOR.file.serialized_pb)
    view, pool = file.message_type[0], descriptor_pool.DescriptorPool()
    view.name = name
    for number, (field, kind) in enumerate([*singles.items(), *lists.items()], _FIRST_FIELD_NUMBER):
        count: Any = "LABEL_REPEATED" if field in lists else "LABEL_OPTIONAL"
        view.field.add(name=field, number=number, type=_FIELD_TYPES[kind], label=count)
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(f"{file.package}.{name}"))


@cache
def _lost_by_folding(kind: type[Variant], seats: int, *options: tuple[str, OptionValue]) -> float:
    """At a table, against rivals who make the least raise. The deals are always the same."""
    game = kind(seats, dict(options))
    tables, lost = seats * max(_HANDS_FOLDED // game.terms.hands // seats, 1), 0
    for seed in range(tables):
        state, folder = game.new(seed), seed % seats
        while not state.over:
            opens = state.seat != folder and not state.hand.betting.raises
            sizes = state.amounts().get("raise") if opens else None
            state.apply(game.action_ids[f"raise:{sizes[0]}"] if sizes else state.default_action())
        lost -= state.scores()[folder]
    return lost / tables
