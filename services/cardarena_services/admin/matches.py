"""Commands about one match."""

from typing import Annotated

import typer

from cardarena_services.admin.access import organiser_of, tell


def cancel(context: typer.Context, match: Annotated[int, typer.Argument(min=0)]) -> None:
    """Stop a match that is queued or running. None of its tables count, and nobody is blamed."""
    from cardarena_services.features.organising import play

    tell(play.cancel(organiser_of(context), match))
