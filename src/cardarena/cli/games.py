"""`cardarena games`."""

import sys
from typing import Any

from cardarena.cli.options import AsJson
from cardarena.cli.output import print_json
from cardarena.games import broken_games, game_names, game_type
from cardarena.kit.options import option_text
from cardarena.text import one_line


def _described(name: str) -> dict[str, Any]:
    from cardarena.house import PREFIX, house_bots

    game = game_type(name)()
    return {
        "name": name,
        "title": game.title,
        "summary": game.summary,
        "seats": list(game.seat_range),
        "ladder_seats": game.ladder_seats,
        "rules_version": game.rules_version,
        "bots": [PREFIX + bot for bot in house_bots(name)],
        "options": [
            {
                "name": option.name,
                "allowed": option.allowed,
                "default": option_text(game.options[option.name]),
                "help": option.help,
            }
            for option in game.declared_options
        ],
    }


def games(as_json: AsJson = False) -> None:
    """List the games, with their options and house bots."""
    described = [_described(name) for name in game_names()]
    for why in broken_games():
        print(f"warning: {one_line(why, 1000)}", file=sys.stderr)
    if as_json:
        print_json(described)
        return
    for game in described:
        fewest, most = game["seats"][0], game["seats"][-1]
        print(f"{game['name']}: {game['summary']}")
        print(f"  seats    {most if fewest == most else f'{fewest} to {most}'}")
        print(f"  bots     {' '.join(game['bots'])}")
        for at, option in enumerate(game["options"]):
            setting = f"{option['name']}={option['default']}"
            print(f"  {'options' if at == 0 else '':8} {setting:26} {option['allowed']}")
        print()
