"""A connected bot, followed from Gateway to Gateway as its stream drops and returns."""

import time
from collections import defaultdict
from collections.abc import Callable

from cardarena.match import batches
from cardarena.match.spec import duration, fault, seconds
from cardarena.v1 import play_pb2
from cardarena.v1.play_pb2 import Batch, Fault, FaultKind, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Absent, Open, Ready, RelayRequest, RelayResponse, Reply
from cardarena_services.remote import BotAbsent, BotLeaving, OurFault
from cardarena_services.remote.relay import Relay
from cardarena_services.runtime.peers import answers_ok, is_serving
from cardarena_services.runtime.settings import Settings

_LOOK_SECONDS = 0.2
_SECONDS_A_DROP = 1.0
_LAPSED = "Its time ran out after its stream had dropped, so this move was made for it."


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
        """One allowance for the whole match, which bounds how long its rivals wait."""
        self._may_lapse = False
        """Once its clock has run while it was away, running out of time is no forfeit."""
        self._untold: list[play_pb2.TableEnd] = []
        """From a batch that may never have reached it, and was not sent again."""

    def start(self, start: MatchStart) -> Ready:
        # A probe that could never reach the proxy shows nothing by failing later.
        self._start, self._proxy_answered = start, answers_ok(self._settings.proxy_address)
        response = self._open(resumed=False)
        if not response.HasField("ready"):
            kind = BotLeaving if response.absent.leaving else BotAbsent
            raise kind(f"a connected bot could not start: {response.absent.reason}")
        return response.ready

    def send(self, ask: batches.Ask) -> None:
        self._asked = ask.packed()
        self._asked.ended.extend(self._untold)
        self._untold = []
        self._put(self._asked)

    def receive(self) -> batches.Reply:
        packed = self._await_reply()
        if packed.fault.kind == FaultKind.FAULT_KIND_TIMEOUT:
            self._check_proxy()
            if self._may_lapse:
                packed.ClearField("fault")
                for turn in _remainder(self._asked, packed).turns:
                    packed.answers.add(table=turn.table, number=turn.number, note=_LAPSED)
        reply = batches.reply_of(packed)
        reply.may_lapse = self._may_lapse
        return reply

    def _put(self, batch: Batch) -> None:
        self._batch, self._put_at = batch, time.monotonic()
        if self._relay is not None:
            self._relay.send(RelayRequest(batch=batch))

    def _await_reply(self) -> Reply:
        so_far, seen = Reply(), False
        while self._relay is not None:
            response = self._relay.receive()
            if response.HasField("reply"):
                return _joined(so_far, response.reply)
            absent, dropped_at = response.absent, time.monotonic()
            so_far, seen = _joined(so_far, absent.partial), seen or absent.asked
            self._await_return(self._relay.address, seconds(absent.silent))
            away = time.monotonic() - max(dropped_at - seconds(absent.silent), self._put_at)
            # Each return brings a new allowance for latency, which would be time to think.
            charged = seen * (away + self._settings.latency_seconds)
            rest = _remainder(self._batch, absent.partial, charged)
            self._may_lapse |= seen
            if seen and self._relay is not None and _is_out_of_time(rest):
                # The turns pay for it, and not the bank. Matchmaking still learns that it was slow.
                self._untold = rest.ended[:]
                return _joined(so_far, _spending(away, 0, Fault(kind=FaultKind.FAULT_KIND_TIMEOUT)))
            so_far = _joined(so_far, _spending(max(away, charged), charged))
            self._put(rest)
        reason = f"it was away for over {self._settings.grace_seconds:g} s"
        return _joined(so_far, Reply(fault=fault(FaultKind.FAULT_KIND_GONE, reason)))

    def finish(self, end: MatchEnd) -> None:
        relay, self._relay = self._relay, None
        if relay is not None:
            end.ended.extend(self._untold)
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
        self._check_proxy()
        self._grace_seconds -= max(silent_seconds, _SECONDS_A_DROP)
        if self._grace_seconds <= 0:
            return
        give_up_at = time.monotonic() + self._grace_seconds
        while not self._open(resumed=True).HasField("ready") and time.monotonic() < give_up_at:
            if not is_serving(gateway):
                raise OurFault("the Gateway was lost")
            self._check_proxy()
            time.sleep(_LOOK_SECONDS)
        self._grace_seconds = give_up_at - time.monotonic()

    def _check_proxy(self) -> None:
        """Only this probe counts: a bot that is losing could stage any other sign."""
        if self._proxy_answered and not answers_ok(self._settings.proxy_address):
            raise OurFault("the arena's proxy was down")


def _spending(spent: float, charged: float, late: Fault | None = None) -> Reply:
    return Reply(spent=duration(spent), excused=duration(spent - charged), fault=late)


def _joined(first: Reply, second: Reply) -> Reply:
    if not first.HasField("spent"):
        return second
    # Two answers show a repeat. Keeping more would let a bot swell the reply until it failed.
    by_table: dict[int, list[play_pb2.Answer]] = defaultdict(list)
    for answer in (*first.answers, *second.answers):
        by_table[answer.table].append(answer)
    return Reply(
        answers=[answer for answers in by_table.values() for answer in answers[:2]],
        spent=duration(seconds(first.spent) + seconds(second.spent)),
        excused=duration(seconds(first.excused) + seconds(second.excused)),
        fault=second.fault if second.HasField("fault") else None,
    )


def _remainder(batch: Batch, partial: Reply, away_seconds: float = 0.0) -> Batch:
    answered = {(answer.table, answer.number) for answer in partial.answers}
    turns = [turn for turn in batch.turns if (turn.table, turn.number) not in answered]
    rest = Batch(match=batch.match, turns=turns, ended=batch.ended)
    charged = seconds(partial.spent) - seconds(partial.excused) + away_seconds
    if batch.HasField("time_left"):
        rest.time_left.CopyFrom(duration(max(0.0, seconds(batch.time_left) - charged)))
    for turn in rest.turns:
        if turn.HasField("time_left"):
            left = seconds(turn.time_left) - charged / len(batch.turns)
            turn.time_left.CopyFrom(duration(max(0.0, left)))
    return rest


def _is_out_of_time(batch: Batch) -> bool:
    timed: list[Batch | play_pb2.Turn] = [batch, *batch.turns]
    return any(each.HasField("time_left") and not seconds(each.time_left) for each in timed)
