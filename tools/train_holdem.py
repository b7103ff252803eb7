"""Solves hold'em's abstraction by CFR, and writes the strategy that `house:search` plays.

python tools/train_holdem.py [--iterations N] [--boards N] [--seed S]

Each iteration walks the whole betting tree with a batch of real deals, a level at a time, as
arrays. Later iterations count for more (linear CFR). Compile the rules first: dealing is then
ten times quicker. Afterwards raise the bot's version.
"""

import argparse
import time
import zlib
from collections import defaultdict
from random import Random

import numpy as np

from cardarena.games.holdem.hand import BOARD_SIZES
from cardarena.games.holdem.house.abstraction import BUCKETS, BUTTON, Ending, bucket_of, tree
from cardarena.games.holdem.house.blueprint import STRATEGY
from cardarena.games.holdem.house.reading import holding_of
from cardarena.games.holdem.strength import DECK_SIZE, bits_of, strength

BATCH = 256
HANDS_A_BOARD = 12
TREMBLE = 0.015
"""How often a player picks at random. It trains every branch, and punishes wild play."""
RARE = 0.08
"""A choice that is made less often than this is mostly noise, and is dropped."""
LEVELS = 32


class Deals:
    """Boards with several hands each, of which any two make a deal."""

    def __init__(self, boards, seed):
        rng, self.rng = Random(seed), np.random.default_rng(seed)
        self.buckets = np.zeros((boards, HANDS_A_BOARD, len(BUCKETS)), np.uint8)
        self.strengths = np.zeros((boards, HANDS_A_BOARD), np.int64)
        for at in range(boards):
            cards = rng.sample(range(DECK_SIZE), 5 + 2 * HANDS_A_BOARD)
            holes = [cards[first : first + 2] for first in range(5, len(cards), 2)]
            streets = list(enumerate(cards[:size] for size in BOARD_SIZES))
            self.buckets[at] = [
                [bucket_of(holding_of(hole, board), street) for street, board in streets]
                for hole in holes
            ]
            self.strengths[at] = [strength(bits_of(hole + cards[:5])) for hole in holes]

    def batch(self):
        """By seat and street, a matrix from buckets to deals. Then 1, 0 or -1 for the button."""
        boards = self.rng.integers(len(self.buckets), size=BATCH)
        first = self.rng.integers(HANDS_A_BOARD, size=BATCH)
        second = (first + self.rng.integers(1, HANDS_A_BOARD, size=BATCH)) % HANDS_A_BOARD
        held = [
            [
                (np.arange(size)[:, None] == self.buckets[boards, hand, street]).astype(np.float32)
                for street, size in enumerate(BUCKETS)
            ]
            for hand in (first, second)
        ]
        return held, np.sign(self.strengths[boards, first] - self.strengths[boards, second])


class Group:
    """Nodes at one depth that have the same seat, street and number of choices."""

    def __init__(self, nodes, rows):
        self.nodes, self.seat, self.street = nodes, nodes[0].seat, nodes[0].street
        self.rows = slice(rows[nodes[0]], rows[nodes[-1]] + 1)
        children = [list(node.children.values()) for node in nodes]
        self.children = np.array([[rows[child] for child in each] for each in children]).T
        going_on = np.array([[not isinstance(c, Ending) for c in each] for each in children]).T
        self.choices, self.parents = np.nonzero(going_on)
        self.regrets = np.zeros((*self.children.shape, BUCKETS[self.street]), np.float32)
        self.total = np.zeros_like(self.regrets)

    def forward(self, reach, held, weight):
        """Hands each seat's chance of getting here down to the children."""
        positive = np.maximum(self.regrets, 1e-12)
        self.strategy = positive / positive.sum(axis=0)
        trembling = (1 - TREMBLE) * self.strategy + TREMBLE / len(self.strategy)
        self.played = (trembling.reshape(-1, len(held)) @ held).reshape(*self.children.shape, -1)
        own, other = reach[self.seat, self.rows], reach[1 - self.seat, self.rows]
        self.total += weight * (own @ held.T) * self.strategy
        children = self.children[self.choices, self.parents]
        reach[self.seat, children] = own[self.parents] * self.played[self.choices, self.parents]
        reach[1 - self.seat, children] = other[self.parents]

    def backward(self, reach, values, held, weight):
        """Takes the children's values to the button, and learns from them."""
        after = values[self.children]
        np.einsum("cnd,cnd->nd", self.played, after, out=values[self.rows])
        after *= reach[1 - self.seat, self.rows]
        gains = (after.reshape(-1, BATCH) @ held.T).reshape(self.regrets.shape)
        gains -= (gains * self.strategy).sum(axis=0)
        self.regrets += (weight if self.seat == BUTTON else -weight) * gains


def arranged():
    """The groups, parents first, and the distinct endings, whose rows come after the nodes'."""
    depths, alike, endings = {tree()[0]: 0}, defaultdict(list), {}
    for node in tree():
        alike[depths[node], node.seat, node.street, len(node.children)].append(node)
        for child in node.children.values():
            (endings if isinstance(child, Ending) else depths)[child] = depths[node] + 1
    # Small enough to stay in the processor's cache.
    parts = [
        alike[key][at : at + 128] for key in sorted(alike) for at in range(0, len(alike[key]), 128)
    ]
    in_order = [*(node for part in parts for node in part), *endings]
    rows = {each: row for row, each in enumerate(in_order)}
    return [Group(part, rows) for part in parts], list(endings)


def train(deals, iterations):
    groups, endings = arranged()
    nodes = len(tree())
    reach = np.ones((2, nodes, BATCH), np.float32)
    values = np.zeros((nodes + len(endings), BATCH), np.float32)
    for iteration in range(1, iterations + 1):
        (held, winner), weight = deals.batch(), iteration / iterations
        for row, ending in enumerate(endings, nodes):
            sign = winner if ending.folder is None else -1 if ending.folder == BUTTON else 1
            values[row] = ending.stake * sign
        for group in groups:
            group.forward(reach, held[group.seat][group.street], weight**2)
        for group in reversed(groups):
            group.backward(reach, values, held[group.seat][group.street], weight)
    return groups


def packed(groups):
    by_offset = {}
    for group in groups:
        total = group.total.astype(np.float64) + 1e-30
        shares = total / total.sum(axis=0)
        shares *= shares >= RARE
        levels = np.rint(LEVELS * shares / shares.sum(axis=0)).astype(np.uint8)
        for at, node in enumerate(group.nodes):
            by_offset[node.offset] = levels[:, at].T.tobytes()
    return zlib.compress(b"".join(by_offset[offset] for offset in sorted(by_offset)), 9)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=7000)
    parser.add_argument("--boards", type=int, default=80_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    deals = Deals(arguments.boards, arguments.seed)
    print(f"Dealt after {time.process_time():.0f} s", flush=True)
    size = STRATEGY.write_bytes(packed(train(deals, arguments.iterations)))
    print(f"{len(tree()):,} nodes in {size:,} bytes, after {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
