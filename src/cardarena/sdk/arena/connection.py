"""Keeps a bot playing on an arena, through dropped streams, until it leaves."""

import random
import secrets
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import Protocol

import grpc

from cardarena.errors import CardarenaError
from cardarena.match.player import Player
from cardarena.match.remarks import model_use_in
from cardarena.match.spec import PROTOCOL_VERSION, seconds
from cardarena.sdk.arena.client import Server
from cardarena.sdk.arena.match_thread import MatchThread
from cardarena.streams import Duplex
from cardarena.v1 import arena_pb2
from cardarena.v1.arena_pb2 import Hello, PlayRequest, PlayResponse, Standing, Welcome
from cardarena.v1.arena_pb2_grpc import ArenaServiceStub
from cardarena.v1.play_pb2 import Answer, Fault, MatchEnd, MatchStart, TableEnd

_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
_HURRIED_PAUSE_SECONDS = 1.0
_WORTH_RETRYING = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
    grpc.StatusCode.DEADLINE_EXCEEDED,
)


class Watcher(Protocol):
    """Told what happens, on the thread that called `run`."""

    def welcomed(self, welcome: Welcome, *, again: bool) -> None: ...

    def progressed(self, tables: int, standing: Standing | None) -> None: ...

    def forfeited(self, fault: Fault) -> None: ...

    def missed(self, fault: Fault) -> None: ...

    def voided(self, reason: str) -> None: ...

    def dropped(self) -> None: ...


class Connection:
    """Plays as many matches at once as it is given players."""

    def __init__(
        self, server: Server, token: str, hello: Hello, players: Sequence[Player], watcher: Watcher
    ) -> None:
        self._server, self._token, self._watcher = server, token, watcher
        self._hello = Hello(protocol_version=PROTOCOL_VERSION, instance=secrets.token_hex(16))
        self._hello.max_matches = len(players)
        self._hello.MergeFrom(hello)
        self._idle = [MatchThread(player, self._answered) for player in players]
        self._why_given_up = ""
        self.model_use = Counter[str]()
        """The sums of ModelUse's fields."""
        self._counting = threading.Lock()
        self._playing: dict[str, MatchThread] = {}
        self._unconfirmed: set[str] = set()
        """Matches from an earlier stream that have not yet gone on in this one."""
        self._stream: Duplex[PlayRequest, PlayResponse] | None = None
        self._leaving = threading.Event()
        self._welcomed = False
        self._finished_tables = 0
        self._standing: Standing | None = None
        self._pause_seconds = _FIRST_PAUSE_SECONDS

    def leave(self) -> None:
        """Finish the open tables and take no more. Safe in a signal handler."""
        self._leaving.set()
        if stream := self._stream:
            stream.send(PlayRequest(leave=arena_pb2.Leave()))

    def run(self) -> None:
        """Returns once the bot has left. Raises CardarenaError if it is refused, or gives up."""
        try:
            while not self._play_one_stream():
                if self._leaving.is_set() and not self._playing:
                    break
                time.sleep(self._pause_seconds * random.uniform(0.5, 1))
                longest = _HURRIED_PAUSE_SECONDS if self._playing else _LONGEST_PAUSE_SECONDS
                self._pause_seconds = min(self._pause_seconds * 2, longest)
        finally:
            for thread in (*self._idle, *self._playing.values()):
                thread.close()
        if self._why_given_up:
            raise CardarenaError(f"the bot has left the ladder: {self._why_given_up}")

    def _answered(self, answers: Sequence[Answer]) -> None:
        """Called on each match's own thread."""
        for answer in answers:
            if answer.abandon:
                self._give_up(answer.error)
            if answer.HasField("model_use"):
                with self._counting:
                    self.model_use.update(model_use_in(answer))

    def _give_up(self, reason: str) -> None:
        """Here a table that is abandoned is lost, so a bot whose service is down takes no more."""
        self._why_given_up = self._why_given_up or reason
        if not self._leaving.is_set():
            self.leave()

    def _play_one_stream(self) -> bool:
        """Whether it ended because the bot has left."""
        # Open tables have only the grace period, so a connection that hangs is soon tried afresh.
        with self._server.open_channel(hurried=bool(self._playing)) as channel:
            stream = Duplex[PlayRequest, PlayResponse](ArenaServiceStub(channel).Play, self._token)
            with closing(stream):
                stream.send(PlayRequest(hello=self._next_hello()))
                self._stream = stream
                if self._leaving.is_set():
                    self.leave()
                was_live = False
                try:
                    for response in stream:
                        was_live = True
                        self._handle(response, stream)
                except grpc.RpcError as error:
                    if not self._welcomed or error.code() not in _WORTH_RETRYING:
                        raise self._server.explain(error) from None
                    if was_live:
                        self._watcher.dropped()
                    return False
                finally:
                    self._stream = None
        return True

    def _next_hello(self) -> Hello:
        hello = Hello()
        hello.CopyFrom(self._hello)
        if self._leaving.is_set():
            hello.table_limit = 0
        elif hello.HasField("table_limit"):
            taken = self._finished_tables + sum(thread.tables for thread in self._playing.values())
            hello.table_limit = max(0, hello.table_limit - taken)
        return hello

    def _handle(self, response: PlayResponse, stream: Duplex[PlayRequest, PlayResponse]) -> None:
        match response.WhichOneof("message"):
            case "batch":
                thread = self._playing[response.batch.match]
                thread.answer(response.batch, stream.send)
                self._note_ended(thread, response.batch.ended)
            case "match_start":
                self._start(response.match_start)
            case "match_end":
                self._end(response.match_end)
            case "standing":
                self._standing = response.standing
                self._report()
            case "welcome":
                self._welcome(response.welcome, stream)

    def _welcome(self, welcome: Welcome, stream: Duplex[PlayRequest, PlayResponse]) -> None:
        lost = self._playing.keys() - set(welcome.open_matches)
        finished = lost & set(welcome.finished_matches)
        if welcome.HasField("heartbeat_every"):
            heartbeat = PlayRequest(heartbeat=arena_pb2.Heartbeat())
            stream.keep_sending(heartbeat, seconds(welcome.heartbeat_every))
        self._watcher.welcomed(welcome, again=self._welcomed)
        if welcome.HasField("missed_forfeit"):
            self._watcher.missed(welcome.missed_forfeit)
        elif lost - finished:
            self._watcher.voided("the arena lost it while the stream was down")
        self._welcomed = True
        self._unconfirmed = set(self._playing)
        self._pause_seconds = _FIRST_PAUSE_SECONDS
        for match in lost:
            end = MatchEnd(match=match, void_reason="it ended while the stream was down")
            self._finished_tables += self._drop(end).tables * (match in finished)
        if lost - finished and self._hello.HasField("table_limit") and not self._leaving.is_set():
            # The limit just sent counted those tables as open, so say hello again.
            stream.close()

    def _start(self, start: MatchStart) -> None:
        self._unconfirmed.discard(start.match)
        if start.match in self._playing:
            return
        if not self._idle:
            # A match can end just as the stream drops, and its MatchEnd is then lost.
            ended = next(iter(self._unconfirmed or self._playing))
            self._drop(MatchEnd(match=ended, void_reason="it was abandoned"))
        thread = self._playing[start.match] = self._idle.pop()
        thread.start(start)

    def _drop(self, end: MatchEnd) -> MatchThread:
        thread = self._playing.pop(end.match)
        self._unconfirmed.discard(end.match)
        self._idle.append(thread)
        thread.finish(end)
        return thread

    def _end(self, end: MatchEnd) -> None:
        if end.match not in self._playing:
            return
        thread = self._drop(end)
        if end.void_reason:
            self._watcher.voided(end.void_reason)
        else:
            self._finished_tables += thread.tables - end.undealt_tables
            self._note_ended(thread, end.ended)
        self._report()

    def _note_ended(self, thread: MatchThread, ended: Sequence[TableEnd]) -> None:
        for table in ended:
            if table.HasField("fault") and table.table not in thread.ended:
                self._watcher.forfeited(table.fault)
            thread.ended.add(table.table)
        if ended:
            self._report()

    def _report(self) -> None:
        under_way = sum(len(thread.ended) for thread in self._playing.values())
        self._watcher.progressed(self._finished_tables + under_way, self._standing)
