"""The static facts that climbing games have in common."""

from cardarena.games.climbing.rules import MAX_ROUNDS, SEATS
from cardarena.kit.options import Option

SEAT_RANGE = range(SEATS, SEATS + 1)
ROUNDS = Option("rounds", "How many rounds make a table.", range(1, MAX_ROUNDS + 1), 4)
PHRASES = {
    "round": "Round {amount} begins, with {seat} to lead.",
    "deal": "{seat} is dealt {cards}.",
    "tribute": "{seat} must hand {cards} to {target}.",
    "gift": "{seat} gives {cards} back to {target}.",
    "pass": "{seat} passes.",
    "place": "{seat} takes place {amount} in this round.",
}
