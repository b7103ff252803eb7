"""Real tables of real bots, played once for each lineup and kept, to be drawn from many times."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from random import Random

import numpy as np

import cardarena
from benchmarks.accuracy.bots.friends import ROLES
from cardarena.house import house_bot

FOLDER = Path(os.environ.get("REAL_PLAY", Path(__file__).parents[2] / "build" / "real-play"))


@dataclass(frozen=True)
class Setting:
    """A game as it is played here. Short tables keep the play to minutes."""

    name: str
    seats: int
    deals: int
    """Kept for each lineup. Each is played from every seat."""
    options: tuple[tuple[str, object], ...] = ()

    @cached_property
    def game(self) -> cardarena.Game:
        return cardarena.load(self.name, seats=self.seats, **dict(self.options))

    @property
    def sign(self) -> int:
        return -1 if self.game.low_score_wins else 1


def policy(game: str, name: str) -> Callable[[cardarena.Turn], str]:
    """A house bot, `starter`, `first` or `last` legal action, or `steady~20` with 20% lapses.

    `feeder` and `fed` sit together, and also take the seat of `fed`.
    """
    if name in ("first", "last"):
        return lambda turn: turn.legal[0 if name == "first" else -1]
    if name in ROLES.get(game, ()):
        return ROLES[game][name]
    if name == "starter":
        return import_module(f"cardarena.games.{game}.starter").act
    name, _, percent = name.partition("~")
    act, lapses = house_bot(game, name).act, int(percent or 0) / 100
    return lambda turn: turn.rng.choice(turn.legal) if turn.rng.random() < lapses else act(turn)


@cache
def scores_of(setting: Setting, policies: tuple[str, ...]) -> np.ndarray:
    """By deal, rotation and policy, less any luck that the game works out. Sort the policies."""
    file = FOLDER / f"{setting.name}-{setting.seats}-{setting.deals}-{'+'.join(policies)}.npy"
    if not file.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        np.save(file, _play(setting, policies, Random(file.name)))
    return np.load(file)


def _play(setting: Setting, policies: Sequence[str], rng: Random) -> np.ndarray:
    game, seats = setting.game, setting.seats
    acts = [policy(game.name, name) for name in policies]
    scores = np.zeros((setting.deals, seats, seats), dtype=np.float32)
    for deal in scores:
        secret, circle = rng.randbytes(16), rng.sample(range(seats), seats)
        for turned in range(seats):
            seating, state, actions = circle[turned:] + circle[:turned], game.new(secret), []
            names = [policies[at] for at in seating]
            while not state.over:
                legal = state.legal()
                if len(legal) == 1:
                    actions.append(legal[0])
                else:
                    told = [names.index("fed")] if names[state.seat] in ("feeder", "fed") else []
                    answer = acts[seating[state.seat]](cardarena.Turn.at(state, rng), *told)
                    actions.append(game.action_ids[answer])
                state.apply(actions[-1])
            luck = sum(np.array(each.luck) for each in game.reckon(secret, actions))
            deal[turned, seating] = np.array(state.scores()) - luck
    return scores
