"""`house:steady` with one bad habit: at a share of its chances, it chooses HABIT instead."""

from cardarena.house import house_bot

HABIT = "pass"
SHARE = 0.3


def act(turn):
    if HABIT in turn.legal and turn.rng.random() < SHARE:
        return HABIT
    return house_bot(turn.game.name, "steady").act(turn)
