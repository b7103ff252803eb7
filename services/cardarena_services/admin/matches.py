"""Commands about one match."""

from typing import Annotated

import typer

from cardarena_services.admin.access import transaction


def cancel(context: typer.Context, match: Annotated[int, typer.Argument(min=0)]) -> None:
    """Stop a match that is queued or running. None of its tables count, and nobody is blamed."""
    from cardarena_services.features.matches.queueing import cancel_match

    with transaction(context) as session:
        cancel_match(session, match, "the operator cancelled it")
    print(f"Match {match} is cancelled.")
