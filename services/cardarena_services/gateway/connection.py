"""One connected bot's stream, for as long as it lasts."""

import asyncio

from cardarena.errors import BadInput, CardarenaError
from cardarena.v1.arena_pb2 import Heartbeat, Hello, PlayRequest, PlayResponse, Standing
from cardarena.v1.play_pb2 import MatchEnd
from cardarena.v1.relay_pb2 import Absent, Open, Ready
from cardarena_services.features.bots.connecting import Admitted
from cardarena_services.features.refusals import OverLimit
from cardarena_services.gateway.entrant import AwakeClock, ConnectedEntrant, Pulse

_MOST_UNREAD_MESSAGES = 64


class Connection:
    def __init__(
        self, admitted: Admitted, hello: Hello, clock: AwakeClock, latency_seconds: float
    ) -> None:
        self.pulse = Pulse(clock)
        self.has_left = False
        self.login = admitted.login
        self.presence = admitted.presence
        self.ready = Ready(wants_events=hello.wants_events, wants_endings=hello.wants_endings)
        self.outbox: asyncio.Queue[PlayResponse | None] = asyncio.Queue()
        """None follows the last message of a bot that has left."""
        self.broken: asyncio.Future[CardarenaError | None] = asyncio.Future()
        """Done when the stream must end at once, with the reason to give if there is one."""
        self.matches: dict[str, ConnectedEntrant] = {}
        self._latency_seconds = latency_seconds
        self._standing: Standing | None = None
        self._tables_left = admitted.presence.tables_left
        self._asked_to_leave = False

    @property
    def tables_left(self) -> int | None:
        return 0 if self._asked_to_leave else self._tables_left

    @property
    def busy(self) -> bool:
        return len(self.matches) >= self.presence.max_matches

    def send(self, response: PlayResponse) -> None:
        if self.outbox.qsize() >= _MOST_UNREAD_MESSAGES:
            self.cut(OverLimit("the bot has stopped reading its stream"))
        elif not self.broken.done():
            self.outbox.put_nowait(response)

    def hear(self, request: PlayRequest) -> None:
        kind = request.WhichOneof("message")
        self.pulse.hear(heartbeat=kind == "heartbeat")
        match kind:
            case "heartbeat":
                self.send(PlayResponse(heartbeat=Heartbeat()))
            case "answers":
                if entrant := self.matches.get(request.answers.match):
                    entrant.hear(request.answers)
                elif not request.answers.match:
                    raise BadInput("answers must name their batch's match")
            case "leave":
                self._asked_to_leave = True
            case _:
                raise BadInput("after Hello, send only Answers, Heartbeat or Leave")

    def tell_standing(self, standing: Standing) -> None:
        if standing != self._standing:
            self._standing = standing
            self.send(PlayResponse(standing=standing))

    def why_not(self, opening: Open) -> Absent | None:
        """Why the bot cannot take this match, if it cannot."""
        if opening.resumed:
            return None
        if self.tables_left is not None and opening.start.tables > self.tables_left:
            return Absent(reason="it is leaving", leaving=True)
        return Absent(reason="it is busy") if self.busy else None

    def join_match(self, opening: Open) -> ConnectedEntrant:
        entrant = self.matches[opening.start.match] = ConnectedEntrant(
            opening, self.send, self.pulse, self._latency_seconds
        )
        if self._tables_left is not None and not opening.resumed:
            self._tables_left -= opening.start.tables
        self.send(PlayResponse(match_start=opening.start))
        return entrant

    def leave_match(self, entrant: ConnectedEntrant, end: MatchEnd) -> None:
        if self.matches.get(end.match) is entrant:
            del self.matches[end.match]
            if self._tables_left is not None:
                self._tables_left += entrant.start.tables if end.void_reason else end.undealt_tables
            self.send(PlayResponse(match_end=end))

    def say_goodbye(self) -> None:
        self.has_left = True
        self.outbox.put_nowait(None)

    def cut(self, reason: CardarenaError | None = None) -> None:
        """The stream is over. Its matches wait for the bot to come back."""
        if not self.broken.done():
            self.broken.set_result(reason)
        for entrant in self.matches.values():
            entrant.drop()
