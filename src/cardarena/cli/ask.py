"""`cardarena ask` and `cardarena exploit`, which put positions to a bot."""

from collections import Counter
from contextlib import closing
from itertools import islice, repeat
from pathlib import Path
from typing import Annotated, Literal

import typer

from cardarena.cli import options as shared
from cardarena.cli.output import print_json, print_report
from cardarena.cli.replay import opened
from cardarena.errors import BadInput
from cardarena.kit.game import HIDDEN
from cardarena.text import counted, one_line

_Bot = Annotated[str, typer.Argument(metavar="BOT", help=shared.BOT_HELP)]


def ask(
    game_name: shared.GameName,
    bot: _Bot,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay, or a PHH file.")],
    at: Annotated[
        int | None, typer.Option(min=0, help="After this many actions. Default: all in the file.")
    ] = None,
    seat: Annotated[int, typer.Option(min=0, help="Whose board, in a game of one seat.")] = 0,
    hand: Annotated[int | None, typer.Option(min=1, help="Which hand of the file.")] = None,
    times: Annotated[int, typer.Option(min=1, max=100_000, help="Ask so often, and count.")] = 1,
    seed: shared.Seed = None,
    as_json: shared.AsJson = False,
) -> None:
    """Show what a bot would play at a position from a replay, or a PHH hand that stops early."""
    from cardarena.match.replay import Replay
    from cardarena.sdk.process.jobs import Job
    from cardarena.sdk.process.players import shared_launch
    from cardarena.terminal.plain import scene_lines
    from cardarena.workbench.asking import Questioner
    from cardarena.workbench.setup import Clocks, named, set_up

    replay, unused = opened(
        file,
        hand,
        lambda it: Replay(it.game, it.secret, [[*it.actions]], [*it.players], [], [], []),
    )
    game, board = replay.game, seat if len(replay.boards) > 1 else 0
    if game.name != game_name:
        raise BadInput(f"{file} is a table of {game.name}, not of {game_name}")
    if unused or board >= len(replay.boards):
        raise BadInput(f"{file} has no such board" if board else "a replay takes --at, not --hand")
    actions = replay.boards[board]
    at = len(actions) if at is None else at
    state = next(islice(replay.positions(board), min(at, len(actions)), None))
    if state.over or at > len(actions):
        raise BadInput(f"nobody is to act there: give --at, from 0 to {len(actions) - state.over}")
    if not replay.scores and any(
        each.seat == state.seat and HIDDEN in each.cards for each in state.events(state.seat)
    ):
        raise BadInput(f"{file} does not give the cards of {replay.players[state.seat]}")
    with (
        set_up(game, named([bot]), seed, 1, Clocks(), debug=None) as setup,
        shared_launch(debug=setup.debug) as launch,
        closing(Job(launch, 1)) as job,
    ):
        answers = Questioner(job, setup.bots[0], setup.planner, "ask").answers(repeat(state, times))
    counts = dict(Counter(each.action for each in answers).most_common())
    action = next(iter(counts))
    note = next((each.whole.note for each in answers if each.whole and each.action == action), "")
    played = game.actions[actions[at]] if at < len(actions) else None
    if as_json:
        where = {"game": game.name, "bot": bot, "seed": setup.seed, "at": at, "seat": state.seat}
        print_json(where | {"action": action, "note": note, "counts": counts, "played": played})
        return
    names = [one_line(each, 60) for each in replay.players[replay.position_on(board) * game.solo :]]
    print(*scene_lines(game, state.scene(state.seat), names), "", sep="\n")
    said = ", ".join(f"{each} {counted(n, 'time')}" for each, n in counts.items())
    print(f"{one_line(bot)} plays {said if times > 1 else action} (--seed {setup.seed}).")
    for line in filter(None, (note and f"Its note: {note}", played and f"The file has {played}.")):
        print(one_line(line, 500))


def exploit(
    game_name: shared.GameName,
    bot: _Bot,
    hands: Annotated[int, typer.Option(min=2, max=1_000_000, help="How many to play.")] = 1000,
    bets_from: Annotated[
        Literal["preflop", "flop", "turn", "river"],
        typer.Option(help="The attacker does not bet or raise before this street."),
    ] = "turn",
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
    jobs: shared.Jobs = None,
    as_json: shared.AsJson = False,
) -> None:
    """Attack a heads-up hold'em bot that it may question, for a lower bound on its weakness."""
    from cardarena.workbench.exploit import run_exploit

    if game_name != "holdem":
        raise BadInput(f"only holdem has an attacker, and {game_name} has none")
    game = shared.chosen_game(game_name, 2, [*(options or ()), "hands=1"])
    print_report(lambda: run_exploit(game, bot, hands, bets_from, seed, jobs), as_json=as_json)
