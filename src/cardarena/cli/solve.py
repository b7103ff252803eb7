"""`cardarena solve`: a win for a deal file, or a proof that there is none."""

import json
from pathlib import Path
from typing import Annotated

import typer


def solve(
    dealfile: Annotated[Path, typer.Argument(help="8 rows of 5 cards, or 5 rows of 8.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    partial: Annotated[
        bool, typer.Option("--partial", help="Allow missing cards, which count as collected.")
    ] = False,
    budget: Annotated[
        int, typer.Option(help="The most positions to examine, at about 200 bytes each.")
    ] = 2_000_000,
) -> None:
    """Solve a Shenzhen Solitaire deal, or prove that it cannot be won."""
    from cardarena.games.shenzhen import Shenzhen, read_deal
    from cardarena.games.shenzhen.scene import move_of
    from cardarena.house.shenzhen import solver

    game = Shenzhen()
    state = game.start(read_deal(dealfile, partial=partial))
    solution = solver.solve(state, budget)
    if as_json:
        moves = solution.moves if solution.solvable else ()
        answer = {"solvable": solution.solvable, "moves": moves, "positions": solution.positions}
        typer.echo(json.dumps(answer))
    elif solution.solvable:
        typer.echo(f"Solved in {len(solution.moves)} move{'s' * (len(solution.moves) != 1)}.")
        for number, name in enumerate(solution.moves, 1):
            action = game.action_ids[name]
            typer.echo(f"{number:3}. {move_of(state.board, action).label}")
            state.apply(action)
    elif solution.solvable is None:
        typer.echo(f"Undecided: the budget of {budget:,} positions ran out. Try a larger --budget.")
    elif stranded := solver.stranded(state):
        typer.echo(f"No solution: without the missing cards, {', '.join(stranded)} cannot leave.")
    else:
        typer.echo(f"No solution: every reachable position was tried ({solution.positions:,}).")
