"""A connected bot, followed from Gateway to Gateway as its stream drops and returns."""

import time
from collections import defaultdict
from collections.abc import Callable

from cardarena.match import batches
from cardarena.match.spec import duration, fault, seconds
from cardarena.v1.play_pb2 import Answer, Batch, FaultKind, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Absent, Open, Ready, RelayRequest, RelayResponse, Reply
from cardarena_services.remote import BotAbsent, BotLeaving, OurFault
from cardarena_services.remote.relay import Relay
from cardarena_services.runtime.peers import is_serving
from cardarena_services.runtime.settings import Settings

_LOOK_SECONDS = 0.2
_SECONDS_A_DROP = 1.0


class ConnectedPlayer:
    """`gateway_of` gives the relay address for a version, or "" if it is not connected."""

    house = False

    def __init__(
        self, settings: Settings, version_id: int, gateway_of: Callable[[int], str]
    ) -> None:
        self._settings, self._version_id, self._gateway_of = settings, version_id, gateway_of
        self._relay: Relay | None = None
        self._interrupted = False
        self._grace_seconds = settings.grace_seconds
        """One allowance for the whole match, which bounds the thinking time that dropping buys."""

    def start(self, start: MatchStart) -> Ready:
        self._start = start
        response = self._open(resumed=False)
        if not response.HasField("ready"):
            kind = BotLeaving if response.absent.leaving else BotAbsent
            raise kind(f"a connected bot could not start: {response.absent.reason}")
        return response.ready

    def send(self, ask: batches.Ask) -> None:
        self._put(ask.packed())

    def receive(self) -> batches.Reply:
        return batches.reply_of(self._await_reply())

    def _put(self, batch: Batch) -> None:
        self._batch = batch
        if self._relay is not None:
            self._relay.send(RelayRequest(batch=batch))

    def _await_reply(self) -> Reply:
        so_far = Reply()
        while self._relay is not None:
            response = self._relay.receive()
            if response.HasField("reply"):
                return _joined(so_far, response.reply)
            so_far = _joined(so_far, response.absent.partial)
            before = self._grace_seconds
            self._await_return(self._relay.address, seconds(response.absent.silent))
            # It is not charged, but it is reported, so that Matchmaking knows the bot for slow.
            away = duration(before - self._grace_seconds)
            so_far = _joined(so_far, Reply(spent=away, excused=away))
            self._put(_remainder(self._batch, response.absent.partial))
        reason = f"it was away for over {self._settings.grace_seconds:g} s"
        return _joined(so_far, Reply(fault=fault(FaultKind.FAULT_KIND_GONE, reason)))

    def finish(self, end: MatchEnd) -> None:
        relay, self._relay = self._relay, None
        if relay is not None:
            relay.finish(end)

    def interrupt(self) -> None:
        self._interrupted = True
        if relay := self._relay:
            relay.close()

    def close(self) -> None:
        relay, self._relay = self._relay, None
        if relay is not None:
            relay.close()

    def _open(self, *, resumed: bool) -> RelayResponse:
        if self._interrupted:
            raise OurFault("the arena stopped it")
        if not (gateway := self._gateway_of(self._version_id)):
            return RelayResponse(absent=Absent(reason="it is not connected"))
        self._relay = Relay("Gateway", gateway, self._settings.secret)
        opening = Open(version_id=self._version_id, start=self._start, resumed=resumed)
        response = self._relay.ask(RelayRequest(open=opening))
        if not response.HasField("ready"):
            self.close()
        return response

    def _await_return(self, gateway: str, silent_seconds: float) -> None:
        self.close()
        # Each return brings a new allowance for latency, so even the briefest drop must cost.
        self._grace_seconds -= max(silent_seconds, _SECONDS_A_DROP)
        if self._grace_seconds <= 0:
            return
        give_up_at = time.monotonic() + self._grace_seconds
        while not self._open(resumed=True).HasField("ready") and time.monotonic() < give_up_at:
            if not is_serving(gateway):
                raise OurFault("the Gateway was lost")
            time.sleep(_LOOK_SECONDS)
        self._grace_seconds = give_up_at - time.monotonic()


def _joined(first: Reply, second: Reply) -> Reply:
    if not first.HasField("spent"):
        return second
    # Two answers show a repeat. Keeping more would let a bot swell the reply until it failed.
    by_table: dict[int, list[Answer]] = defaultdict(list)
    for answer in (*first.answers, *second.answers):
        by_table[answer.table].append(answer)
    return Reply(
        answers=[answer for answers in by_table.values() for answer in answers[:2]],
        spent=duration(seconds(first.spent) + seconds(second.spent)),
        excused=duration(seconds(first.excused) + seconds(second.excused)),
        fault=second.fault if second.HasField("fault") else None,
    )


def _remainder(batch: Batch, partial: Reply) -> Batch:
    answered = {(answer.table, answer.number) for answer in partial.answers}
    turns = [turn for turn in batch.turns if (turn.table, turn.number) not in answered]
    rest = Batch(match=batch.match, turns=turns, ended=batch.ended)
    if batch.HasField("time_left"):
        charged = seconds(partial.spent) - seconds(partial.excused)
        rest.time_left.CopyFrom(duration(max(0.0, seconds(batch.time_left) - charged)))
    return rest
