"""Sandboxed Kadi with the Runner in a network namespace of its own, nearby and 20 ms away.

    python -m benchmarks.speed.distant_runner [--rounds N]

It needs root and iproute2. Both cases go through one relay, which adds the delay.
"""

import argparse
import os
import subprocess
from contextlib import ExitStack, closing
from functools import partial

from benchmarks import comparing
from benchmarks.speed.full_stack import enter_authors, set_up, stack_rate
from cardarena_services.runtime.peers import is_serving
from harness.servers import Postgres
from harness.support import wait_until
from harness.wire import Wire

NEAR, FAR = "10.254.254.1", "10.254.254.2"
ROUND_TRIP_SECONDS = 0.02


def new_namespace(stack: ExitStack) -> str:
    name = f"arena{os.getpid()}"
    subprocess.run(["ip", "netns", "add", name], check=True)
    stack.callback(subprocess.run, ["ip", "netns", "delete", name])
    for command in (
        f"link add name {name} type veth peer name far netns {name}",
        f"address add {NEAR}/30 dev {name}",
        f"link set {name} up",
        f"-n {name} address add {FAR}/30 dev far",
        f"-n {name} link set far up",
    ):
        subprocess.run(["ip", *command.split()], check=True)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with closing(Postgres().start()) as postgres, ExitStack() as stack:
        namespace = new_namespace(stack)
        wire = stack.enter_context(Wire(f"{FAR}:7005", source=NEAR))
        arena = set_up(stack, postgres, ["hosted"], runner_address=wire.address)
        arena.kill("runner")
        arena.start("runner", "ip", "netns", "exec", namespace, CARDARENA_LISTEN=f"{FAR}:7005")
        wait_until(lambda: is_serving(wire.address), "the Runner")
        enter_authors(arena, ["hosted"])

        def rate(round_trip_seconds: float) -> float:
            wire.delay_seconds = round_trip_seconds / 2
            return stack_rate(arena, "hosted")

        measures = {"near": partial(rate, 0), "far": partial(rate, ROUND_TRIP_SECONDS)}
        near, far = comparing.interleaved(measures, rounds).values()
    comparing.print_row("Nearby", "20 ms away", "Ratio")
    comparing.print_row(comparing.rate(near), comparing.rate(far), comparing.ratio(far, near))


if __name__ == "__main__":
    main()
