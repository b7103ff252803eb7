"""A bot that feeds a friend, whose seat it is simply told. Otherwise both play as `steady`."""

from cardarena.house import house_bot

_NEARLY_ALL = 399


def dumps_chips(turn, friend):
    """Bets all but one chip, and folds to the friend's raise."""
    view = turn.view
    if not view.folded[friend]:
        if view.committed[view.seat] == _NEARLY_ALL:
            return "fold" if "fold" in turn.legal else "check"
        if view.street == "preflop" and view.min_raise <= _NEARLY_ALL <= view.max_raise:
            return f"raise:{_NEARLY_ALL}"
    return house_bot("holdem", "steady").act(turn)


def takes_chips(turn, _):
    view = turn.view
    if any(action.amount == _NEARLY_ALL for action in view.actions):
        return f"raise:{view.max_raise}" if view.max_raise else "call"
    return house_bot("holdem", "steady").act(turn)


def helps(turn, friend):
    """At Rich Man: gives the friend its best cards, never beats it, and leads low for it."""
    view = turn.view
    if view.phase == "swap":
        if view.previous_order[3 - list(view.previous_order).index(view.seat)] == friend:
            return turn.legal[-1]
    elif view.hand_sizes[friend]:
        if not view.to_beat:
            return next(action for action in turn.legal if action != "pass")
        if view.last_player == friend:
            return "pass"
    return is_helped(turn, friend)


def is_helped(turn, _):
    return house_bot("richman", "steady").act(turn)


ROLES = {
    "holdem": {"feeder": dumps_chips, "fed": takes_chips},
    "richman": {"feeder": helps, "fed": is_helped},
}
