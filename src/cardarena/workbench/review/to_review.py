"""The tables for a review: played now, or read from files."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from cardarena.errors import BadInput
from cardarena.house import PREFIX, anchor_of, house_bot
from cardarena.kit.game import Game
from cardarena.match.histories import replays_in
from cardarena.match.replay import Replay
from cardarena.turn import Turn
from cardarena.workbench.match import play_match
from cardarena.workbench.review.judging import MADE_FOR_ONE_JUDGED, Judge, choices_in
from cardarena.workbench.setup import Clocks, named, set_up
from cardarena.workbench.showing import progress_bar
from cardarena.workbench.tally import Conduct, ConductTally

_DECISIONS_OF_A_SLOW_BOT = 200
_PILOT_TABLES = 8


class Played(NamedTuple):
    replay: Replay
    positions: list[int]
    """Those that the bot held."""


def play_tables(
    game: Game[Any, Any],
    bot: str,
    against: str | None,
    tables: int | None,
    seed: int,
    jobs: int | None,
    clocks: Clocks,
) -> tuple[list[Played], list[Conduct]]:
    enough = Judge(game).drawn_from
    given = named([bot, against or PREFIX + anchor_of(game.name)])
    lineup, played = [0] + [1] * (game.seats - 1), []
    with set_up(game, given, seed, jobs, clocks) as setup:
        count = tables or _tables_for(game, _DECISIONS_OF_A_SLOW_BOT if setup.slow else enough)
        bots, tally = [setup.bots[at] for at in lineup], ConductTally(setup.labels)
        results = []
        with progress_bar(count, show=True) as advance:
            outcomes = play_match(setup.planner, bots, count, jobs=setup.jobs, on_tables=advance)
            with closing(outcomes):
                for outcome in outcomes:
                    tally.add(outcome, lineup)
                    results += outcome.tables
    decisions = 0
    for table in sorted(results, key=lambda table: table.plan.table):
        replay = Replay.of(game, table, [each.label for each in bots])
        played.append(Played(replay, [table.plan.seating[:].index(0)]))
        # A weak bot's tables can be far longer than the house's, by which they were counted.
        decisions += sum(1 for _ in choices_in(*played[-1]))
        if not tables and decisions >= enough:
            break
    return played, tally.conduct()


def read_tables(game: str, player: str, paths: Sequence[Path], tables: int | None) -> list[Played]:
    """The first at which `player` sat, from replays, folders of them and ladders' histories."""
    played: list[Played] = []
    others, seen, decisions = dict[str, None](), set[str](), 0
    for replay in (replay for path in paths for replay in replays_in(path)):
        if replay.game.name != game:
            continue
        others |= dict.fromkeys(replay.players)
        held = [at for at, name in enumerate(replay.players) if name.lower() == player.lower()]
        # Downloads of a history overlap, and a copy would pass for more evidence.
        table = repr((replay.secret or replay.to_text(), replay.boards, held)) if held else ""
        if table and table not in seen:
            seen.add(table)
            played.append(Played(replay, held))
            decisions += sum(1 for _ in choices_in(replay, held))
            enough = Judge(replay.game).drawn_from
            if len(played) >= tables if tables else decisions >= enough:
                break
    if not others:
        raise BadInput(f"the input holds no table of {game}")
    if not played:
        known = ", ".join(list(others)[:20])
        raise BadInput(f"{player!r} sat at none of these tables: give one of {known}")
    return played


def sample_of(tables: list[Played], least: int, seed: int) -> list[dict[tuple[int, int], float]]:
    """For each table, decisions by position and step, and how many each stands for.

    Each kind of move gets as many as the next, so that a habit in a rare one can be seen.
    """
    kinds, sample = defaultdict(list), [dict[tuple[int, int], float]() for _ in tables]
    for table, each in enumerate(tables):
        for position, step, state, action in choices_in(*each):
            verb = re.split("[^a-z_]", state.game.actions[action])[0]  # None in a card's name.
            kinds[verb].append((table, position, step))
    left, rng = max(least, sum(map(len, kinds.values())) // MADE_FOR_ONE_JUDGED), Random(seed)
    for done, made in enumerate(sorted(kinds.values(), key=len)):
        left -= (count := min(len(made), max(left // (len(kinds) - done), 1)))
        for table, position, step in rng.sample(made, count):
            sample[table][position, step] = len(made) / count
    return sample


def _tables_for(game: Game[Any, Any], decisions: int) -> int:
    """Judged by a few tables of the house's."""
    act, rng, choices = house_bot(game.name, anchor_of(game.name)).act, Random(0), 1
    for state in map(game.new, range(_PILOT_TABLES)):
        for _ in range(game.max_actions):
            if state.over:
                break
            choices += len(state.legal()) > 1
            state.apply(game.action_ids[act(Turn.at(state, rng))])
    return min(math.ceil(decisions * _PILOT_TABLES / choices) * game.seats, decisions)
