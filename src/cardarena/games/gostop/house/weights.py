# Compiled with mypyc.
"""The numbers behind `playout.py`, in hundredths. weights.toml has each way of playing's.

They were fitted by policy gradient, on some millions of hands against the policy itself and
simpler bots, with winning the hand and its payment as the reward. They overlap, so one of
them alone says little.
"""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass
class Gains:
    """What one more card of a kind is worth to a pile, by how many it has. Junk goes in twos."""

    brights: list[int]
    # Once three brights are out of its reach.
    idle_bright: int
    animals: list[int]
    ribbons: list[int]
    junk: list[int]
    # These two are extra, while no other pile has any of the set.
    birds: list[int]
    ribbon_set: list[int]


@dataclass
class Weights:
    own: Gains
    rival: Gains
    # For playing a card, before and after a pair of its month has been captured: by how many
    # of the month are held, from 1, and then by how many lie on the table. A row weighs the
    # worth of the card, its best match, its other matches, the month's unseen cards and its
    # other held cards; then come a constant and the turns left.
    whole_month: list[list[list[int]]]
    last_pair: list[list[list[int]]]
    # In the order of the signs that `_merit_of_going` lists.
    going: list[int]
    # For a capture that scores enough to stop.
    stopping: int
    double_junk: int
    cup: int = 0
    rain_bright: int = 0
    shake: int = 0
    bomb: int = 0
    passing: int = 0


def _stored(*ways: str) -> list[Weights]:
    stored = tomllib.loads(
        files("cardarena.games.gostop.house").joinpath("weights.toml").read_text()
    )
    return [
        Weights(Gains(**each.pop("own")), Gains(**each.pop("rival")), **each)
        for each in (stored[way] for way in ways)
    ]


GODORI, STANDARD, MATGO = _stored("godori", "standard", "matgo")
