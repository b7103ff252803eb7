"""`cardarena shenzhen`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import Partial, chosen_seed
from cardarena.cli.output import on_a_terminal
from cardarena.errors import BadInput
from cardarena.text import one_line


def shenzhen(
    dealfile: Annotated[
        Path | None, typer.Argument(help="The first deal: 8 rows of 5 cards, or 5 rows of 8.")
    ] = None,
    winnable: Annotated[
        bool, typer.Option("--winnable", help="Deal only games that the solver has won.")
    ] = False,
    partial: Partial = False,
    seed: Annotated[int | None, typer.Option(help="The number of the first random deal.")] = None,
) -> None:
    """Play Shenzhen Solitaire with the mouse or the keyboard."""
    from cardarena.games.shenzhen import Shenzhen, read_deal
    from cardarena.games.shenzhen.house import solve

    first = []
    if dealfile is not None:
        name = one_line(dealfile.name, 18)
        state = Shenzhen().start(read_deal(dealfile, partial=partial))
        if winnable and not solve(state, shortening=0).solvable:
            raise BadInput(f"the solver finds no win for {name}: leave out --winnable to play it")
        first.append((name, state))
    if not on_a_terminal():
        raise BadInput("this needs a terminal: `cardarena play shenzhen` works without one")

    from cardarena.terminal.canvas import CardApp
    from cardarena.terminal.shenzhen.patience import deals
    from cardarena.terminal.shenzhen.screen import Solitaire

    CardApp(Solitaire(chain(first, deals(chosen_seed(seed), winnable=winnable)))).play()
