"""`cardarena shenzhen` and `solve`: playing a deal of the solitaire, and solving one."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import AsJson, Partial, chosen_seed
from cardarena.cli.output import on_a_terminal, print_json
from cardarena.errors import BadInput
from cardarena.text import counted, one_line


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


def solve(
    dealfile: Annotated[Path, typer.Argument(help="8 rows of 5 cards, or 5 rows of 8.")],
    as_json: AsJson = False,
    partial: Partial = False,
    budget: Annotated[
        int | None,
        typer.Option(help="The most positions to try, of 200 bytes each. Default: 2 million."),
    ] = None,
) -> None:
    """Solve a Shenzhen Solitaire deal, or prove that it cannot be won."""
    from cardarena.games.shenzhen import Shenzhen, read_deal
    from cardarena.games.shenzhen.house import solver
    from cardarena.games.shenzhen.scene import move_of

    game = Shenzhen()
    state = game.start(read_deal(dealfile, partial=partial))
    budget = solver.DEFAULT_BUDGET if budget is None else budget
    solution = solver.solve(state, budget)
    if as_json:
        moves = solution.moves if solution.solvable else ()
        answer = {"solvable": solution.solvable, "moves": moves, "positions": solution.positions}
        print_json(answer)
    elif solution.solvable:
        print(f"Solved in {counted(len(solution.moves), 'move')}.")
        for number, name in enumerate(solution.moves, 1):
            action = game.action_ids[name]
            print(f"{number:3}. {move_of(state.board, action).label}")
            state.apply(action)
    elif solution.solvable is None:
        print(f"Undecided: the budget of {budget:,} positions ran out. Try a larger --budget.")
    elif stranded := solver.stranded(state):
        print(f"No solution: without the missing cards, {', '.join(stranded)} cannot leave.")
    else:
        print(f"No solution: every reachable position was tried ({solution.positions:,}).")
