"""`cardarena ask`, `exploit`, `explain` and `review`, which look into a bot's decisions."""

from collections import Counter
from contextlib import closing
from dataclasses import asdict
from itertools import islice, repeat
from pathlib import Path
from random import Random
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


def explain(
    game_name: shared.GameName,
    bot_name: Annotated[
        str, typer.Argument(metavar="BOT", help="house:NAME, or a mix: house:tempo=2+combo=1.")
    ],
    seed: shared.Seed = None,
    moves: Annotated[int, typer.Option(min=1, help="Stop after this many decisions.")] = 20,
    seats: shared.Seats = None,
    options: shared.GameOptions = None,
    as_json: shared.AsJson = False,
) -> None:
    """Have a house bot play every seat of a table, and show why it chose each move."""
    from cardarena.house import PREFIX, house_bot
    from cardarena.house.bot import Explanation
    from cardarena.turn import Turn

    game = shared.chosen_game(game_name, seats, options)
    if not bot_name.lower().startswith(PREFIX):
        raise BadInput(f"only house bots give reasons: write {PREFIX}NAME, not {bot_name!r}")
    bot = house_bot(game.name, bot_name[len(PREFIX) :])
    seed = shared.chosen_seed(seed)
    state, rng = game.new(seed), Random(seed)
    names = [f"Seat {seat}" for seat in range(game.seats)]
    if not as_json:
        print(f"{game} (--seed {seed})\n{one_line(bot_name)}: {bot.summary}")
        print("" if bot.explain else "It follows that one rule, so it has no weights to show.\n")

    decisions: list[dict[str, object]] = []
    told = 0
    while True:
        if not as_json:
            for event in state.events(None, told):
                print(game.narrate(event, names))
            told = len(state.log)
        if state.over or len(decisions) == moves:
            break
        turn = Turn.at(state, rng)
        why = bot.explain(turn) if bot.explain else Explanation(bot.act(turn), ())
        if len(turn.legal) > 1:
            decisions.append({"seat": turn.seat, "legal": turn.legal, **asdict(why)})
            if not as_json:
                choices = counted(len(turn.legal), "action")
                print(f"> {names[turn.seat]} chooses {why.action} from {choices}")
                for vote in why.votes:
                    weight = round(vote.weight, 3)
                    print(f">   {vote.behaviour:<12} {vote.action:<16} {weight:>z8g}")
        state.apply(game.action_ids[why.action])
    if as_json:
        print_json({"game": game.name, "bot": bot_name, "seed": seed, "decisions": decisions})


def review(
    game_name: shared.GameName,
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help=f"{shared.BOT_HELP} With --from, a player's name.")
    ],
    sources: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="PATH",
            help="Read tables, and play none: a replay, a folder of them, or a ladder's history.",
            allow_dash=True,
        ),
    ] = None,
    tables: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="Default: enough for thousands of moves.")
    ] = None,
    against: shared.Against = None,
    top: Annotated[int, typer.Option(min=0, max=100, help="The most mistakes to list.")] = 5,
    seats: shared.Seats = None,
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
    replays: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save the tables that are listed.")
    ] = Path(".cardarena", "review"),
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    as_json: shared.AsJson = False,
) -> None:
    """Have the house's search judge a bot's decisions, and sum its mistakes into habits."""
    from cardarena.workbench.review.report import review_of
    from cardarena.workbench.review.to_review import play_tables, read_tables
    from cardarena.workbench.setup import Clocks

    seed, clocks = shared.chosen_seed(seed), Clocks(bank, increment, table_clock)
    if not sources:
        game = shared.chosen_game(game_name, seats, options)
        played, conduct = play_tables(game, bot, against, tables, seed, jobs, clocks)
    elif options or any(each is not None for each in (against, seats, *clocks)):
        raise BadInput("--from plays nothing, so it takes no --against, --seats, --option or clock")
    else:
        played, conduct = read_tables(game_name, bot, sources, tables), []
        game = played[0].replay.game
    print_report(
        lambda: review_of(game, bot, played, conduct, seed, top, replays, jobs), as_json=as_json
    )
