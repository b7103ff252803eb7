import asyncio
from concurrent.futures import ThreadPoolExecutor

from cardarena.v1.arena_pb2 import Hello
from cardarena_services.features.accounts.members import authenticate
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.bots.connecting import admit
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
