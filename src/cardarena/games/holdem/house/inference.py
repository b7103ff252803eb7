"""What a seat's betting shows of its cards, for `review`."""

from cardarena.games.holdem.betting import Betting
from cardarena.games.holdem.hand import Hand
from cardarena.games.holdem.house.reading import Policy, Spot, holding_of
from cardarena.games.holdem.rules import HoldemState
from cardarena.turn import Turn
from cardarena.v1.games.holdem_pb2 import HoldemView

_DEALT_FOR_ONE_KEPT = 12
_SLIPS = 0.01
"""Added to an action's chance with any cards, as a rival need not play as we think."""


def likely_tables(turn: Turn[HoldemView], policy: Policy | None, count: int) -> list[HoldemState]:
    """Tables that look like the turn's, as often as rivals with that policy would have bet so."""
    view, deals = turn.view, range(_DEALT_FOR_ONE_KEPT * count)
    tables = [turn.game.sample(view, turn.rng.getrandbits(64)) for _ in deals]
    again, hand, weights = tables[0].copy(), tables[0].hand, [1.0 for _ in deals]
    betting = Betting(hand.betting.stakes, hand.starting_stacks(), view.button)
    betting.post()
    again.hand, again.seat = Hand(betting, hand.dealt, hand.runout), betting.actor
    for play in view.actions:
        action = f"raise:{play.amount}" if play.kind == "raise" else play.kind
        if policy and play.seat != view.seat and not view.folded[play.seat]:
            spot = Spot(Turn.at(again, turn.rng))
            for at, table in enumerate(tables):
                chances = policy(spot, holding_of(table.hand.holes[play.seat], spot.board))
                alike = sum(each for name, each in chances.items() if name.startswith(play.kind))
                weights[at] *= alike + _SLIPS
        again.apply(turn.game.action_ids[action])
    return turn.rng.choices(tables, weights, k=count)
