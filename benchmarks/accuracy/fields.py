"""Fields of real bots, and their true results.

python -m benchmarks.accuracy.fields [GAME...]

That plays the tables now, which otherwise happens on first use.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from benchmarks.accuracy.real_play import Setting, scores_of

SETTINGS = {
    "kadi": Setting("kadi", 3, 500),
    "richman": Setting("richman", 4, 200, (("rounds", 2),)),
    "gostop": Setting("gostop", 3, 400, (("hands", 3),)),
}
HEADS_UP = {
    "kadi": Setting("kadi", 2, 1500),
    "gostop": Setting("gostop", 2, 1000, (("hands", 3), ("rules", "standard"))),
}
VARIED = {
    "kadi": ("steady", "random", "first", "starter", "steady~15", "beginner", "steady~40", "last"),
    "richman": ("steady", "random", "first", "starter", "combo", "beginner", "tempo", "last"),
    "gostop": ("steady", "random", "first", "starter", "greedy", "beginner", "steady~15", "last"),
}
WEAK = ("random", "first", "last")
LAPSES = (70, 50, 35, 60, 45)


@dataclass(frozen=True)
class Field:
    """Bot 0 is `steady`. On a ladder, the first `house` bots are house bots."""

    name: str
    setting: Setting
    bots: tuple[str, ...]
    house: int
    entries: range
    """Those that a final is played among."""
    circle: bool = False
    """Each entry plays as `steady`, but has its lapses when the next sits at its table."""

    def policies(self, lineup: Sequence[int]) -> list[str]:
        def at_ease(bot: int) -> bool:
            return not bot or bot % (len(self.bots) - 1) + 1 not in lineup

        return ["steady" if self.circle and at_ease(bot) else self.bots[bot] for bot in lineup]

    def scores(self, policies: tuple[str, ...]) -> np.ndarray:
        return scores_of(self.setting, policies)

    @property
    def widest_mean(self) -> float | None:
        return None


def fields_of(game: str) -> list[Field]:
    setting, varied = SETTINGS[game], VARIED[game]
    ring = 3 if game in HEADS_UP else 5
    lapsing = ("steady", *(f"steady~{percent}" for percent in LAPSES[:ring]))
    return [
        Field("three entries", setting, varied[:5], 2, range(2, 5)),
        Field("eight varied", setting, varied, 2, range(8)),
        Field("one strong", setting, ("steady", *WEAK * 3), 2, range(10)),
        Field("a circle", HEADS_UP.get(game, setting), lapsing, 1, range(1, ring + 1), circle=True),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(SETTINGS))
    for game in parser.parse_args().games:
        for field in fields_of(game):
            for lineup in combinations(range(len(field.bots)), field.setting.seats):
                scores_of(field.setting, tuple(sorted(field.policies(lineup))))


if __name__ == "__main__":
    main()
