"""One peer's turns a second with random bots. It runs in the peers' own environment.

python benchmarks/speed/peer_rates.py NAME SECONDS
"""

import random
import sys
import time
from collections.abc import Callable

Episode = Callable[[], int]
"""Plays one game, and gives the number of times that a bot was asked."""

# Our default table. Its raises are half the pot, the pot and all in.
HOLDEM = (
    "universal_poker(betting=nolimit,bettingAbstraction=fchpa,numPlayers=2,numRounds=4,"
    "stack=400 400,blind=2 1,firstPlayer=2 1 1 1,"
    "numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1)"
)


def open_spiel(name: str) -> Episode:
    import pyspiel

    game, choice = pyspiel.load_game(name), random.choice

    def episode() -> int:
        state, turns = game.new_initial_state(), 0
        while not state.is_terminal():
            # Cards are dealt uniformly, so this spares it building a list of chances.
            turns += not state.is_chance_node()
            state.apply_action(choice(state.legal_actions()))
        return turns

    return episode


def open_spiel_with_tensor(name: str) -> Episode:
    import pyspiel

    game, choice = pyspiel.load_game(name), random.choice

    def episode() -> int:
        state, turns = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                turns += 1
            state.apply_action(choice(state.legal_actions()))
        return turns

    return episode


def uno() -> Episode:
    import rlcard

    env = rlcard.make("uno")

    def episode() -> int:
        (state, _), turns = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            turns += 1
        return turns

    return episode


def main(name: str, seconds: float) -> None:
    wall = time.perf_counter
    episode, clock = {
        "crazy_eights": lambda: (open_spiel(name), time.process_time),
        "dou_dizhu": lambda: (open_spiel(name), time.process_time),
        "universal_poker": lambda: (open_spiel(HOLDEM), time.process_time),
        "crazy_eights+tensor": lambda: (open_spiel_with_tensor("crazy_eights"), wall),
        "dou_dizhu+tensor": lambda: (open_spiel_with_tensor("dou_dizhu"), wall),
        "universal_poker+tensor": lambda: (open_spiel_with_tensor(HOLDEM), wall),
        "uno": lambda: (uno(), time.process_time),
    }[name]()
    episode()
    began, turns = clock(), 0
    while clock() - began < seconds:
        turns += episode()
    print(turns / (clock() - began))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
