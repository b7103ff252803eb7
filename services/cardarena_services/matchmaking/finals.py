"""Starts matches for finals' fixtures and knockouts' ties, as entries and slots come free."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session

from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.seasons.fixtures import Unplayed
from cardarena_services.features.seasons.knockout import DueTie
from cardarena_services.features.seasons.models import Comparison
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import match_size, within_limits
from cardarena_services.matchmaking.planner import take_places
from cardarena_services.matchmaking.pool import Pool
from cardarena_services.matchmaking.queueing import queue_match
from cardarena_services.matchmaking.room import Room

_FIRST_TIE_TABLES = 100


def queue_finals(
    session: Session, pools: Sequence[Pool], unplayed: Mapping[int, Sequence[Unplayed]], room: Room
) -> None:
    """`unplayed` goes by ladder. Earlier rounds go first, and finals take turns round by round.

    A fixture whose entry is busy or away is passed over, so it holds up no other.
    """
    waiting = [
        (each, pool)
        for pool in pools
        if not pool.ladder.paused
        for each in unplayed.get(pool.ladder.id, ())
    ]
    present = {each.version_id: each for pool in pools for each in pool.finalists}
    present |= {each.version_id: each for pool in pools for each in pool.active if each.house}
    for each, pool in sorted(waiting, key=lambda waiter: waiter[0].rounds_ahead):
        fixture = each.fixture
        if lineup := _seated(pool, present, fixture.lineup, room):
            match = _start(session, pool, lineup, each.tables, Purpose.FINAL, room)
            fixture.match_ids = [*fixture.match_ids, match.id]
            if isinstance(fixture, Comparison):
                fixture.playing = True
                if fixture.secret:
                    match.secret, match.rotated = fixture.secret, False
                    match.tables = min(match.tables, lineup[0].max_tables or match.tables)


def queue_ties(
    session: Session, pools: Sequence[Pool], due: Sequence[DueTie], room: Room, match_seconds: float
) -> None:
    present = {each.version_id: each for pool in pools for each in pool.finalists}
    by_ladder = {pool.ladder.id: pool for pool in pools}
    for each in due:
        tie, pool = each.tie, by_ladder[each.ladder_id]
        if lineup := _seated(pool, present, [tie.first_id, tie.second_id or 0], room):
            seats = pool.ladder.seats
            # In whole rotations, and small at first, as most ties are soon sure.
            wanted = min(each.tables, max(_FIRST_TIE_TABLES, tie.tables))
            tables = min(wanted + -wanted % seats, match_size(lineup, seats, match_seconds))
            match = _start(session, pool, lineup, tables, Purpose.KNOCKOUT, room)
            tie.match_ids, tie.playing = [*tie.match_ids, match.id], True


def _seated(
    pool: Pool, present: Mapping[int, Entrant], version_ids: Sequence[int], room: Room
) -> list[Entrant]:
    """With the anchor in spare seats. Empty unless all of them can play now."""
    lineup = [present[entry] for entry in version_ids if entry in present]
    hosted = any(entrant.hosted for entrant in lineup)
    if len(lineup) == len(version_ids) and all(
        _is_free(entrant) and room.has_place(Purpose.FINAL, entrant.owner_id, hosted=hosted)
        for entrant in lineup
        if not entrant.house
    ):
        return lineup + [pool.anchor] * (max(pool.ladder.seats, 2) - len(lineup))
    return []


def _start(
    session: Session, pool: Pool, lineup: list[Entrant], tables: int, purpose: Purpose, room: Room
) -> Match:
    tables = within_limits(lineup, pool.ladder.seats, tables)
    take_places(room, purpose, lineup, tables)
    return queue_match(session, pool, lineup, tables, purpose)


def _is_free(entrant: Entrant) -> bool:
    """A hosted entry runs as many times over as its owner has room for."""
    return not entrant.resting if entrant.hosted else entrant.free
