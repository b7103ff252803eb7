"""Shares the workers' free slots among every ladder's contenders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from cardarena_services.features.bots.models import BotKind
from cardarena_services.matchmaking.entrant import Contender
from cardarena_services.matchmaking.lineups import choose_lineup, is_settled, urgency
from cardarena_services.matchmaking.pool import Field
from cardarena_services.matchmaking.sizing import FEW_TABLES, match_size

_ROUGH_DEVIATION = 12.0
_MATCHES_WAITED = 2
_TRICKLE_SECONDS = 60.0
_TRICKLE_SHARE = 0.005
"""Settled bots together get at most a match a minute, and about this share of a core."""


@dataclass
class Room:
    """How many more matches may start."""

    house: int
    network: int
    hosted: int
    """Of the network matches, how many may have a hosted bot."""


@dataclass(frozen=True)
class Pairing:
    field: Field
    lineup: list[Contender]
    tables: int


def plan(
    fields: Sequence[Field], room: Room, match_seconds: float, rng: Random
) -> Iterator[Pairing]:
    """Most urgent first. It uses up `room` and the contenders' places as it goes."""
    everyone = [
        (each, field) for field in fields if not field.ladder.paused for each in field.active
    ]
    settled = sum(is_settled(each) for each, _ in everyone)

    def wants_match(focus: Contender, field: Field) -> bool:
        if not focus.free or field.tables_left == 0 or (field.final and not focus.finalist):
            return False
        if focus.house:
            has_room = room.house > 0
        else:
            has_room = room.network > 0 and (focus.kind != BotKind.HOSTED or room.hosted > 0)
        rest_seconds = max(_TRICKLE_SECONDS, FEW_TABLES * focus.cost / _TRICKLE_SHARE)
        return has_room and (not is_settled(focus) or focus.idle_seconds > settled * rest_seconds)

    # A ladder with no ratings at all goes before the rest of another's newcomers.
    blank = {id(field) for field in fields if not any(each.rated_tables for each in field.active)}
    waiting = sorted(
        ((each, field) for each, field in everyone if wants_match(each, field)),
        key=lambda pair: (not is_settled(pair[0]), id(pair[1]) in blank, urgency(pair[0])),
        reverse=True,
    )
    # Each round gives a bot one match, so one that can play several takes only spare slots.
    while waiting:
        paired = []
        for focus, field in waiting:
            lineup = wants_match(focus, field) and _lineup(focus, field, room, match_seconds, rng)
            if lineup:
                paired.append((focus, field))
                yield _pair(lineup, field, room, match_seconds)
        waiting = paired


def _lineup(
    focus: Contender, field: Field, room: Room, match_seconds: float, rng: Random
) -> list[Contender]:
    """Empty if it should wait a little for a telling rival who is in another match.

    Otherwise each bot would be off again the moment that its match ended, and rivals would
    meet only by chance. One whose own rating is still rough learns enough from anyone.
    """
    rivals = [
        each
        for each in field.active
        if each.tables_left != 0 and (room.hosted > 0 or each.kind != BotKind.HOSTED)
    ]
    patient = focus.finalist or focus.deviation <= _ROUGH_DEVIATION
    if not patient or focus.idle_seconds > _MATCHES_WAITED * match_seconds:
        rivals = [each for each in rivals if each.house or each.free]
    lineup = choose_lineup(focus, rivals, field.ladder.seats, rng)
    return lineup if all(each.house or each.free for each in lineup) else []


def _pair(lineup: list[Contender], field: Field, room: Room, match_seconds: float) -> Pairing:
    focus = lineup[0]
    tables = match_size(lineup, field.ladder.seats, match_seconds)
    if field.tables_left is not None:
        tables = min(tables, field.tables_left)
        field.tables_left -= tables
    room.house -= focus.house
    room.network -= not focus.house
    room.hosted -= any(each.kind == BotKind.HOSTED for each in lineup)
    for contender in set(lineup):
        contender.open_matches += 1
        if contender.tables_left is not None:
            contender.tables_left -= tables
    return Pairing(field, lineup, tables)
