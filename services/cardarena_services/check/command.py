"""`cardarena check`. It is among the services' commands, as it uses their sandbox."""

import re
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from cardarena.cli import options
from cardarena.cli.output import print_json
from cardarena.errors import CardarenaError
from cardarena.text import counted, one_line, printable


def check(
    ladder_name: options.LadderName,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=options.UPLOAD_HELP)],
    server: options.ServerAddress = options.DEFAULT_SERVER,
    authority: options.Authority = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a bot here as an arena would, and say whether it would be accepted."""
    from cardarena.sdk.arena.client import NoArena, Server
    from cardarena.sdk.bot.contents import BROUGHT
    from cardarena.sdk.bot.hosting import how_to_bring
    from cardarena.sdk.bot.packing import path_to_pack
    from cardarena_services.check.trial import check_bot, standard_arena

    path_to_pack(bot)
    target = Server.parse(server, authority)
    try:
        ladder, runtime = target.ladder(ladder_name), target.runtime()
        arena = f"the arena at {target.address}"
    except NoArena:
        ladder, runtime = standard_arena(ladder_name)
        arena = "a standard arena"
        print(
            f"No arena answers at {target.address}, so a standard one is assumed.", file=sys.stderr
        )
    verdict = check_bot(bot, ladder, runtime)
    verdict.missing_imports = {
        name: place
        for name, place in verdict.missing_imports.items()
        if place != BROUGHT or re.search(rf"\b{name}\b", verdict.reason)
    }
    if as_json:
        print_json({"passed": not verdict.reason, "arena": arena} | asdict(verdict))
    else:
        if verdict.reason and verdict.log:
            print(printable(verdict.log).rstrip("\n"), file=sys.stderr)
        for name, place in verdict.missing_imports.items():
            print(one_line(f"It imports {name} ({place}), which {arena} lacks."))
        if verdict.reason:
            for line in how_to_bring(verdict.missing_imports, runtime):
                print(printable(line))
        if verdict.unconfined:
            print(f"It ran outside the sandbox, and so without its limits: {verdict.unconfined}.")
    if verdict.reason:
        raise CardarenaError(f"{arena} would not accept {bot}: {verdict.reason}")
    if not as_json:
        where = "" if verdict.unconfined else " in the sandbox"
        played = f"It played {counted(verdict.tables, 'table')}{where} without a fault"
        print(one_line(f"{played}, so {arena} would accept it."))
