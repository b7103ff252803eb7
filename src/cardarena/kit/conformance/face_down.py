"""Finds leaks in a game that has no `disguise`, by changing one card at a time.

The attributes that hold several shuffled cards after the deal are taken to be face down. A card
that lies only there may be known to one seat, its holder, and never to a second.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from random import Random
from typing import Any, TypeVar

from cardarena.kit.chance import secret_from
from cardarena.kit.conformance.rule import HIDDEN_RULE, AnyGame, Nonconformance
from cardarena.kit.rules import Dice
from cardarena.kit.rules.adapter import RulesGame, RulesState
from cardarena.kit.state import State

T = TypeVar("T")
Place = tuple[Any, ...]
"""An attribute's name, then the indexes, keys or attributes that lead to one card in it."""

_DEALS_COMPARED = 12
_PLACES_TRIED = 40
_STAND_INS_TRIED = 4
_DEEPEST = 6
_NOT_CARDS = {"luck", "options", "game", "secret", "log", "_legal", "seat", "seats", "round"}


class FaceDown:
    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.cards: list[Any] = []
        deals = [self._deal(game, seed) for seed in range(_DEALS_COMPARED)]
        kinds = set(map(type, self.cards))
        self._by_type = {kind: [c for c in self.cards if type(c) is kind] for kind in kinds}
        counts: defaultdict[str, int] = defaultdict(int)
        for deal in deals:
            for name, value in _attributes(deal).items():
                if self._contents(value) != self._contents(getattr(deals[0], name, None)):
                    counts[name] = max(counts[name], len(self._contents(value)))
        face_up = getattr(deals[0], "face_up", ())
        self.down = sorted(name for name in counts if counts[name] > 1 and name not in face_up)
        self.up = sorted({*counts, *face_up} - {*self.down})
        """What the deal fills with cards, but which is not looked at."""
        dealt = {name: self.places(getattr(deals[0], name, None), (name,)) for name in self.down}
        depths = {name: [len(place) for place, _ in dealt[name]] for name in self.down}
        self.one_each = {name for name in self.down if depths[name] == [2] * game.seats}
        """Those of `down` that hold one card for each seat."""
        self.followed: set[str] = set()
        """Those in which a card has been tried, copies and all."""
        self.shown: set[str] = set()
        """Those of whose cards a second seat learnt something, perhaps by the rules."""
        # A list of the whole deck, say, shows nothing of where its cards are.
        self._constant = {n for n, v in _attributes(deals[0]).items() if self._contents(v)[1:]}
        self._constant -= counts.keys()
        self._known_to: dict[tuple[Place, str], int] = {}

    def begin_table(self) -> None:
        self._known_to = {}

    def check(self, state: State, rng: Random) -> None:
        """At a table in play."""
        twin = state.copy()
        holder = holder_of(twin)
        everything = {p: c for p, c in self.places(holder, ()) if p[0] not in self._constant}
        up = {place: card for place, card in everything.items() if place[0] not in self.down}
        # A count is not told from a card by its value, so only lists are taken for piles.
        only_numbers = all(type(card) is int for card in up.values())
        shown = [card for place, card in up.items() if place[1:] or not only_numbers]
        lying = {place: card for place, card in everything.items() if place[0] in self.down}
        unseen = [place for place, card in lying.items() if card not in shown]
        seats = range(state.game.seats)
        truth = [sent_to(twin, seat) for seat in seats]
        if len(unseen) > _PLACES_TRIED:
            ends = [place for place in unseen if (*place[:-1], _next(place[-1])) not in lying]
            unseen = ends + rng.sample(unseen, _PLACES_TRIED)
        for place in unseen:
            for seat in self._who_knows(twin, place, lying, truth, rng):
                # A card that stays where it is keeps its one holder from turn to turn.
                key = place, f"{state.round} {lying[place]!r}"
                if (first := self._known_to.setdefault(key, seat)) != seat:
                    leak = f"seats {first} and {seat} are both shown something of {written(place)}"
                    cure = f"name {place[0]!r} in `face_up`, or write `disguise`"
                    raise Nonconformance(HIDDEN_RULE, f"{leak}; if it is no secret, {cure}")

    def _who_knows(
        self, twin: State, place: Place, lying: dict[Place, Any], truth: list[object], rng: Random
    ) -> list[int]:
        holder, card = holder_of(twin), lying[place]

        def noticing(changes: dict[Place, Any], seats: Iterable[int]) -> set[int]:
            with _changed(holder, changes):
                return {seat for seat in seats if sent_to(twin, seat) not in (truth[seat], None)}

        others = [each for each in self.cards if type(each) is type(card) and each != card]
        seats: set[int] = set()
        for other in rng.sample(others, min(len(others), _STAND_INS_TRIED)):
            seats |= noticing({place: other}, set(range(len(truth))) - seats)
        # A list of all the cards that a seat has not seen changes too, but not with an exchange.
        piles: defaultdict[Place, list[Place]] = defaultdict(list)
        for there, other in lying.items():
            if there[:-1] != place[:-1] and other != card and type(other) is type(card):
                piles[there[:-1]].append(there)
        for pile in piles.values():
            noticed: set[int] = set()
            for there in rng.sample(pile, min(len(pile), _STAND_INS_TRIED)):
                noticed |= noticing({place: lying[there], there: card}, seats - noticed)
            seats = noticed
        return sorted(seats)

    def _deal(self, game: AnyGame, seed: int) -> Any:
        if not isinstance(game, RulesGame):
            self.cards = list(range(len(game.cards)))
            return game.new(seed)
        return game.dealt(_WatchedDice(secret_from(seed), self.cards))

    def _contents(self, value: Any) -> list[Any]:
        return [card for _, card in self.places(value, ("",))]

    def places(self, value: Any, at: Place) -> Iterator[tuple[Place, Any]]:
        if at and value in self._by_type.get(type(value), ()):
            yield at, value
        elif len(at) < _DEEPEST:
            for key, inner in _parts(value).items():
                yield from self.places(inner, (*at, key))


class _WatchedDice(Dice):
    """Whatever is shuffled or chosen from counts as a card."""

    def __init__(self, secret: bytes, cards: list[Any]) -> None:
        super().__init__(secret)
        self._cards = cards

    def _listed(self, items: Iterable[T]) -> list[T]:
        pool = super()._listed(items)
        for item in pool[:1000]:
            if item not in self._cards:
                self._cards.append(item)
        return pool


def holder_of(state: State) -> Any:
    return state.rules if isinstance(state, RulesState) else state


def sent_to(state: State, seat: int) -> object:
    """None if the rules cannot make sense of the changed table."""
    game = state.game
    try:
        legal: object = None
        if seat == state.seat:
            plain = isinstance(state, RulesState)
            legal = sorted(map(str, holder_of(state).legal())) if plain else state.find_legal()
        scenes = game.has("scene") and state.scene(seat), game.closing_scene(state, seat)
        return game.view(state, seat), legal, scenes
    except Exception:
        return None


def _attributes(value: Any) -> dict[str, Any]:
    found = {} if callable(value) else getattr(value, "__dict__", {})
    return {name: inner for name, inner in found.items() if name not in _NOT_CARDS}


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, set | frozenset):
        return {each: each for each in sorted(value, key=repr)}
    return dict(enumerate(value)) if isinstance(value, list | tuple | deque) else _attributes(value)


def put(holder: Any, changes: dict[Place, Any]) -> None:
    for (name, *path), card in changes.items():
        setattr(holder, name, _with(getattr(holder, name), path, card))


@contextmanager
def _changed(holder: Any, changes: dict[Place, Any]) -> Iterator[None]:
    before = {place[0]: getattr(holder, place[0]) for place in changes}
    put(holder, changes)
    try:
        yield
    finally:
        vars(holder).update(before)


def _with(value: Any, path: list[Any], card: Any) -> Any:
    """A copy of `value` that has `card` at the end of `path`."""
    if not path:
        return card
    key, *rest = path
    if isinstance(value, set | frozenset):
        return value - {key} | {_with(key, rest, card)}
    inner = _with(_parts(value)[key], rest, card)
    if isinstance(value, tuple):
        items = (*value[:key], inner, *value[key + 1 :])
        return type(value)(*items) if hasattr(value, "_fields") else items
    twin = copy(value)
    (twin if isinstance(value, dict | list | deque) else vars(twin))[key] = inner
    return twin


def _next(key: object) -> object:
    return key + 1 if isinstance(key, int) else key


def written(place: Place) -> str:
    return f"self.{place[0]}" + "".join(f"[{key!r}]" for key in place[1:])
