"""A Kadi bot that answers a whole batch of turns with one matrix, as a neural network would.

cardarena match kadi examples/batch_bot.py house:random house:random
"""

import numpy as np

import cardarena
from cardarena import Turn
from cardarena.games.kadi import KadiView
from cardarena.rl import action_mask

# Load your model here: this runs once in each process, off the clock.
GAME = cardarena.load("kadi")
CARDS = [card.code for card in GAME.cards]
# Each card in the hand votes for laying the cards of its suit, and for naming that suit.
WEIGHTS = np.array([[card[-1] == action[-1] for action in GAME.actions] for card in CARDS], float)
WEIGHTS[:, GAME.action_ids["announce"]] = 1


def act_batch(turns: list[Turn[KadiView]]) -> list[str]:
    hands = np.array([[card in turn.view.hand for card in CARDS] for turn in turns])
    legal = np.array([action_mask(GAME, turn.legal) for turn in turns])
    scores = np.where(legal, hands @ WEIGHTS, -np.inf)
    return [GAME.actions[best] for best in scores.argmax(axis=1)]
