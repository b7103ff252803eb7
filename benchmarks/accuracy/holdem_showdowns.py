"""Hold'em's evaluator on 5 to 33 cards, beside the best of every five of them.

python -m benchmarks.accuracy.holdem_showdowns [--hands N]

It exits with 1 at any difference.
"""

import argparse
from itertools import combinations
from math import comb
from random import Random

from cardarena.games.holdem.phh import spelled
from cardarena.games.holdem.strength import BIT, best_five, bits_of, strength

SIZES = range(5, 34)
# Narrow decks bring flushes and sets together, and a deck with gaps puts off the straight flush.
DECKS = (
    range(52),
    range(39),
    [card for card in range(52) if card % 13 < 9],
    [card for card in range(52) if card % 13 not in (4, 9)],
    [card for card in range(39) if card % 13 not in (4, 9)],
)


def compare(size, hands):
    rng = Random(size)
    for number in range(hands):
        cards = rng.sample(DECKS[number % len(DECKS)], size)
        best = max(map(strength, map(sum, combinations([BIT[card] for card in cards], 5))))
        five = best_five(cards[:2], cards[2:])
        assert strength(bits_of(cards)) == best == strength(bits_of(five)), spelled(cards)
        assert len(five) == 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=20_000, help="of a size, or fewer if large")
    most = parser.parse_args().hands
    hands = {size: max(20, min(most, 250 * most // comb(size, 5))) for size in SIZES}
    for size, count in hands.items():
        compare(size, count)
    print(f"No difference in {sum(hands.values()):,} hands.")


if __name__ == "__main__":
    main()
