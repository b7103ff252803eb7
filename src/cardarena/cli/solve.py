"""`cardarena solve`: a win for a deal file, or a proof that there is none."""

from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import AsJson, Partial
from cardarena.cli.output import print_json
from cardarena.text import counted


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
