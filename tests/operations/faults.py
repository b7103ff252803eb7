"""Things that go wrong with a running arena, and the bots that play through them."""

import os
import signal
from contextlib import ExitStack, suppress
from functools import partial

import grpc
from sqlalchemy.exc import DBAPIError
from sqlmodel import col, select

from cardarena.streams import bearer
from cardarena.v1.matchmaking_pb2 import QueueChallengeRequest
from cardarena.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion
from cardarena_services.features.matches.models import OPEN, Entrant, Match, MatchStatus, Queue
from cardarena_services.runtime.peers import channel_to
from cardarena_services.runtime.periodic import Periodic
from harness.ladders import LADDER
from harness.local_arena import processes
from harness.stack import SERVICES
from harness.support import wait_until
from harness.wire import Wire
from tests.operations.proxy import Proxy

# It dawdles, so that a fault nearly always finds it in mid-match.
BOT = """
    import time

    MAX_TABLES = 2

    def act(turn):
        time.sleep(0.03)
        return turn.legal[0]
"""


class Play(ExitStack):
    """Keeps house, hosted and connected bots playing on one ladder. It mends nothing."""

    def __init__(self, arena):
        super().__init__()
        self.arena = arena

    def begin(self):
        proxy = self.enter_context(Proxy(self.arena, self.arena.folder, "none"))
        self.wire = self.enter_context(Wire(f"127.0.0.1:{proxy.http_port}"))
        self.connected = [self._connect() for _ in range(2)]
        author = self.arena.user()
        author.ok("submit", LADDER, author.write("bot.py", BOT), "--name", "hosted")
        with self.arena.database.reading() as session:
            quick = select(BotVersion.id).join(Bot)
            quick = quick.where(col(Bot.name).in_(["house:random", "house:steady"]))
            self._house_lineup = session.exec(quick).all()
        self.enter_context(Periodic("asking for house matches", 0.4, self._ask_for_a_house_match))

    def has_resumed(self, since):
        """Every bot has finished a match made after `since`, and no older one is still open."""
        with suppress(DBAPIError), self.arena.database.reading() as session:
            older = select(Match.id).where(col(Match.status).in_(OPEN), Match.created_at < since)
            newer = session.exec(
                select(Match.queue, BotVersion.kind, BotVersion.id)
                .select_from(Match)
                .join(Entrant)
                .join(BotVersion)
                .where(Match.status == MatchStatus.FINISHED, Match.created_at > since)
            ).all()
            outsiders = {version for _, kind, version in newer if kind != BotKind.HOUSE}
            return (
                len(outsiders) == len(self.connected) + 1
                and any(queue == Queue.HOUSE for queue, _, _ in newer)
                and not session.exec(older).first()
            )
        return False

    def _connect(self):
        user = self.arena.user()
        # A bot that asks for a number of tables is never rested as settled.
        endless = "--name", "connected", "--tables", 10**9
        bot = user.write("bot.py", BOT)
        through_the_wire = {"CARDARENA_SERVER": self.wire.address, "CARDARENA_TOKEN": user.token}
        return user.start("connect", LADDER, bot, *endless, **through_the_wire)

    def _ask_for_a_house_match(self):
        """House bots soon settle, and their worker would then have nothing to lose."""
        address = self.arena.environment("matchmaking")["CARDARENA_LISTEN"]
        with suppress(DBAPIError, grpc.RpcError):
            if not self.arena.all(Match, col(Match.status).in_(OPEN), Match.queue == Queue.HOUSE):
                MatchmakingServiceStub(channel_to(address)).QueueChallenge(
                    QueueChallengeRequest(version_ids=self._house_lineup),
                    timeout=5,
                    metadata=bearer(self.arena.secret),
                )


def kill(service, play):
    """It is started again, as compose's restart policy and `up` both would."""
    play.arena.kill(service)
    play.arena.start(service)
    play.arena.wait_for(service)


def kill_within(service, part, play):
    """Every process of that kind that the service has started."""

    def found():
        family = {play.arena.processes[service].pid}
        listed = processes()
        for _ in range(2):
            family |= {pid for pid, parent, _ in listed if parent in family}
        return [pid for pid, _, command in listed if pid in family and part in command]

    for pid in wait_until(found, f"a {part} process"):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def freeze_a_worker(play):
    arena = play.arena
    worker = arena.processes["network-worker"]
    running = Match.status == MatchStatus.RUNNING, Match.queue == Queue.NETWORK
    wait_until(lambda: arena.all(Match, *running), "a match to freeze")
    worker.send_signal(signal.SIGSTOP)
    wait_until(lambda: not arena.all(Match, *running), "its leases to lapse")
    worker.send_signal(signal.SIGCONT)


def restart(server, play):
    getattr(play.arena, server).stop()
    getattr(play.arena, server).start()


FAULTS = {
    **{f"kill {service}": partial(kill, service) for service in SERVICES},
    "kill the Engine's referees": partial(kill_within, "engine", "refereeing"),
    "kill the Runner's referees": partial(kill_within, "runner", "refereeing"),
    "kill the bots' parents": partial(kill_within, "runner", "launcher.py"),
    "freeze a worker": freeze_a_worker,
    "restart Postgres": partial(restart, "postgres"),
    "restart Redis": partial(restart, "redis"),
    "flush Redis": lambda play: play.arena.redis.flush(),
    "cut connections": lambda play: play.wire.cut(),
    # Longer than a batch may take, so only heartbeats keep it from being a timeout.
    "network blip": lambda play: play.wire.blip(12),
}


def drawn_faults(count, rng):
    """Each kind comes once before any comes again."""
    names = []
    while len(names) < count:
        names += rng.sample(list(FAULTS), len(FAULTS))
    return names[:count]
