"""Whether an arena holds many connected bots and a class's submissions without growing.

    python -m benchmarks.speed.load [--bots 500] [--students 200] [--minutes 15]

It starts the compose file's services on loopback, with their default settings and clock,
on real Postgres and Redis. The bots connect together and play throughout. From a fifth of
the way in, the students sign up and submit, spread over a third of the run. It reads /proc.
"""

import argparse
import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import grpc

from cardarena.sdk.arena.client import poll_pause
from cardarena.streams import CHANNEL_OPTIONS, NO_PROXY_OPTION, bearer
from cardarena.v1 import arena_pb2 as api
from cardarena.v1.arena_pb2_grpc import ArenaServiceStub
from cardarena.v1.play_pb2 import Answer
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus
from harness.servers import Postgres
from harness.stack import Stack, only_ladders
from harness.support import zip_of
from harness.user import TWO_LINE_BOT

LADDER = "gostop"
LADDERS = f"{only_ladders(LADDER)}[ladders.{LADDER}]\noptions = {{ hands = 1 }}\n"
BOTS_AN_OWNER = 5
SAMPLE_SECONDS = 5


class Crowd:
    """The arena's users. Each has a connection of its own."""

    def __init__(self, server):
        self._server = server
        self.began = time.monotonic()
        self.matches = Counter()
        self.first_match_seconds = {}
        self.verdict_seconds = []
        self.last_verdict_at = 0.0
        self.failures = Counter()

    def channel(self):
        apart = ("grpc.use_local_subchannel_pool", 1)
        return grpc.aio.insecure_channel(self._server, [*CHANNEL_OPTIONS, NO_PROXY_OPTION, apart])

    async def owner(self, name, bots):
        async with self.channel() as channel:
            signed = await ArenaServiceStub(channel).SignUp(api.SignUpRequest(owner=name))
        await asyncio.gather(*(self._bot(signed, f"bot{number}") for number in range(bots)))

    async def _bot(self, owner, name):
        """It never reconnects, so that a dropped stream shows."""
        async with self.channel() as channel:
            stream = ArenaServiceStub(channel).Play(metadata=bearer(owner.token))
            try:
                await stream.write(api.PlayRequest(hello=api.Hello(ladder=LADDER, bot=name)))
                async for response in stream:
                    if response.HasField("batch"):
                        await stream.write(first_legal(response.batch))
                    elif response.HasField("match_end") and not response.match_end.void_reason:
                        self.matches[owner.owner, name] += 1
                        waited = time.monotonic() - self.began
                        self.first_match_seconds.setdefault((owner.owner, name), waited)
            except (grpc.RpcError, asyncio.InvalidStateError):
                pass
            self.failures[f"a stream ended: {await stream.details()}"] += 1

    async def student(self, name, delay_seconds):
        """Makes the calls of `cardarena signup` and `submit`, with a bot that is its own."""
        await asyncio.sleep(delay_seconds)
        began = time.monotonic()
        code = zip_of({"bot.py": f"{TWO_LINE_BOT}# {name}\n"})
        async with self.channel() as channel:
            arena = ArenaServiceStub(channel)
            try:
                signed = bearer((await arena.SignUp(api.SignUpRequest(owner=name))).token)
                upload = api.SubmitRequest(ladder=LADDER, bot="mybot", chunk=code)
                await arena.Submit(iter([upload]), metadata=signed)
                status = "trial"
                while status == "trial":
                    await asyncio.sleep(poll_pause(began))
                    listed = await arena.ListBots(api.ListBotsRequest(), metadata=signed)
                    status = listed.bots[0].versions[0].status
            except grpc.RpcError as error:
                status = f"refused: {error.details()}"
        if status == "active":
            self.last_verdict_at = time.monotonic()
            self.verdict_seconds.append(self.last_verdict_at - began)
        else:
            self.failures[f"a submission was {status}"] += 1


def first_legal(batch):
    answers = [Answer(table=t.table, number=t.number, action=t.legal[0]) for t in batch.turns]
    return api.PlayRequest(answers=api.Answers(match=batch.match, answers=answers))


def usage(pid):
    """Resident MB, open descriptors, and CPU seconds with those of its ended children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (
        int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20,
        len(list(Path(f"/proc/{pid}/fd").iterdir())),
        sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"),
    )


async def drive(arena, options):
    seconds, crowd = 60 * options.minutes, Crowd(arena.server)
    class_begins, class_seconds = seconds / 5, seconds / 3
    people = [
        crowd.owner(f"owner{at}", min(BOTS_AN_OWNER, options.bots - at))
        for at in range(0, options.bots, BOTS_AN_OWNER)
    ] + [
        crowd.student(f"student{at}", class_begins + class_seconds * at / options.students)
        for at in range(options.students)
    ]
    everyone = asyncio.gather(*people)
    samples, loads = {name: [] for name in arena.processes}, []
    while time.monotonic() - crowd.began < seconds:
        await asyncio.sleep(SAMPLE_SECONDS)
        for name, process in arena.processes.items():
            samples[name].append(usage(process.pid))
        loads.append(os.getloadavg()[0])
        progress = len(crowd.matches), len(crowd.verdict_seconds), dict(crowd.failures)
        print("bots that have played, students passed, failures:", *progress, file=sys.stderr)
    held = report(arena, options, crowd, crowd.began + class_begins)
    print(f"load average: median {statistics.median(loads):.1f}, highest {max(loads):.1f}")
    report_usage(samples, seconds)
    everyone.cancel()
    with suppress(asyncio.CancelledError):
        await everyone
    return held


def spread(values):
    values = list(values) or [0]
    return (
        f"least {min(values):.0f}, median {statistics.median(values):.0f}, most {max(values):.0f}"
    )


def report(arena, options, crowd, class_began):
    """Whether every bot played, every student passed, and nobody was blamed."""
    matches = arena.all(Match)
    finished = [match for match in matches if match.status == MatchStatus.FINISHED]
    entrants = arena.all(Entrant)
    blamed = Counter(entrant.fault_kind for entrant in entrants if entrant.forfeits)
    lost = Counter(match.void_reason for match in matches if match.void_reason)
    tables, turns = sum(m.tables for m in finished), sum(each.turns for each in entrants)
    class_seconds = max(0, crowd.last_verdict_at - class_began)
    print(f"{len(finished)} matches, {tables} tables, {turns} turns; lost: {json.dumps(lost)}")
    print(f"played again: {sum(match.attempt > 1 for match in matches)}")
    print(f"{len(crowd.matches)} of {options.bots} bots played: {spread(crowd.matches.values())}")
    print(f"seconds to a first result: {spread(crowd.first_match_seconds.values())}")
    print(f"{len(crowd.verdict_seconds)} of {options.students} passed in {class_seconds:.0f} s")
    print(f"seconds to a verdict: {spread(crowd.verdict_seconds)}")
    print(f"forfeits: {json.dumps(blamed)}; failures: {json.dumps(crowd.failures)}")
    served = len(crowd.matches), len(crowd.verdict_seconds)
    return served == (options.bots, options.students) and not (blamed or crowd.failures)


def report_usage(samples, seconds):
    print(f"{'medians by fifth of the run':28}{'MB':26}{'descriptors':26}cores")
    for name, taken in samples.items():
        fifths = [taken[len(taken) * at // 5 : len(taken) * (at + 1) // 5] for at in range(5)]
        memory, descriptors = (
            "".join(f"{statistics.median(each[kind] for each in fifth):<5.0f}" for fifth in fifths)
            for kind in (0, 1)
        )
        print(f"{name:28}{memory:26}{descriptors:26}{(taken[-1][2] - taken[0][2]) / seconds:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--bots", type=int, default=500, choices=range(2001), metavar="N")
    parser.add_argument("--students", type=int, default=200, choices=range(501), metavar="N")
    parser.add_argument("--minutes", type=int, default=15, choices=range(1, 121), metavar="N")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Postgres()) as postgres,
        Stack(postgres.start(), Path(folder), ladders=LADDERS) as arena,
    ):
        held = asyncio.run(drive(arena, options))
    sys.exit(0 if held else "the arena did not hold the load")


if __name__ == "__main__":
    main()
