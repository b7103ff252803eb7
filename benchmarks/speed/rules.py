"""Random play through the public API, beside OpenSpiel and RLCard, in turns a second of CPU.

python -m benchmarks.speed.rules [GAME ...] [--rounds N]
"""

import argparse
import random
import sys
import time
from functools import partial

import cardarena
from benchmarks import comparing

SECONDS = 0.6
PEER_OF = {"richman": "dou_dizhu", "oogaah": "dou_dizhu", "holdem": "universal_poker"}


def our_rate(name: str, *, views: bool) -> float:
    game, choice = cardarena.load(name), random.choice
    resign = game.action_ids.get("resign")
    began, turns, seed = time.process_time(), 0, 0
    while time.process_time() - began < SECONDS:
        state = game.new(seed := seed + 1)
        while not state.over:
            if views:
                state.view(state.seat)
            legal = state.legal()
            if resign is not None and len(legal) > 1:
                legal.pop()
            state.apply(choice(legal))
            turns += 1
    return turns / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=cardarena.game_names())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.one:
        print(our_rate(arguments.one[0], views=arguments.one[1] == "views"))
        return
    comparing.require_compiled()
    rows = {(name, "rules"): PEER_OF.get(name, "crazy_eights") for name in arguments.games}
    rows |= {(name, "views"): "uno" for name in arguments.games}
    measures = {peer: partial(comparing.peer_rate, peer, SECONDS) for peer in rows.values()}
    for row in rows:
        ours = partial(
            comparing.printed_number, [sys.executable, "-m", __spec__.name, "--one", *row]
        )
        measures |= {(*row, "compiled"): ours, (*row, "plain"): partial(ours, **comparing.PLAIN)}
    samples = comparing.interleaved(measures, arguments.rounds)
    comparing.print_row("Game", "What", "Compiled", "Plain", "Peer", "Its rate", "Ratio")
    for (name, kind), peer in rows.items():
        compiled, plain = (samples[name, kind, build] for build in ("compiled", "plain"))
        comparing.print_row(
            name,
            kind,
            *map(comparing.rate, (compiled, plain)),
            peer,
            comparing.rate(samples[peer]),
            comparing.ratio(compiled, samples[peer]),
        )


if __name__ == "__main__":
    main()
