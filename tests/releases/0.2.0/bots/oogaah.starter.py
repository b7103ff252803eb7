"""An Oogaah bot: send in the weakest squad that is allowed, and as many of them as it can."""

from cardarena import Turn
from cardarena.games.oogaah import OogaahView


def act(turn: Turn[OogaahView]) -> str:
    """Return one of turn.legal. The view's phase says what is being asked."""
    view = turn.view
    if view.phase == "play":
        squads = [action for action in turn.legal if action != "pass"]
        return min(squads, key=lambda squad: cost(squad, view), default="pass")
    if view.phase == "paladin":  # Taking cards back only slows us down.
        return "pass"
    if view.phase == "overseer":  # Shed all the Hordes that we can.
        return turn.legal[-1]
    # To try: use the other abilities. Actions are listed with "pass" first, then lowest first.
    return turn.legal[0]


def cost(squad: str, view: OogaahView) -> float:
    """Of "2xMAGE", "2xMAGE+BEING" or "BEING"."""
    if "BEING" in squad:
        return 100
    size, kind = squad.split("x")
    hand = list(view.hand)  # Lowest first.
    left_behind = hand.count(kind) - int(size)
    return hand.index(kind) + 4 * left_behind
