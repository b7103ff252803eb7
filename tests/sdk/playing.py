"""One bot at a table or two, without the command line's start-up."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path
from textwrap import dedent

import cardarena
from cardarena.house.bot import HouseBot
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.spec import clock_of
from cardarena.sdk.bot.source import find_bot
from cardarena.sdk.process.players import OverheardProcess, check_loads, player_for
from cardarena.v1.engine_pb2 import TablePlan

ACT = "\ndef act(turn):\n    return turn.legal[0]\n"
LINES = """import json, sys
for line in sys.stdin:
    turn = json.loads(line)
    print(json.dumps({"table": turn["table"], "action": turn["legal"][0]}))
"""


def write(folder, files):
    """From {name: text or bytes}."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder


def play(bot, clock=None):
    """The reason for the bot's forfeit, or "", and what it printed."""
    game, secret, printed = cardarena.load("kadi", seats=2), bytes(16), bytearray()
    launch = partial(OverheardProcess, listen=printed.extend)
    leg, *_ = plan_match(game, 2, 1, secret, rotate=True)
    terms = MatchTerms("m", game, clock or clock_of(), secret)
    with closing(player_for(find_bot(os.fspath(bot)), game.name, launch)) as player:
        check_loads(player)
        rival = player_for(find_bot("house:steady"), game.name)
        (table,) = play_leg(terms, leg, [player, rival]).tables
    return "".join(each.fault.reason for each in table.forfeits), printed.decode()


def play_script(bot, rivals_moves, name="holdem", tables=1, **options):
    """With the bot in seat 0, and a script for the others. Gives what it printed too."""
    game, printed, moves = cardarena.load(name, **options), bytearray(), rivals_moves.split()
    rival = HouseBot(lambda turn: moves.pop(0) if moves else turn.legal[0], "")
    launch = partial(OverheardProcess, listen=printed.extend)
    plans = [TablePlan(table=n, secret=bytes(16), seating=range(game.seats)) for n in range(tables)]
    with closing(player_for(find_bot(str(bot)), name, launch)) as player:
        check_loads(player)
        players = [player, *[HousePlayer(rival) for _ in range(game.seats - 1)]]
        terms = MatchTerms("m", game, clock_of(), bytes(16), trusted=True)
        outcome = play_leg(terms, plans, players)
    return outcome, printed.decode().splitlines()
