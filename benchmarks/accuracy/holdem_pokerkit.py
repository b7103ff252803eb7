"""Random hands of hold'em beside PokerKit's: who acts, what is legal, and the payoffs.

python -m benchmarks.accuracy.holdem_pokerkit [--hands N] [--first SEED]

It exits with 1 at any difference that is not one of the deliberate ones.
"""

import argparse
import warnings
from collections import Counter
from functools import lru_cache
from random import Random

import pokerkit

import cardarena
from cardarena.games.holdem.hand import BOARD_SIZES
from cardarena.games.holdem.phh import spelled

SAME = "the same"
SHORT_BLIND = "a short big blind is called in full"
NOT_REOPENED = "a short all-in does not reopen the betting"
REOPENED = "short all-ins that add up to a raise do reopen it"
EQUAL_BLINDS = "heads-up with equal blinds, the button acts first"

_BY_ITSELF = tuple(
    each
    for each in pokerkit.Automation
    if each.name not in ("HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING")
)
_STRUCTURES = {
    "no_limit": pokerkit.BettingStructure.NO_LIMIT,
    "pot_limit": pokerkit.BettingStructure.POT_LIMIT,
    "limit": pokerkit.BettingStructure.FIXED_LIMIT,
}


class RememberedHand(pokerkit.StandardHighHand):
    """PokerKit's own evaluator, which a showdown would otherwise ask the same many times."""

    @classmethod
    def from_game(cls, hole_cards, board_cards=()):
        return _best_hand(tuple(hole_cards), tuple(board_cards))


_best_hand = lru_cache(maxsize=64)(pokerkit.StandardHighHand.from_game)


def random_hand(rng):
    seats, big = rng.randint(2, 9), rng.choice((2, 2, 4, 10, 100))
    options = {
        "small_blind": big // 2 if rng.random() < 0.9 else rng.randint(1, big),
        "big_blind": big,
        "ante": rng.choice((0, 0, 0, 1, big)),
        "betting": rng.choice(list(_STRUCTURES)),
    }
    depths = rng.choice(((200,), (3, 10, 200), (1, 3, 6, 20)))
    stacks = [rng.randint(1, big * rng.choice(depths)) for _ in range(seats)]
    if rng.random() < 0.9:  # A short big blind can end the comparison, so it is kept rare.
        stacks[seats > 2] = max(stacks[seats > 2], big + options["ante"])
    return cardarena.load("holdem", seats, **options).new_hand(stacks, rng.getrandbits(48))


def twin_of(ours):
    options, stacks = ours.game.options, ours.terms.stacks
    big, limit = options["big_blind"], options["betting"] == "limit"
    streets = [
        pokerkit.Street(
            bool(street),
            () if street else (False, False),
            (0, 3, 1, 1)[street],
            False,
            pokerkit.Opening.POSITION,
            big * (2 if limit and street >= 2 else 1),
            4 if limit else None,
        )
        for street in range(4)
    ]
    theirs = pokerkit.State(
        _BY_ITSELF,
        pokerkit.Deck.STANDARD,
        (RememberedHand,),
        tuple(streets),
        _STRUCTURES[options["betting"]],
        True,
        options["ante"],
        (options["small_blind"], big),
        0,
        stacks,
        len(stacks),
    )
    for hole in ours.hand.dealt:
        theirs.deal_hole(spelled(hole))
    return theirs


def compare(seed):
    """SAME, or the deliberate difference that it met. Raises at any other.

    Where they differ only on whether a seat may raise, it does not, and the hand goes on.
    """
    rng = Random(seed)
    ours = random_hand(rng)
    theirs, hand = twin_of(ours), ours.hand
    calling, outcome = rng.choice((0.3, 0.6, 0.85)), SAME
    while True:
        while theirs.can_burn_card("??"):
            theirs.burn_card("??")
            street = theirs.street_index
            theirs.deal_board(spelled(hand.runout[BOARD_SIZES[street - 1] : BOARD_SIZES[street]]))
        mine, peers = _offered(ours), _offered_by(theirs)
        if mine != peers:
            outcome = _deliberate(ours, theirs, mine, peers)
            assert outcome, f"seed {seed}: {mine} here, and {peers} in PokerKit"
            if outcome in (SHORT_BLIND, EQUAL_BLINDS):
                return outcome
        if ours.over:
            assert ours.scores() == theirs.payoffs, f"seed {seed}: {ours.scores()} {theirs.payoffs}"
            return outcome
        names = [ours.game.actions[action] for action in ours.legal()]
        name = rng.choice(names)
        if rng.random() < calling or mine != peers:
            name = "call" if "call" in names else "check"
        elif name.startswith("raise") and rng.random() < 0.4:
            name = f"raise:{rng.choice(ours.amounts()['raise'])}"
        ours.apply(ours.game.action_ids[name])
        if name == "fold":
            theirs.fold()
        elif name in ("check", "call"):
            theirs.check_or_call()
        else:
            theirs.complete_bet_or_raise_to(int(name.partition(":")[2]))


def _offered(ours):
    """The seat, whether it may fold, the cost of a call, and the least and the most raise."""
    if ours.over:
        return None
    view, may_fold = ours.view(ours.seat), ours.allows(ours.game.action_ids["fold"])
    return view.to_act, may_fold, view.to_call, view.min_raise, view.max_raise


def _offered_by(theirs):
    if not theirs.status:
        return None
    return (
        theirs.actor_index,
        theirs.can_fold(),
        theirs.checking_or_calling_amount,
        theirs.min_completion_betting_or_raising_to_amount or 0,
        theirs.max_completion_betting_or_raising_to_amount or 0,
    )


def _deliberate(ours, theirs, mine, peers):
    betting, stakes = ours.hand.betting, ours.terms.stakes
    if max(betting.committed) < stakes.ante + stakes.big_blind:
        return SHORT_BLIND
    if betting.seats == 2 and stakes.small_blind == stakes.big_blind and not ours.hand.plays:
        return EQUAL_BLINDS
    if not (mine and peers and mine[:3] == peers[:3]):
        return None
    facing = betting.level - betting.bets[ours.seat]
    if betting.acted >> ours.seat & 1 and facing < betting.step and not mine[3]:
        return NOT_REOPENED
    if theirs.consecutive_short_all_in_amounts and facing >= betting.step and not peers[3]:
        return REOPENED
    return None


def outcomes(seeds):
    with warnings.catch_warnings():
        # It warns of a dealt card that its own shuffle had put elsewhere.
        warnings.simplefilter("ignore")
        return Counter(map(compare, seeds))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=102_000)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.hands)
    for outcome, hands in outcomes(seeds).most_common():
        print(f"{hands:>8,}  {outcome}")


if __name__ == "__main__":
    main()
