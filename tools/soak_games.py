"""Play random tables over all seats and options, checking cap, legal actions and audit."""

import argparse
import time
from random import Random

from cardarena.errors import BadInput
from cardarena.games import game_names, game_type
from cardarena.kit.conformance import play_out
from cardarena.kit.conformance.declarations import random_configuration

TABLES_PER_CONFIGURATION = 10


def soak(name: str, seeds: range, audit_every: int) -> None:
    started = time.process_time()
    actions = longest = 0
    for seed in seeds:
        if seed == seeds.start or seed % TABLES_PER_CONFIGURATION == 0:
            game = random_configuration(game_type(name), Random(seed // TABLES_PER_CONFIGURATION))
        try:
            length = play_out(game.new(seed), Random(seed), audit_every=audit_every)
        except Exception as failure:
            failure.add_note(f"at {game}; repeat it with: --seed {seed} --tables 1 {name}")
            raise
        actions += length
        longest = max(longest, length)
    print(
        f"{name}: {len(seeds):,} tables sound, {actions:,} actions, longest {longest:,}, "
        f"{time.process_time() - started:.1f} s of CPU",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help="default: every game")
    parser.add_argument("--tables", type=int, default=1000, help="for each game (default: 1000)")
    parser.add_argument("--seed", type=int, default=0, help="of the first table (default: 0)")
    parser.add_argument("--audit-every", type=int, default=1, metavar="N", help="actions")
    arguments = parser.parse_args()
    if min(arguments.tables, arguments.audit_every) < 1:
        parser.error("--tables and --audit-every must be 1 or more")
    try:
        names = [game_type(name).name for name in arguments.games or game_names()]
    except BadInput as error:
        parser.error(str(error))
    for name in names:
        soak(name, range(arguments.seed, arguments.seed + arguments.tables), arguments.audit_every)


if __name__ == "__main__":
    main()
