"""Runs a Celery worker on one queue."""

import os
import socket
import threading
import warnings
from contextlib import suppress

from celery import signals
from celery.exceptions import SecurityWarning
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import col, delete

from cardarena_services.db.database import Database
from cardarena_services.db.schema import open_database
from cardarena_services.features.bots.presence import RENEW_SECONDS
from cardarena_services.features.matches.models import Queue, WorkerBeat
from cardarena_services.runtime.broker import PLAY_MATCH, celery_app
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.settings import Settings
from cardarena_services.worker.playing import play_match


class _Beat:
    """Tells Matchmaking how many matches to keep under way."""

    def __init__(self, settings: Settings, database: Database, queue: Queue) -> None:
        self._settings, self._database, self._queue = settings, database, queue
        self.name = f"{queue}@{socket.gethostname()}:{os.getpid()}"
        # A house match only computes, so each house worker keeps one of the Engine's cores busy.
        self.slots = 1 if queue == Queue.HOUSE else settings.network_slots
        self.stopping = threading.Event()
        self._announced = False

    def __call__(self) -> None:
        with self._database.writing() as session:
            if self.stopping.is_set():
                session.exec(delete(WorkerBeat).where(col(WorkerBeat.name) == self.name))
            else:
                session.merge(WorkerBeat(name=self.name, queue=self._queue, slots=self.slots))
        if not self._announced:
            self._announced = True
            wake_matchmaking(self._settings)


def serve(settings: Settings, queue_name: str) -> None:
    queue = Queue(queue_name)
    settings.strong_secret()
    app = celery_app(settings)
    database = open_database(settings)
    beat = _Beat(settings, database, queue)

    def play(match_id: int) -> None:
        play_match(settings, database, beat.name, match_id, beat.stopping)

    def drain(**_: object) -> None:
        """Open matches deal no more tables. Any that outlast the drain go to another worker."""
        beat.stopping.set()
        beating.wake()
        deadline = threading.Timer(max(settings.drain_seconds, 0.1), os._exit, [0])
        deadline.daemon = True
        deadline.start()

    app.task(name=PLAY_MATCH)(play)
    # We accept only JSON, which Celery itself counts as safe to run as root.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_shutting_down.connect(drain, weak=False)
    with Periodic("announcing this worker", RENEW_SECONDS, beat) as beating:
        app.Worker(
            hostname=beat.name,
            queues=[queue.value],
            pool_cls="solo" if queue == Queue.HOUSE else "threads",
            concurrency=beat.slots,
            # With threads, a tight prefetch limit idles the pool while acknowledgements wait.
            prefetch_multiplier=1 if queue == Queue.HOUSE else 4,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    with suppress(SQLAlchemyError):
        beat()
