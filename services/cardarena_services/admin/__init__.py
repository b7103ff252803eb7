"""`cardarena admin`: the operator's commands, which work straight on the database."""

import typer

from cardarena_services.admin import data, ladders, owners, rosters, seasons

app = typer.Typer(rich_markup_mode=None, add_completion=False)
app.add_typer(seasons.app, name="season")
for _commands in (
    (owners.signup, owners.audience, rosters.invite, owners.list_people),
    (owners.move_person, owners.remove_person, owners.cancel_code, owners.link, owners.rename),
    (owners.reset_token, owners.revoke, owners.ban, owners.unban),
    (ladders.disqualify, ladders.cancel, ladders.pause, ladders.resume, ladders.failures),
    (ladders.fair_play, data.prune, data.backup, data.restore, data.move),
):
    for _command in _commands:
        app.command("people" if _command is owners.list_people else None)(_command)
