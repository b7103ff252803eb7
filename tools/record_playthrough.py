"""Record the tables that pin a game's newest rules, in tests/games/playthroughs/NAME.json."""

import argparse
import json
from pathlib import Path

from cardarena.games import game_names, game_type
from harness.playthroughs import record

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "games" / "playthroughs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=str.lower, choices=game_names())
    parser.add_argument(
        "--replace", action="store_true", help="overwrite a version that was never released"
    )
    arguments = parser.parse_args()
    game = game_type(arguments.game)
    path = FOLDER / f"{game.name}.json"
    versions = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    version, tables = str(game.newest_rules), record(game)
    if versions.get(version, tables) != tables and not arguments.replace:
        parser.error(
            f"rules version {version} is already recorded, and differs: "
            "raise newest_rules, or pass --replace if it was never released"
        )
    versions[version] = tables
    # A line a table keeps the file short and its changes readable.
    blocks = [
        f'  "{number}": [\n' + ",\n".join(f"    {json.dumps(table)}" for table in kept) + "\n  ]"
        for number, kept in versions.items()
    ]
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")
    print(f"recorded {len(tables)} tables of {game.name} rules version {version} in {path}")


if __name__ == "__main__":
    main()
