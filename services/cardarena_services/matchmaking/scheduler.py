"""Fills the workers' free slots with matches. Any number of schedulers may run at once."""

import logging
import time
from collections.abc import Sequence
from random import Random

import grpc
from sqlmodel import Session, select

from cardarena.ranking.final import SOLO_ENTRANTS
from cardarena.streams import bearer
from cardarena.v1.rating_pb2 import GetRatingsRequest, VersionRating
from cardarena.v1.rating_pb2_grpc import RatingServiceStub
from cardarena_services.db.database import Database, take_lock
from cardarena_services.features.accounts.quotas import check_one_challenge, forget_lapsed_uses
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.matches import leases, queueing
from cardarena_services.features.matches.models import MatchStatus, Purpose, Queue
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.features.seasons.hiding import seasons_under_way
from cardarena_services.features.seasons.knockout import advance_knockouts
from cardarena_services.features.seasons.lifecycle import SCHEDULING_LOCK
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.finals import queue_finals, queue_ties
from cardarena_services.matchmaking.gauges import Gauges
from cardarena_services.matchmaking.lineups import match_size
from cardarena_services.matchmaking.planner import plan
from cardarena_services.matchmaking.pool import PlayableLadders, Pool, read_pools
from cardarena_services.matchmaking.queueing import queue_match
from cardarena_services.matchmaking.room import Room, Usage
from cardarena_services.runtime import metrics
from cardarena_services.runtime.broker import PLAY_MATCH, celery_app
from cardarena_services.runtime.peers import channel_to, runners
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)

_TRIAL_DEALS = 2


class Scheduler:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._celery = celery_app(settings)
        self._ratings: dict[int, dict[int, VersionRating]] = {}
        self._revisions: dict[int, int] = {}
        self._rng = Random()
        self._gauges = Gauges()
        self._ladders = PlayableLadders()
        self._usage = Usage(settings.house_share)
        self._looked_at = time.monotonic()

    def schedule(self) -> None:
        self._learn_ratings()
        capacity = sum(each.capacity for each in runners(self._settings).values())
        with self._database.writing() as session:
            take_lock(session, SCHEDULING_LOCK)
            queueing.forget_lapsed_workers(session)
            forget_lapsed_uses(session)
            slots = queueing.worker_slots(session)
            ladders = self._ladders.read(session)
            unplayed = advance_seasons(session, ladders)
            ties = advance_knockouts(session, ladders)
            under_way = queueing.open_matches(session)
            pools = read_pools(
                session,
                ladders,
                under_way,
                self._ratings,
                hosting=capacity > 0,
                house_seconds=self._settings.house_seconds,
            )
            self._gauges.update(session, under_way, slots, capacity > 0)
            self._share_time(pools, slots[Queue.HOUSE])
            room = Room(slots, min(capacity, self._settings.hosted_matches or capacity))
            held_back = _fill_with_open_matches(room, pools, under_way)
            _queue_trials(session, pools, room)
            queue_finals(session, pools, unplayed, room)
            queue_ties(session, pools, ties, room, self._settings.match_seconds)
            if not self._usage.house_may_play:
                room.house = 0
            for each in plan(pools, room, self._settings.match_seconds, self._rng):
                queue_match(session, each.pool, each.lineup, each.tables, Purpose.LADDER)
            self._usage.begin(queueing.open_matches(session))
            due = leases.sweep(session, held_back)
        # Only after the commit, or a worker could miss the row.
        for match in due:
            if slots[match.queue]:
                self._celery.send_task(PLAY_MATCH, args=[match.id], queue=match.queue.value)
        metrics.SCHEDULING_ROUNDS.inc()

    def queue_challenge(self, version_ids: Sequence[int], most_tables: int) -> int:
        with self._database.writing() as session:
            take_lock(session, SCHEDULING_LOCK)
            ladders = self._ladders.read(session)
            for pool in read_pools(session, ladders, queueing.open_matches(session), self._ratings):
                by_id = {entrant.version_id: entrant for entrant in (*pool.active, *pool.finalists)}
                if version_ids and all(version in by_id for version in version_ids):
                    lineup = [by_id[version] for version in version_ids]
                    lineup[0].fresh_deals |= pool.ladder.id in seasons_under_way(session)
                    _check_challenge(pool, lineup)
                    check_one_challenge(session, lineup[0].owner_id)
                    lineup += [pool.anchor] * (pool.ladder.seats - len(lineup))
                    size = match_size(lineup, pool.ladder.seats, self._settings.match_seconds)
                    tables = min(most_tables or size, size)
                    return queue_match(session, pool, lineup, tables, Purpose.CHALLENGE).id
        raise NotNow("those bots are not all active and online on one ladder")

    def _learn_ratings(self) -> None:
        with self._database.reading() as session:
            revisions = session.exec(select(Ranking.id, Ranking.revision)).all()
        for ranking_id, revision in revisions:
            if revision == self._revisions.get(ranking_id, 0):
                continue
            try:
                fitted = RatingServiceStub(channel_to(self._settings.rating_address)).GetRatings(
                    GetRatingsRequest(ranking_id=ranking_id),
                    timeout=5,
                    metadata=bearer(self._settings.secret),
                )
            except grpc.RpcError as error:
                logger.info("Rating is %s, so older ratings serve", error.code().name.lower())
                return
            self._ratings[ranking_id] = {each.version_id: each for each in fitted.ratings}
            self._revisions[ranking_id] = fitted.revision

    def _share_time(self, pools: Sequence[Pool], house_slots: int) -> None:
        last, self._looked_at = self._looked_at, time.monotonic()
        self._usage.pass_time(self._looked_at - last, house_slots)
        for pool in pools:
            for entrant in (*pool.active, *pool.on_trial):
                entrant.used_seconds = self._usage.of(entrant, pool.ladder.id)


def _queue_trials(session: Session, pools: Sequence[Pool], room: Room) -> None:
    waiting = [(each, pool) for pool in pools for each in pool.on_trial if each.free]
    waiting.sort(key=lambda pair: (pair[0].used_seconds, pair[0].version_id))
    for entrant, pool in waiting:
        if room.has_place(Purpose.TRIAL, entrant.owner_id, hosted=True):
            room.take(Purpose.TRIAL, [entrant.owner_id], hosted=True)
            seats = pool.ladder.seats
            lineup = [entrant] + [pool.anchor] * max(1, seats - 1)
            queue_match(session, pool, lineup, _TRIAL_DEALS * seats, Purpose.TRIAL)


def _fill_with_open_matches(
    room: Room, pools: Sequence[Pool], under_way: Sequence[queueing.OpenMatch]
) -> list[int]:
    """Gives the challenges that must wait: for a slot, or for a connected bot's earlier matches."""
    places = {
        each.version_id: each.max_matches
        for pool in pools
        for each in (*pool.active, *pool.finalists)
        if each.kind == BotKind.CONNECTED
    }

    def may_wait(each: queueing.OpenMatch) -> bool:
        return each.match.purpose == Purpose.CHALLENGE and each.match.status == MatchStatus.QUEUED

    held_back = []
    for each in sorted(under_way, key=may_wait):
        connected = places.keys() & each.version_ids
        busy = any(places[version] <= 0 for version in connected)
        full = any(
            not room.has_place(Purpose.CHALLENGE, owner_id, hosted=each.hosted)
            for owner_id in each.owner_ids
        )
        if may_wait(each) and (busy or full):
            held_back.append(each.match.id)
        else:
            room.take(each.match.purpose, each.owner_ids, hosted=each.hosted)
        for version in connected:
            places[version] -= 1
    return held_back


def _check_challenge(pool: Pool, lineup: Sequence[Entrant]) -> None:
    if pool.ladder.paused:
        raise NotNow(f"the {pool.ladder.name} ladder is paused")
    if len(lineup) > max(pool.ladder.seats, SOLO_ENTRANTS * (pool.ladder.seats == 1)):
        raise NotNow(f"that is more bots than a match on {pool.ladder.name} seats")
    outsiders = [each for each in lineup if not each.house]
    if len(set(outsiders)) < len(outsiders):
        raise NotNow("a bot cannot play against itself")
    if any(not each.accepts_challenges or each.tables_left == 0 for each in outsiders):
        raise NotNow("a connected bot takes challenges only if it connects with --challenges")
