"""The checks that every game must pass. They are seeded, so a failure repeats.

from cardarena.kit.conformance import check_game
check_game(MyGame)
"""

from cardarena.kit.conformance.configurations import configurations, random_configuration
from cardarena.kit.conformance.declarations import check_declarations
from cardarena.kit.conformance.fairness import check_deal
from cardarena.kit.conformance.rule import AnyGame, Nonconformance
from cardarena.kit.conformance.tables import check_table, play_out

__all__ = [
    "Nonconformance",
    "check_deal",
    "check_declarations",
    "check_game",
    "check_table",
    "configurations",
    "play_out",
    "random_configuration",
]

# In actions. A table this long has shown as much as several would.
_LONG_TABLE = 2000


def check_game(game_type: type[AnyGame], *, tables: int = 2, seed: int = 0) -> None:
    """Play up to `tables` tables for each seat count and option value, or raise Nonconformance."""
    check_declarations(game_type())
    for number, game in enumerate(configurations(game_type)):
        for table in range(tables):
            if check_table(game, seed + number * tables + table) > _LONG_TABLE:
                break
    check_deal(game_type(), seed=seed)
