"""A network's choice at a turn, alone or checked by playouts in which it plays every seat."""

from types import ModuleType
from typing import Any

import numpy as np

from cardarena.house.search import lead
from cardarena.kit.arrays import fill
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.features import Features
from cardarena.kit.network import Floats, Network
from cardarena.kit.state import State
from cardarena.turn import Turn

_MOST_CANDIDATES = 3
_WIDEST_GAP = 4.0
"""A move that scores this far below the favourite, one chance in 55, gets no playouts."""
_CAUTION = 0.8
"""The lead that a challenger needs over the favourite, in standard errors."""


class NetworkPlayer:
    """For a game with no amounts, whose `encoding` has `observe`."""

    def __init__(self, network: Network, encoding: ModuleType) -> None:
        self._network, self._encoding = network, encoding

    def favourite(self, turn: Turn[Any]) -> str:
        return str(turn.legal[int(self._scores(turn).argmax())])

    def shortlist(self, turn: Turn[Any], most: int, widest_gap: float) -> list[str]:
        """The favourite first, and no move that scores `widest_gap` below it."""
        scores = self._scores(turn)
        order = np.argsort(-scores, kind="stable")[:most]
        return [turn.legal[at] for at in order if scores[at] > scores.max() - widest_gap]

    def searched(self, turn: Turn[Any], playouts: int) -> str:
        names = self.shortlist(turn, _MOST_CANDIDATES, _WIDEST_GAP)
        if len(names) == 1:
            return names[0]
        game, samples = turn.game, playouts // len(names)
        states = []
        for _ in range(samples):
            sample = game.sample(turn.view, turn.rng.randbytes(SECRET_BYTES))
            for name in names:
                states.append(sample.copy())
                states[-1].apply(game.action_ids[name])
        self._play_out(states, sample.round)
        leads = np.reshape([lead(state, turn.seat) for state in states], (samples, len(names)))
        gains = leads - leads[:, :1]
        sure_gains = gains.mean(axis=0) - _CAUTION * gains.std(axis=0) / (samples - 1) ** 0.5
        return names[int(sure_gains.argmax())]

    def _scores(self, turn: Turn[Any]) -> Floats:
        """In the order of `turn.legal`."""
        features = self._encoding.features(turn.view)
        outputs = self._network.layers(fill(np.zeros(features.size, np.float32), features))[-1]
        return outputs[[turn.game.action_ids[name] for name in turn.legal]]

    def _play_out(self, states: list[State], this_round: int) -> None:
        """All at once, as a network is far quicker on many rows."""
        observe, actions = self._encoding.observe, len(states[0].game.actions)
        while True:
            asked, known, allowed = [], Features(), Features()
            for state in states:
                while not state.over and state.round == this_round:
                    if len(legal := state.legal()) > 1:
                        asked.append(state)
                        observe(state, state.seat, known)
                        allowed.members(legal, actions)
                        break
                    state.apply(legal[0])
            if not (states := asked):
                return
            observations = fill(np.zeros(known.size, np.float32), known).reshape(len(states), -1)
            masks = fill(np.zeros(allowed.size, np.int8), allowed).reshape(len(states), -1)
            chosen = self._network.best(observations, masks).tolist()
            for state, action in zip(states, chosen, strict=True):
                state.apply(action)
