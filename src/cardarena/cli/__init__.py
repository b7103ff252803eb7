"""The `cardarena` command. Commands import what they need when run, so `--help` is quick."""

import errno
import io
import os
import sys
from contextlib import suppress
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from cardarena.cli import account, arena, ask, games, new, own_bots, play, replay, reports, shenzhen
from cardarena.compiled import rules_build
from cardarena.errors import BadInput, CardarenaError
from cardarena.text import one_line

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"cardarena {version('cardarena')}, with {rules_build()} rules")
        raise typer.Exit


def _about(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Pit card-game bots against each other, on your machine or on an arena's ladders."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_about,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for commands in (
        (games.games, new.new, reports.match, reports.duel, reports.tournament, reports.tune),
        (ask.review, ask.ask, ask.exploit, replay.replay, ask.explain),
        (replay.export, new.train),
        (play.play, shenzhen.shenzhen, shenzhen.solve, games.new_game, games.check_game),
        (account.signup, arena.connect, arena.submit, arena.runtime),
        (own_bots.status, own_bots.logs, arena.challenge, own_bots.retire, own_bots.enter),
        (account.rotate_token, account.submit_token),
    ):
        for command in commands:
            app.command()(command)
    # The services add the operator's commands; this package never imports them.
    for plugin in entry_points(group="cardarena.commands"):
        plugin.load()(app)
    return app


def _run() -> None:
    try:
        try:
            build_app()(prog_name="cardarena")
        finally:
            with suppress(BrokenPipeError):
                print(end="", flush=True)
    except OSError as error:
        if isinstance(error, CardarenaError) or error.errno not in _NO_ROOM:
            raise
        # Python would try the output again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        what = error.filename or "the output, or a temporary file"
        raise CardarenaError(f"cannot write {what}: {os.strerror(error.errno).lower()}") from None


def main() -> None:
    # We fork only to exec, and say for ourselves what went wrong.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every terminal's encoding has the suits.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # An older console shows escape codes unless it is told.
    try:
        _run()
    except CardarenaError as error:
        print(f"error: {one_line(str(error), 2000)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
