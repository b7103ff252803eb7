"""The policies of `beginner` and `steady`, for any seats and stakes."""

from cardarena.games.holdem.house.reading import Holding, Spot

_HALF_POT, _POT = 1, 2
_OPEN_ENDED = 8
_SHARE_FOR_AN_OUT = 0.022


def beginner(spot: Spot, holding: Holding) -> dict[str, float]:
    view = spot.view
    if holding.standing > 0.9 and spot.level < 20 * view.big_blind:
        return {spot.raising(_HALF_POT): 1}
    if spot.preflop:
        needed = 0.2 if view.to_call <= 4 * view.big_blind else 0.75
    else:
        needed = 0 if holding.outs >= _OPEN_ENDED else 0.55
    return {spot.stay if holding.standing > needed else spot.give_up: 1}


def steady(spot: Spot, holding: Holding) -> dict[str, float]:
    if spot.preflop:
        return {_before_the_flop(spot, 1 - holding.standing): 1}
    return _facing_a_bet(spot, holding) if spot.view.to_call else _unopposed(spot, holding)


def _before_the_flop(spot: Spot, top: float) -> str:
    """`top` is the share of starting hands that are as good."""
    view = spot.view
    blinds = spot.level / view.big_blind
    if blinds == 1:
        opening = 0.7 / spot.rivals**0.85 if view.to_call else 0.3 / spot.rivals**0.5
        if top < opening:
            return spot.raising(_POT)
        return spot.stay if spot.price < 0.26 and top < 1.25 * opening else spot.give_up
    at_stake = (view.bets[view.seat] + view.to_call) / view.big_blind
    going_on = max(1.6 / at_stake**0.8, 0.045) / (len(view.stacks) - 1) ** 0.6
    if top < max(going_on / 5, 0.01):
        return spot.raising(_POT)
    return spot.stay if top < going_on or spot.price < 0.15 else spot.give_up


def _unopposed(spot: Spot, holding: Holding) -> dict[str, float]:
    ahead = _ahead(spot, holding)
    if ahead > 0.66:
        return {spot.raising(_POT if ahead > 0.8 else _HALF_POT): 1}
    bluff = 0.6 if holding.outs >= _OPEN_ENDED else 0.2 * (ahead < 0.35 and spot.rivals == 1)
    bet = spot.raising(_HALF_POT)
    return {bet: 1} if bet == spot.stay else {bet: bluff, spot.stay: 1 - bluff}


def _facing_a_bet(spot: Spot, holding: Holding) -> dict[str, float]:
    view, ahead = spot.view, _ahead(spot, holding)
    if ahead > 0.85:
        return {spot.raising(_POT): 1}
    cards_seen = 5 - len(view.board) if view.to_call == view.stacks[view.seat] else 1
    share = ahead + (1 - ahead) * _SHARE_FOR_AN_OUT * holding.outs * cards_seen
    return {spot.stay if share > spot.price else spot.give_up: 1}


def _ahead(spot: Spot, holding: Holding) -> float:
    """The chance of having the best hand, if big pots and rivals' raises mostly mean good ones."""
    view = spot.view
    raises = sum(
        each.kind == "raise" and each.seat != view.seat and each.street != "preflop"
        for each in view.actions
    )
    likely = min(0.6**raises, (12 * view.big_blind / (spot.pot - view.to_call)) ** 0.5)
    against_those = max(holding.standing - 1 + likely, 0) / likely
    return float((0.7 * against_those + 0.3 * holding.standing) ** spot.rivals)
