"""A bot's stream, fed whatever a client could send."""

import asyncio
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from cardarena import BadInput
from cardarena.match.spec import duration
from cardarena.v1.arena_pb2 import Answers, Hello, Leave, PlayRequest, Standing, Welcome
from cardarena.v1.play_pb2 import Answer, Batch, MatchStart, Turn
from cardarena.v1.relay_pb2 import Open
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.connecting import Admitted
from cardarena_services.features.bots.models import Presence
from cardarena_services.features.refusals import OverLimit
from cardarena_services.gateway.connection import Connection
from cardarena_services.gateway.entrant import AwakeClock

small = st.integers(0, 3)
answers = st.builds(Answer, table=small, number=small, action=st.sampled_from(["draw", "x" * 9000]))
requests = st.one_of(
    st.builds(Answers, match=st.sampled_from(["m", "m", "old", ""]), answers=st.lists(answers)).map(
        lambda each: PlayRequest(answers=each)
    ),
    st.sampled_from([PlayRequest(), PlayRequest(hello=Hello()), PlayRequest(leave=Leave())]),
)


def new_connection():
    return Connection(
        Admitted(Owner(), Presence(max_matches=1), Welcome()), Hello(), AwakeClock(), 0.0
    )


@given(st.lists(requests, max_size=12))
def test_messages_in_any_order_give_a_small_reply_or_a_clear_error(sent):
    async def converse():
        connection = new_connection()
        entrant = connection.join_match(Open(start=MatchStart(match="m", tables=3)))
        turns = [Turn(table=table, number=2) for table in range(3)]
        asking = asyncio.create_task(entrant.ask(Batch(turns=turns, time_left=duration(60))))
        await asyncio.sleep(0)
        for request in sent:
            with suppress(BadInput):
                connection.hear(request)
        connection.cut()
        return await asking

    response = asyncio.run(converse())

    assert response.ByteSize() < 5000
    answered = {answer.table for answer in response.reply.answers if answer.number == 2}
    assert response.HasField("absent") or answered == {0, 1, 2}


def test_a_bot_that_stops_reading_is_cut_off_before_messages_pile_up():
    async def flood():
        connection = new_connection()
        for tables in range(1000):
            connection.tell_standing(Standing(tables=tables))
        return connection.outbox.qsize(), connection.broken.result()

    unread, reason = asyncio.run(flood())
    assert unread == 64
    assert isinstance(reason, OverLimit)
