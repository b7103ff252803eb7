"""`cardarena explain`."""

from dataclasses import asdict
from random import Random
from typing import Annotated

import typer

from cardarena.cli import options as shared
from cardarena.cli.output import print_json
from cardarena.errors import BadInput
from cardarena.text import counted, one_line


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
