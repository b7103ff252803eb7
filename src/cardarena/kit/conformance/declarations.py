"""What a game declares, its seats and options among it, and checks on its scenes and events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from keyword import iskeyword
from random import Random

from cardarena.errors import BadInput
from cardarena.kit.amounts import MOST_ACTIONS, MOST_KINDS
from cardarena.kit.conformance.rule import AnyGame, Nonconformance, require
from cardarena.kit.drawing import amount_ranges
from cardarena.kit.game import HIDDEN
from cardarena.kit.options import Option, OptionValue
from cardarena.kit.state import State
from cardarena.kit.views import PlainView
from cardarena.v1.scene_pb2 import Scene

_LONG_RANGE = 5
_MIXTURES = 3
_TRIES = 200
_SCENE_RULE = "scenes are well formed"
_GLYPH_CELLS = 4
_TAKEN = frozenset(dir(PlainView))


def configurations(game_type: type[AnyGame]) -> list[AnyGame]:
    """Every seat count, every option value, and a few mixtures of them.

    A long range of numbers is tried at its two lowest values and its highest.
    """
    rng = Random(0)
    games = [game_type()]
    games += [_allowing(game_type, [seats], {}, rng) for seats in game_type.seat_range]
    seat_counts = [game_type.ladder_seats, *game_type.seat_range]
    for option in game_type.declared_options:
        for value in _values(option):
            games.append(_allowing(game_type, seat_counts, {option.name: value}, rng))
    games += [random_configuration(game_type, rng) for _ in range(_MIXTURES)]
    return list({(game.seats, *sorted(game.options.items())): game for game in games}.values())


def random_configuration(game_type: type[AnyGame], rng: Random) -> AnyGame:
    for _ in range(_TRIES):
        with suppress(BadInput):
            return game_type(rng.choice(game_type.seat_range), _some_options(game_type, rng))
    return game_type()


def _values(option: Option) -> Sequence[OptionValue]:
    if option.fixed and option.default is not None:
        return [option.default]
    if isinstance(option.values, range) and len(option.values) > _LONG_RANGE:
        return [*option.values[:2], option.values[-1]]
    return option.values or (False, True)


def _some_options(game_type: type[AnyGame], rng: Random) -> dict[str, OptionValue]:
    # Low numbers only, since a high one can make a table hundreds of times longer.
    some = (each for each in game_type.declared_options if rng.random() < 0.7 and not each.fixed)
    return {each.name: rng.choice(each.values[:_LONG_RANGE] or (False, True)) for each in some}


def _allowing(
    game_type: type[AnyGame], seat_counts: list[int], wanted: dict[str, OptionValue], rng: Random
) -> AnyGame:
    """A game with the `wanted` options, changing others only if it must."""
    mixtures = (_some_options(game_type, rng) if attempt else {} for attempt in range(_TRIES))
    # The highest value of one option may need that of another.
    highest = ({option.name: _values(option)[-1]} for option in game_type.declared_options)
    for others in chain(mixtures, highest):
        for seats in seat_counts:
            with suppress(BadInput):
                return game_type(seats, others | wanted)
    detail = f"{game_type.name} always refuses {wanted or f'{seat_counts[0]} seats'}"
    raise Nonconformance("every seat count and option value can be played", detail)


def check_declarations(game: AnyGame) -> None:
    rule = "action names are unique and hold no spaces"
    for name, count in Counter(game.actions).items():
        require(count == 1, rule, f"{game.name} has {count} actions named {name!r}")
        require(name.split() == [name], rule, f"{game.name} has the action {name!r}")
    rule = f"a game has at most {MOST_ACTIONS:,} actions, and {MOST_KINDS} with an amount"
    actions, kinds = len(game.actions), len(game.amount_kinds)
    detail = f"{game.name} has {actions:,} and {kinds}"
    require(actions <= MOST_ACTIONS and kinds <= MOST_KINDS, rule, detail)
    rule = "a card has a code, a name and a glyph of at most four cells"
    for card in game.cards:
        named = card.code not in ("", HIDDEN) and card.name
        require(named and 0 < len(card.glyph) <= _GLYPH_CELLS, rule, f"{game.name} has {card}")


def check_view_keys(state: State) -> None:
    """Below the top, a dict may be keyed by cards or seats, which nobody reads as attributes."""
    rule = "a bot can read each key of a view as an attribute"
    if state.game.view_type is not PlainView:
        return
    for seat in range(state.game.seats) if state.over else [state.seat]:
        view = state.view(seat)
        for key in view:
            named = key.isidentifier() and not iskeyword(key)
            require(named, rule, f"view.{key} is not Python: rename the key {key!r}")
        for key in _keys(view):
            taken = key in _TAKEN
            require(not taken, rule, f".{key} gives the dict's own {key}: rename the key {key!r}")


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _keys(inner)


def check_events(state: State) -> None:
    rule = "every event narrates"
    game = state.game
    names = [f"seat {seat}" for seat in range(game.seats)]
    kinds = {(line.kind, line.seen_by, not line.cards): line for line in state.log}
    for line in kinds.values():
        for viewer in (None, *range(game.seats)):
            try:
                sentence = game.narrate(game.event(line, viewer), names)
            except (LookupError, ValueError) as error:
                raise Nonconformance(rule, f"a {line.kind!r} event raises {error!r}") from error
            require(sentence.strip(), rule, f"a {line.kind!r} event has an empty sentence")


def check_scenes(state: State) -> None:
    game = state.game
    codes = {card.code for card in game.cards} | {HIDDEN, ""}
    for viewer in (None, *range(game.seats)):
        scene = state.scene(viewer)
        whose = "the open scene" if viewer is None else f"seat {viewer}'s scene"
        ids = {zone.id for zone in scene.zones}
        require(len(scene.seats) == game.seats, _SCENE_RULE, f"{whose} lacks one panel a seat")
        require(len(ids - {""}) == len(scene.zones), _SCENE_RULE, f"{whose} repeats a zone id")
        for zone in scene.zones:
            strange = set(zone.cards) - codes
            require(not strange, _SCENE_RULE, f"{whose} has unknown cards {strange} in {zone.id}")
            require(zone.layout, _SCENE_RULE, f"{whose} gives {zone.id} no layout")
            require(zone.seat < game.seats, _SCENE_RULE, f"{whose} gives {zone.id} no real seat")
        if viewer == state.seat and not state.over:
            _check_moves(scene, [game.actions[action] for action in state.legal()], whose)
            same = list(scene.amounts) == amount_ranges(state)
            require(same, _SCENE_RULE, f"{whose} offers other amounts than the table does")
        else:
            asks = scene.moves or scene.prompt or scene.amounts
            require(not asks, _SCENE_RULE, f"{whose} has moves or a prompt out of turn")


def _check_moves(scene: Scene, legal: list[str], whose: str) -> None:
    offered = sorted(move.action for move in scene.moves)
    require(offered == sorted(legal), _SCENE_RULE, f"{whose} offers {offered}, not {legal}")
    require(scene.prompt, _SCENE_RULE, f"{whose} has no prompt")
    zones = {zone.id: zone.cards for zone in scene.zones}
    for move in scene.moves:
        where = f"move {move.action} in {whose}"
        require(move.label, _SCENE_RULE, f"{where} has no label")
        require(move.target in ("", *zones), _SCENE_RULE, f"{where} aims at no zone")
        for spot in move.cards:
            cards = zones.get(spot.zone, ())
            exists = spot.index < len(cards) and cards[spot.index]
            require(exists, _SCENE_RULE, f"{where} picks no card at {spot.zone}[{spot.index}]")
