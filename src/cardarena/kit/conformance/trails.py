"""Finds leaks through copies: of a hand kept in another attribute, in text or in the log.

A table is played again with one card dealt differently, so that every copy changes with it. The
rules may show a card that stays where it lies, and nothing tells that from a leak. So it counts
as a leak when a second seat learns a whole hand at once, or a card that `disguise` calls unknown.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, NamedTuple, TypeVar

from cardarena.kit.chance import SECRET_BYTES, Chance, secret_from
from cardarena.kit.conformance.face_down import FaceDown, Place, holder_of, put, sent_to, written
from cardarena.kit.conformance.rule import HIDDEN_RULE, Nonconformance
from cardarena.kit.rules import Dice
from cardarena.kit.rules.adapter import RulesGame, RulesState
from cardarena.kit.state import State

T = TypeVar("T")
Source = tuple[Any, ...]
"""Where a card came from: which use of luck and its place in the result, or its place as dealt."""
Changes = tuple[tuple[Source, int], ...]
"""Each source's new card, by its place in `FaceDown.cards`."""

_ACTIONS_FOLLOWED = 150
_CARDS_FOLLOWED = 6
_STAND_INS = 8
_PARTNERS = 3
_DISGUISES = 8


class _Position(NamedTuple):
    seat: int
    sent: list[object]
    piles: dict[Place, list[Any]]


class Trails:
    """Of one table."""

    def __init__(
        self, found: FaceDown, seed: int, actions: Sequence[int], tick: Callable[[int], None]
    ) -> None:
        self._found, self._game, self._seed, self._tick = found, found.game, seed, tick
        self._actions, self._rng = actions[:_ACTIONS_FOLLOWED], Random(f"trails {seed}")
        self._sources: dict[Source, Any] = {}
        self._played = cache(self._play)
        self._stand_ins = cache(self._draw_stand_ins)
        self._truth = self._played(())

    def check(self) -> None:
        rng, times = self._rng, range(len(self._truth))
        lying = [
            (pile, rng.choice(cards), time)
            for time in (*times[:1], *rng.sample(times, min(len(times), 2)))
            for pile, cards in self._truth[time].piles.items()
            if pile[0] in self._found.down
        ]
        for each in rng.sample(lying, min(len(lying), _CARDS_FOLLOWED)):
            if source := self._source_of(*each):
                self._found.followed.add(each[0][0])
                self._follow(source)

    def _follow(self, source: Source) -> None:
        """Until the card is face up, or gone."""
        before: set[Place] = set()
        knew: set[int] = set()
        for time in range(len(self._truth)):
            piles = self._piles_with(source, time)
            if piles < before or any(pile[0] not in self._found.down for pile in piles):
                return
            if not piles:
                continue
            knowing = {s for s in range(self._game.seats) if self._knows(s, source, time, 0)}
            # Whoever gave a card away may remember it.
            if len(knowing if before <= piles else knowing - knew) > 1:
                for seat in sorted(knowing - knew):
                    for pile in sorted(piles, key=repr):
                        self._judge(seat, source, pile, time)
            before, knew = piles, knowing

    def _judge(self, seat: int, source: Source, pile: Place, time: int) -> None:
        """`seat` has just learnt something of a card in `pile`, of which another seat knows too."""
        if not all(pile in piles for piles in self._sightings(source, time)):
            return  # The card has gone, and has only changed what was dealt next.
        if self._game.has("disguise"):
            if self._knows(seat, source, time, 1) and self._is_disguised(seat, source, pile, time):
                leak = f"seat {seat} is shown a copy of a card in {written(pile)}"
                detail = f"after {time} actions, {leak}, which `disguise` says it cannot know"
                raise Nonconformance(HIDDEN_RULE, detail)
            return
        self._found.shown.add(pile[0])
        hand = self._truth[time].piles[pile]
        # Of a hand of one card, a mere hint is too easily the rules' own doing.
        alone = all(len(each.piles.get(pile, ())) <= 1 for each in self._truth)

        def is_given_away(card: Any) -> bool:
            mate, share = self._source_of(pile, card, time), 1 if alone else 0.5
            seats = range(self._game.seats)
            return bool(
                mate
                and self._knows(seat, mate, time, share)
                and not (time and self._knows(seat, mate, time - 1, share))
                and sum(self._knows(each, mate, time, share) for each in seats) > 1
            )

        if (alone or len(hand) > 1) and all(map(is_given_away, hand[:_STAND_INS])):
            leak = f"a second seat is shown all of {written(pile)}, or a copy of it"
            detail = f"after {time} actions, {leak}; if the rules do show it, write `disguise`"
            raise Nonconformance(HIDDEN_RULE, detail)

    def _knows(self, seat: int, source: Source, time: int, share: float) -> bool:
        """Whether `seat` notices this share of the card's stand-ins; with 0, the first."""
        stand_ins = self._stand_ins(source)[: _STAND_INS if share else 1]
        tried = [self._notices(seat, ((source, card),), time) for card in stand_ins]
        if not any(tried) or tried.count(True) < share * (len(tried) - tried.count(None)):
            return False
        # A list of all the cards that a seat has not seen changes too, but not with an exchange.
        own, card = self._piles_with(source, time), self._sources[source]
        number = self._found.cards.index
        for pile, cards in self._truth[time].piles.items():
            others = [each for each in cards if each != card and type(each) is type(card)]
            if pile not in own and pile[0] in self._found.down and others:
                partners = (self._source_of(pile, each, time) for each in others[:_PARTNERS])
                exchanges = (
                    ((source, number(self._sources[partner])), (partner, number(card)))
                    for partner in filter(None, partners)
                )
                if not any(self._notices(seat, each, time) for each in exchanges):
                    return False
        return True

    def _notices(self, seat: int, changes: Changes, time: int) -> bool | None:
        """None if the changed table does not get this far."""
        twin = self._played(changes)
        return twin[time].sent[seat] != self._truth[time].sent[seat] if time < len(twin) else None

    def _is_disguised(self, seat: int, source: Source, pile: Place, time: int) -> bool:
        state = self._game.new(self._seed)
        for action in self._actions[:time]:
            state.apply(action)
        chances = (Chance(self._rng.randbytes(SECRET_BYTES), "disguise") for _ in range(_DISGUISES))
        twins = (self._piles(self._game.disguise(state, seat, chance)) for chance in chances)
        return any(self._sources[source] not in piles.get(pile, ()) for piles in twins)

    def _source_of(self, pile: Place, card: Any, time: int) -> Source | None:
        alike = (source for source, each in reversed(self._sources.items()) if each == card)
        return next((source for source in alike if pile in self._piles_with(source, time)), None)

    def _piles_with(self, source: Source, time: int) -> set[Place]:
        return next(self._sightings(source, time), set())

    def _sightings(self, source: Source, time: int) -> Iterator[set[Place]]:
        """For each stand-in whose table gets this far, the piles that have it for the card."""
        card, truth = self._sources[source], self._truth[time].piles
        for number in self._stand_ins(source):
            other, twin = self._found.cards[number], self._played(((source, number),))
            if time < len(twin):
                yield {
                    pile
                    for pile, cards in twin[time].piles.items()
                    if cards.count(card) < truth.get(pile, []).count(card)
                    and cards.count(other) > truth[pile].count(other)
                }

    def _draw_stand_ins(self, source: Source) -> list[int]:
        card = self._sources[source]
        cards = enumerate(self._found.cards)
        others = [at for at, each in cards if type(each) is type(card) and each != card]
        return self._rng.sample(others, min(len(others), _STAND_INS))

    def _play(self, changes: Changes) -> list[_Position]:
        """While the table is in play, and goes as the true one did."""
        positions: list[_Position] = []
        seats = range(self._game.seats)
        logs, lines = [0 for _ in seats], 0
        # The rules need not make sense of a deck that holds a card twice.
        with suppress(Exception):
            state = self._dealt({source: self._found.cards[card] for source, card in changes})
            for time, action in enumerate(self._actions):
                self._tick(time)
                if state.over or (changes and state.seat != self._truth[time].seat):
                    break
                sent = [sent_to(state, seat) for seat in seats]
                if None in sent:
                    break
                for seat in seats:
                    told = (event.SerializeToString() for event in state.events(seat, lines))
                    logs[seat] = hash((logs[seat], *told))
                piles = self._piles(state) if len(changes) < 2 else {}
                positions.append(_Position(state.seat, [*zip(sent, logs, strict=True)], piles))
                lines = len(state.log)
                state.apply(action)
        return positions

    def _dealt(self, changes: dict[Source, Any]) -> State:
        game, secret = self._game, secret_from(self._seed)
        sources = {} if changes else self._sources
        if isinstance(game, RulesGame):
            return RulesState(game, secret, game.dealt(_LoadedDice(secret, changes, sources)))
        state: State = game.deal(secret)
        sources.update(self._found.places(state, ()))
        put(state, changes)
        return state

    def _piles(self, state: State) -> dict[Place, list[Any]]:
        found, holder = self._found, holder_of(state)
        piles = defaultdict(list)
        for name in (*found.down, *found.up):
            for place, card in found.places(getattr(holder, name, None), (name,)):
                piles[place if name in found.one_each else place[:-1] or place].append(card)
        return piles


class _LoadedDice(Dice):
    """Notes each card that it gives out, and gives `changes` in place of some."""

    def __init__(self, secret: bytes, changes: dict[Source, Any], seen: dict[Source, Any]) -> None:
        super().__init__(secret)
        self._changes, self._seen = changes, seen

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return list(self._given(super().shuffled(items)))

    def choice(self, items: Iterable[T]) -> T:
        return next(self._given([super().choice(items)]))

    def _given(self, cards: list[T]) -> Iterator[T]:
        for at, card in enumerate(cards):
            self._seen[self._uses, at] = card
            yield self._changes.get((self._uses, at), card)
