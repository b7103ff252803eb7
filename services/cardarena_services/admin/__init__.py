"""`cardarena admin`: the operator's commands, which work straight on the database.

They import what they need when run, so that `cardarena --help` loads no server code.
"""

import typer

from cardarena_services.admin import bots, data, ladders, matches, owners, rosters, seasons
from cardarena_services.admin.access import choose_database


def build_admin() -> typer.Typer:
    admin = typer.Typer(callback=choose_database, no_args_is_help=True)
    admin.add_typer(seasons.app, name="season")
    for commands in (
        (owners.signup, owners.audience, rosters.invite, owners.people),
        (owners.move_person, owners.remove_person, owners.cancel_code, owners.link, owners.rename),
        (owners.reset_token, owners.revoke, owners.ban, owners.unban),
        (bots.disqualify, matches.cancel, ladders.pause, ladders.resume, ladders.failures),
        (ladders.fair_play, data.prune, data.backup, data.restore, data.move),
    ):
        for command in commands:
            admin.command()(command)
    return admin
