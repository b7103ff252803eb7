"""Shares the workers' free slots among every ladder's entrants."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from cardarena_services.features.matches.models import Purpose
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import (
    FEW_TABLES,
    choose_lineup,
    is_settled,
    ladder_match_size,
    urgency,
)
from cardarena_services.matchmaking.pool import Pool
from cardarena_services.matchmaking.room import Room

_ROUGH_DEVIATION = 12.0
_MATCHES_WAITED = 2
_AWAITED_SHARE = 20
"""Of the house's time, for its quick bots on a ladder where an author is being rated.
That author's gap to the anchor is in doubt until the house bots have met each other too."""
_TRICKLE_SECONDS = 60.0
_TRICKLE_SHARE = 0.005
"""Settled bots together get at most a match a minute, and about this share of a core."""


@dataclass(frozen=True)
class Pairing:
    pool: Pool
    lineup: list[Entrant]
    tables: int


def plan(pools: Sequence[Pool], room: Room, match_seconds: float, rng: Random) -> Iterator[Pairing]:
    """Owners take turns, whoever has had least slot time first, each with their most urgent bot.

    It uses up `room` and the entrants' places as it goes.
    """
    everyone = [(each, pool) for pool in pools if not pool.ladder.paused for each in pool.active]
    settled = sum(is_settled(each) for each, _ in everyone)

    def wants_match(focus: Entrant, pool: Pool) -> bool:
        if not focus.free:
            return False
        has_room = room.house > 0 if focus.house else _has_place(focus, room)
        rest_seconds = max(_TRICKLE_SECONDS, FEW_TABLES * focus.cost / _TRICKLE_SHARE)
        return has_room and (not is_settled(focus) or focus.idle_seconds > settled * rest_seconds)

    # A ladder with no ratings at all goes before the rest of another's newcomers.
    blank = {id(pool) for pool in pools if not any(each.rated_tables for each in pool.active)}
    by_urgency = sorted(
        ((each, pool) for each, pool in everyone if wants_match(each, pool)),
        key=lambda pair: (not is_settled(pair[0]), id(pair[1]) in blank, urgency(pair[0])),
        reverse=True,
    )
    awaited = {id(pool) for each, pool in everyone if not (each.house or is_settled(each))}
    claims: Counter[int] = Counter()

    def turn(pair: tuple[Entrant, Pool]) -> tuple[bool, float]:
        """An owner's further bots queue as if each before them had already had its match."""
        focus, pool = pair
        if focus.house:
            share = _AWAITED_SHARE if id(pool) in awaited and not focus.searches else 1
            return is_settled(focus), focus.used_seconds / share
        ahead = claims[focus.owner_id]
        claims[focus.owner_id] += 1
        return is_settled(focus), focus.used_seconds + ahead * match_seconds

    waiting = sorted(by_urgency, key=turn)
    # Each round gives a bot one match, so one that can play several takes only spare slots.
    while waiting:
        paired = []
        for focus, pool in waiting:
            lineup = wants_match(focus, pool) and _lineup(focus, pool, room, match_seconds, rng)
            if lineup:
                paired.append((focus, pool))
                yield _pair(lineup, pool, room, match_seconds)
        waiting = paired


def _has_place(entrant: Entrant, room: Room) -> bool:
    return entrant.house or room.has_place(Purpose.LADDER, entrant.owner_id, hosted=entrant.hosted)


def _lineup(
    focus: Entrant, pool: Pool, room: Room, match_seconds: float, rng: Random
) -> list[Entrant]:
    """Empty if it should wait a little for a rival whom it is due to meet, who is in a match.

    Otherwise each bot would be off again the moment that its match ended, and rivals would
    meet only by chance. One whose own rating is still rough learns enough from anyone.
    """
    rivals = [each for each in pool.active if each.tables_left != 0 and _has_place(each, room)]
    patient = focus.deviation <= _ROUGH_DEVIATION
    if not patient or focus.idle_seconds > _MATCHES_WAITED * match_seconds:
        rivals = [each for each in rivals if each.house or each.free]
    lineup = choose_lineup(focus, rivals, pool.ladder.seats, rng, pool.tables_played)
    return lineup if all(each.house or each.free for each in lineup) else []


def _pair(lineup: list[Entrant], pool: Pool, room: Room, match_seconds: float) -> Pairing:
    tables = ladder_match_size(lineup, pool.ladder.seats, match_seconds)
    take_places(room, Purpose.LADDER, lineup, tables)
    return Pairing(pool, lineup, tables)


def take_places(room: Room, purpose: Purpose, lineup: Sequence[Entrant], tables: int) -> None:
    owner_ids = [each.owner_id for each in lineup if not each.house]
    room.take(purpose, owner_ids, hosted=any(each.hosted for each in lineup))
    for entrant in set(lineup):
        entrant.open_matches += 1
        if entrant.tables_left is not None:
            entrant.tables_left -= tables
