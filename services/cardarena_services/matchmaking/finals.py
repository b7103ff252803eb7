"""Starts matches for finals' fixtures, as entries and slots come free."""

from collections.abc import Mapping, Sequence

from sqlmodel import Session

from cardarena_services.features.matches.models import Purpose
from cardarena_services.features.seasons.fixtures import Unplayed
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.planner import take_places
from cardarena_services.matchmaking.pool import Pool
from cardarena_services.matchmaking.queueing import queue_match
from cardarena_services.matchmaking.room import Room
from cardarena_services.matchmaking.sizing import within_limits


def queue_finals(
    session: Session, pools: Sequence[Pool], unplayed: Mapping[int, Sequence[Unplayed]], room: Room
) -> None:
    """`unplayed` goes by ladder. Earlier rounds go first, and finals take turns round by round.

    A fixture whose entry is busy or away is passed over, so it holds up no other.
    """
    waiting = [
        (each.fixture.round - own[0].fixture.round, each, pool)
        for pool in pools
        if not pool.ladder.paused and (own := unplayed.get(pool.ladder.id))
        for each in own
    ]
    present = {each.version_id: each for pool in pools for each in pool.finalists}
    for _, each, pool in sorted(waiting, key=lambda waiter: waiter[0]):
        lineup = [present[entry] for entry in each.fixture.lineup if entry in present]
        hosted = any(entrant.hosted for entrant in lineup)
        if len(lineup) == len(each.fixture.lineup) and all(
            _is_free(entrant) and room.has_place(Purpose.FINAL, entrant.owner_id, hosted=hosted)
            for entrant in lineup
        ):
            seats = pool.ladder.seats
            lineup += [pool.anchor] * (max(seats, 2) - len(lineup))
            tables = within_limits(lineup, seats, each.tables)
            take_places(room, Purpose.FINAL, lineup, tables)
            match = queue_match(session, pool, lineup, tables, Purpose.FINAL)
            each.fixture.match_ids = [*each.fixture.match_ids, match.id]


def _is_free(entrant: Entrant) -> bool:
    """A hosted entry runs as many times over as its owner has room for."""
    return not entrant.resting if entrant.hosted else entrant.free
