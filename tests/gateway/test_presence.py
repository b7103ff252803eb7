import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from cardarena.v1.arena_pb2 import Hello
from cardarena_services.features.accounts.members import authenticate
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.bots.connecting import admit, sign_off
from cardarena_services.features.bots.presence import presence_of
from cardarena_services.gateway.calls import Transactions
from cardarena_services.gateway.connection import Connection
from cardarena_services.gateway.connections import Connections
from cardarena_services.runtime.settings import Settings
from harness.support import wait_until


def test_presence_is_renewed_while_a_crowds_calls_hold_every_thread(database):
    settings, hello = Settings(), Hello(ladder="kadi", bot="first")
    with database.writing() as session:
        login = authenticate(session, sign_up(session, "ada")[1])
        admitted = admit(session, settings, "here:1", login, hello)

    def seen_at():
        with database.reading() as session:
            return presence_of(session, admitted.presence.version_id).seen_at

    async def crowd():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        connections = Connections(Transactions(database), "here:1")
        connections.add(Connection(admitted, hello, connections.clock, 0))
        before = seen_at()
        renewing = asyncio.create_task(connections.keep_in_step())
        await asyncio.to_thread(wait_until, lambda: seen_at() > before, "a renewal", 8)
        renewing.cancel()

    asyncio.run(crowd())


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_bot_may_return_while_its_dropped_stream_is_signing_off(database):
    hello = Hello(ladder="kadi", bot="first", instance="same")
    with database.writing() as session:
        login = authenticate(session, sign_up(session, "ada")[1])

    def connect():
        with database.writing() as session:
            return admit(session, Settings(), "here:1", login, hello).presence

    def is_waiting():
        with database.engine.connect() as connection:
            waits = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
            return connection.scalar(text(f"{waits} AND datname = current_database()"))

    dropped = connect()
    with ThreadPoolExecutor(1) as threads, database.writing() as session:
        sign_off(session, dropped, for_good=False)
        returned = threads.submit(connect)
        wait_until(is_waiting, "the second Hello to meet the first's end")

    with database.reading() as session:
        assert presence_of(session, dropped.version_id).epoch == returned.result().epoch
