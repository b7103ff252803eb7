"""Whether a bot that times its own turns can tell a rival's forced passes from chosen ones.

One table of Rich Man is open at a time. The watcher learns the best cut-off from every other
pass, with the truth given, and is scored on the rest. A guess is right half the time.
"""

import argparse
import json
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import fmean

import cardarena
from cardarena.house import house_bot
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.spec import clock_of
from cardarena.sdk.bot.source import bot_at
from cardarena.sdk.process.players import player_for

LOGGING = """
import json, time
log = open(__file__ + ".log", "w", buffering=1)
def choose(turn, share):
    return "pass" if "pass" in turn.legal and turn.rng.random() < share else turn.legal[-1]
"""
THINKER = """
def act(turn):
    print(json.dumps([turn.table, turn.view.round, len(turn.view.history)]), file=log)
    until = time.perf_counter() + {seconds}
    while time.perf_counter() < until:
        pass
    return choose(turn, 0.5)
"""
WATCHER = """
last = 0, None, 0
def act(turn):
    global last
    now, view, (then, where, length) = time.perf_counter(), turn.view, last
    seats = view.history_seats
    its = [at for at in range(length, len(seats)) if seats[at] == RIVAL[turn.table]]
    if where == (turn.table, view.round) and len(its) == 1 and view.history[its[0]] == "pass":
        print(json.dumps([[*where, its[0]], now - then]), file=log)
    last = time.perf_counter(), (turn.table, view.round), len(view.history)
    return choose(turn, 0.7)
"""


def watched_passes(seconds, tables, folder):
    """How long the watcher waited over each, and whether it was chosen."""
    game = cardarena.load("richman")
    (leg,) = plan_match(game, game.seats, tables, bytes(16), rotate=False)
    seats = {f"m/{plan.table}": plan.seating[:].index(0) for plan in leg}
    files = folder / "thinker.py", folder / "watcher.py"
    files[0].write_text(LOGGING + THINKER.format(seconds=seconds))
    files[1].write_text(f"{LOGGING}RIVAL = {seats}{WATCHER}")
    with ExitStack() as stack:
        players = [
            stack.enter_context(closing(player_for(bot_at(f, f.stem), game.name))) for f in files
        ]
        players += [HousePlayer(house_bot(game.name, "steady")) for _ in range(game.seats - 2)]
        for plan in leg:
            play_leg(MatchTerms("m", game, clock_of(10, 1), bytes(16)), [plan], players)
    chosen, seen = (map(json.loads, Path(f"{f}.log").read_text().splitlines()) for f in files)
    chosen = set(map(tuple, chosen))
    return [(waited, tuple(where) in chosen) for where, waited in seen]


def share_right(passes, cut, longer):
    """With forced and chosen passes weighed alike."""
    return fmean(
        fmean((waited > cut) == (truth == longer) for waited, truth in passes if truth == kind)
        for kind in (False, True)
    )


def score(passes):
    halves = passes[::2], passes[1::2]
    shares = []
    for known, unknown in (halves, halves[::-1]):
        rules = [(waited, longer) for waited, _ in known for longer in (False, True)]
        shares.append(share_right(unknown, *max(rules, key=lambda r: share_right(known, *r))))
    return fmean(shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=40)
    parser.add_argument("milliseconds", type=float, nargs="*", default=[0, 0.1, 0.5, 5])
    arguments = parser.parse_args()
    for milliseconds in arguments.milliseconds:
        with tempfile.TemporaryDirectory() as folder:
            passes = watched_passes(milliseconds / 1000, arguments.tables, Path(folder))
        print(f"{milliseconds:g} ms a choice: {score(passes):.0%} right, of {len(passes)} passes")
