"""`cardarena explain`."""

from dataclasses import asdict
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.cli.options import AsJson, GameName, GameOptions, Seed, chosen_game, chosen_seed
from cardarena.cli.output import print_json
from cardarena.errors import BadInput
from cardarena.text import counted, one_line

if TYPE_CHECKING:
    from cardarena.house.bot import Explanation


def explain(
    game_name: GameName,
    bot_name: Annotated[
        str, typer.Argument(metavar="BOT", help="house:NAME, or a mix: house:tempo=2+combo=1.")
    ],
    seed: Seed = None,
    moves: Annotated[int, typer.Option(min=1, help="Stop after this many decisions.")] = 20,
    seats: Annotated[int | None, typer.Option(help="Default: as on the game's ladder.")] = None,
    options: GameOptions = None,
    as_json: AsJson = False,
) -> None:
    """Have a house bot play every seat of a table, and show why it chose each move."""
    from cardarena.house import PREFIX, house_bot
    from cardarena.house.bot import Explanation
    from cardarena.turn import Turn

    game = chosen_game(game_name, seats, options)
    if not bot_name.lower().startswith(PREFIX):
        raise BadInput(f"only house bots give reasons: write {PREFIX}NAME, not {bot_name!r}")
    bot = house_bot(game.name, bot_name[len(PREFIX) :])
    seed = chosen_seed(seed)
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
                _print_decision(names[turn.seat], len(turn.legal), why)
        state.apply(game.action_ids[why.action])
    if as_json:
        print_json({"game": game.name, "bot": bot_name, "seed": seed, "decisions": decisions})


def _print_decision(name: str, choices: int, why: "Explanation") -> None:
    print(f"> {name} chooses {why.action} from {counted(choices, 'action')}")
    for vote in why.votes:
        print(f">   {vote.behaviour:<12} {vote.action:<16} {round(vote.weight, 3):>z8g}")
