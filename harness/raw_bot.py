"""A bot written against nothing but the stubs that `proto/` generates."""

from queue import SimpleQueue

import grpc

from cardarena.v1 import arena_pb2, arena_pb2_grpc, play_pb2


class RawBot:
    def __init__(self, server, token, hello=None, **fields):
        self._channel = grpc.insecure_channel(server, [("grpc.enable_http_proxy", 0)])
        self._requests = SimpleQueue()
        self.responses = arena_pb2_grpc.ArenaServiceStub(self._channel).Play(
            iter(self._requests.get, None), metadata=[("authorization", f"Bearer {token}")]
        )
        self.ended = []
        self.match_ends = []
        self.standings = []
        if hello is not False:
            self.send(hello=arena_pb2.Hello(**{"ladder": "kadi", "bot": "raw", **fields}))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._requests.put(None)
        self._channel.close()

    def send(self, **message):
        self._requests.put(arena_pb2.PlayRequest(**message))

    def answer(self, batch, turns=None, choose=lambda turn: turn.legal[0]):
        answers = [
            play_pb2.Answer(table=turn.table, number=turn.number, action=choose(turn))
            for turn in (batch.turns if turns is None else turns)
        ]
        self.send(answers=arena_pb2.Answers(match=batch.match, answers=answers))

    def batches(self):
        """Each batch, until the arena ends the stream."""
        for response in self.responses:
            self.ended += [*response.batch.ended, *response.match_end.ended]
            if response.HasField("match_end"):
                self.match_ends.append(response.match_end)
            if response.HasField("standing"):
                self.standings.append(response.standing)
            if response.HasField("batch"):
                yield response.batch

    def play_on(self):
        for batch in self.batches():
            self.answer(batch)

    def refusal(self):
        try:
            for _ in self.responses:
                pass
        except grpc.RpcError as error:
            return error.code(), error.details()
        raise AssertionError("the stream ended with OK")
