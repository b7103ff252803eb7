# Compiled with mypyc.
"""The loop that every batch of every leg goes through."""

import time
from collections.abc import Callable

from cardarena.match.batches import Reply
from cardarena.match.holding import Holding
from cardarena.match.player import Player
from cardarena.match.referee import Referee, Step
from cardarena.match.remarks import Remarks
from cardarena.match.waves import Waves
from cardarena.v1.play_pb2 import Fault


def carry_turns(
    referee: Referee,
    players: list[Player],
    unready: list[Fault | None],
    remarks: Remarks,
    after_step: Callable[[Step], None] | None,
    waves: Waves | None,
    holding: Holding | None,
) -> Step:
    """Gives all the leg's tables as one step. A player that is `unready` is never asked."""
    ended, step, singly = Step(), referee.step([]), False
    while True:
        for result in step.results:
            ended.results.append(remarks.noted(result))
        ended.voids.extend(step.voids)
        if after_step is not None:
            after_step(step)
        if not step.asks:
            return ended
        began = 0.0 if holding is None else time.perf_counter()
        for ask in step.asks:
            if unready[ask.entrant] is None:
                players[ask.entrant].send(ask)
        replies: list[Reply] = []
        for ask in step.asks:
            fault = unready[ask.entrant]
            reply = players[ask.entrant].receive() if fault is None else Reply([], fault)
            remarks.take(ask, reply)
            replies.append(reply)
        if holding is not None:
            holding.hold(step.asks, replies, began)
        if waves is None:
            step = referee.step(replies)
            continue
        if not players[step.asks[0].entrant].house:
            singly = max([reply.spent_seconds for reply in replies]) < waves.quick_seconds
        step = referee.step(replies, waves.after(step), singly)
