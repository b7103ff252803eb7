"""The operator's commands, which join `cardarena` through an entry point.

They import what they need when run, so that `cardarena --help` loads no server code.
"""

import logging
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from cardarena.errors import BadInput, CardarenaError
from cardarena_services.check.command import check
from cardarena_services.up.folder import DEFAULT_PATH

ServiceName = Literal["engine", "matchmaking", "rating", "gateway", "runner", "worker", "web"]
QueueName = Literal["house", "network"]


def up(
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="Where history is kept.")
    ] = DEFAULT_PATH,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The dashboard's port.")] = 8000,
    grpc_port: Annotated[int, typer.Option(min=0, max=65535, help="The bots' port.")] = 50051,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    ladders: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ladder settings. Default: ladders.toml in DIR, if any."),
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes for house matches.")] = 1,
    trust_bots: Annotated[
        bool,
        typer.Option("--trust-bots", help="Where there is no sandbox, run submissions without."),
    ] = False,
) -> None:
    """Run a whole arena on this machine, until Ctrl-C."""
    _refuse_windows()
    from cardarena_services.up.layout import lay_out
    from cardarena_services.up.run import run_arena

    shape = host, port, grpc_port, ladders, workers
    run_arena(data, lambda folder: lay_out(folder, *shape, trust_bots=trust_bots))


def serve(
    service: ServiceName,
    queue: Annotated[QueueName, typer.Option(help="A worker's queue.")] = "house",
) -> None:
    """Run one service, set up by CARDARENA_* variables."""
    _refuse_windows()
    from cardarena_services.up.supervisor import hold_lifeline

    hold_lifeline()
    from cardarena_services.runtime.games import register_games
    from cardarena_services.runtime.logs import configure_logs
    from cardarena_services.runtime.metrics import serve_metrics
    from cardarena_services.runtime.settings import load_settings

    # Matches share an interpreter, and one that waits 5 ms for it at every step crawls.
    sys.setswitchinterval(0.0005)
    settings = load_settings()
    configure_logs(service, settings)
    serve_metrics(settings)
    if settings.ladders_file:
        try:
            register_games(settings.ladders_file)
        except BadInput as error:
            # It may be half edited, and a service that restarts should still serve the rest.
            logging.getLogger(__name__).error("its games are not loaded: %s", error)
    arguments = [queue] if service == "worker" else []
    import_module(f"cardarena_services.{service}.service").serve(settings, *arguments)


def migrate(
    sole: Annotated[
        bool, typer.Option("--sole", help="No service is running, so free what they held.")
    ] = False,
) -> None:
    """Bring the database's schema, ladders and house bots up to date."""
    from cardarena_services.db import schema
    from cardarena_services.db.database import Database
    from cardarena_services.features.ladders.ladder_file import planned_ladders
    from cardarena_services.features.ladders.preparation import prepare_ladders
    from cardarena_services.features.matches.queueing import forget_running_services
    from cardarena_services.runtime.settings import load_settings

    settings = load_settings()
    plans = planned_ladders(settings.ladders_file)
    database = Database(settings.required("database_url"))
    schema.migrate(database)
    with database.writing() as session:
        warnings = prepare_ladders(session, plans)
        if sole:
            forget_running_services(session)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(f"The database is up to date. Ladders: {', '.join(plan.name for plan in plans)}")


def health(service: ServiceName) -> None:
    """Exit with 0 if the service in this container is serving."""
    from cardarena_services.probe import probe

    probe(service)


class _Admin(TyperGroup):
    """Loads its commands, and with them the server code, only once one is looked for."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        del self.commands

    @cached_property
    def commands(self) -> Any:  # type: ignore[override]
        return typer.main.get_group(import_module("cardarena_services.admin").app).commands


def admin(
    context: typer.Context,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help=f"The folder of `up`. Default: CARDARENA_DATABASE_URL, or {DEFAULT_PATH}.",
        ),
    ] = None,
) -> None:
    """Manage an arena's owners, ladders, seasons and data."""
    context.obj = data
    context.with_resource(_database_errors_in_a_line())


@contextmanager
def _database_errors_in_a_line() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from sqlalchemy.exc import SQLAlchemyError

        from cardarena_services.runtime.logs import brief

        if isinstance(error, SQLAlchemyError):
            raise CardarenaError(f"the database refused: {brief(error)}") from None
        raise


def _refuse_windows() -> None:
    if platform.system() == "Windows":
        raise CardarenaError("an arena does not run on Windows itself: use WSL, or docker compose")


def register(app: typer.Typer) -> None:
    for command in (check, up, serve, migrate, health):
        app.command()(command)
    app.add_typer(typer.Typer(cls=_Admin, callback=admin, no_args_is_help=True), name="admin")
