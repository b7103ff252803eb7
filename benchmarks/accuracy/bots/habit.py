"""`house:steady` with one bad habit: at a share of its chances, it chooses HABIT instead."""

from cardarena.house import house_bot

HABIT = "pass"
"""An action, or several with `/` between them, of which it takes the first that is legal."""
SHARE = 0.3
INSTEAD_OF = ""
"""If set, only an action that begins so is replaced."""


def act(turn):
    action = house_bot(turn.game.name, "steady").act(turn)
    habits = [each for each in HABIT.split("/") if each in turn.legal]
    tempted = habits and action.startswith(INSTEAD_OF)
    return habits[0] if tempted and turn.rng.random() < SHARE else action
