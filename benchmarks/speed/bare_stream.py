"""A gRPC stream between two processes that carries turns and answers, and does nothing else."""

import multiprocessing
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from types import SimpleNamespace

import grpc

from cardarena.streams import NO_PROXY_OPTION, Duplex
from cardarena.v1.engine_pb2 import Ask, RefereeRequest, RefereeResponse, Replies, Reply, Step
from cardarena.v1.engine_pb2_grpc import EngineServiceStub, add_EngineServiceServicer_to_server
from cardarena.v1.play_pb2 import Answer, Batch, Turn

VIEW_BYTES = 150
LEGAL = ["9H", "9S", "draw"]


def _serve(pipe: Connection, batch_size: int) -> None:
    view = bytes(VIEW_BYTES)

    def referee(requests: Iterator[RefereeRequest], _: object) -> Iterator[RefereeResponse]:
        for number, _ in enumerate(requests):
            turns = [
                Turn(table=at, number=number, view=view, legal=LEGAL) for at in range(batch_size)
            ]
            yield RefereeResponse(step=Step(asks=[Ask(batch=Batch(turns=turns))]))

    server = grpc.server(ThreadPoolExecutor(1))
    add_EngineServiceServicer_to_server(SimpleNamespace(Referee=referee), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    pipe.send(port)
    threading.Event().wait()


def bare_rate(batch_size: int, seconds: float) -> float:
    """Turns a second, each built, sent, read and answered."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=_serve, args=(theirs, batch_size), daemon=True)
    server.start()
    try:
        with grpc.insecure_channel(f"127.0.0.1:{ours.recv()}", [NO_PROXY_OPTION]) as channel:
            stream = Duplex(EngineServiceStub(channel).Referee, "none")
            response = stream.ask(RefereeRequest())
            began, turns = time.perf_counter(), 0
            while time.perf_counter() - began < seconds:
                answers = [
                    Answer(table=turn.table, number=turn.number, action=turn.legal[0])
                    for turn in response.step.asks[0].batch.turns
                ]
                replies = Replies(replies=[Reply(answers=answers)])
                response = stream.ask(RefereeRequest(replies=replies))
                turns += len(answers)
            stream.close()
            return turns / (time.perf_counter() - began)
    finally:
        server.kill()
