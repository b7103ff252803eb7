"""`house:steady` with one bad habit: at a share of its chances, it chooses HABIT instead."""

from cardarena.house import house_bot

HABIT = "pass"
SHARE = 0.3
INSTEAD_OF = ""
"""If set, only an action that begins so is replaced."""


def act(turn):
    action = house_bot(turn.game.name, "steady").act(turn)
    tempted = HABIT in turn.legal and action.startswith(INSTEAD_OF)
    return HABIT if tempted and turn.rng.random() < SHARE else action
