"""Solves smaller games of heads-up hold'em by CFR, for `house:search` or `house:expert` to play.

python tools/train_holdem.py search|expert [--effort 1.0] [--seed S]

It needs a C compiler, `cc`, for its inner loop. Compile the rules first: dealing is then ten times
quicker. Afterwards raise the bot's version.
"""

import argparse
import ctypes
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from cardarena.games.holdem.betting import PREFLOP, RIVER
from cardarena.games.holdem.hand import BOARD_SIZES
from cardarena.games.holdem.house import blueprint
from cardarena.games.holdem.house.hands import (
    INDEX,
    PAIRS,
    canonical,
    runouts,
    standings,
    strengths,
    without,
)
from cardarena.games.holdem.house.heads_up import SHOWDOWN, Position
from cardarena.games.holdem.house.reading import STARTING_HANDS, holding_of, starting_hand
from cardarena.games.holdem.strength import DECK_SIZE, RANK

# These four are as in train_holdem.c.
HANDS_A_BOARD, FOLDED, SHOWN = 23, -1, -2
HAND = np.dtype([("buckets", "u1", 4), ("strength", "u2")])
NODE = np.dtype(
    [(name, "i4") for name in ("street", "seat", "first", "count", "offset")]
    + [("stake", "f4"), ("tremble", "f4")]
)

BIG_BLIND = 20
TREMBLE = 0.006
"""How often a rival bets with any cards, less for a large bet. It teaches to punish wild play."""
RARE = 0.07
"""A choice that is made less often than this is mostly noise, and is dropped."""
LEVELS = 16
STARTING = np.array([starting_hand(*pair) for pair in PAIRS.tolist()])

EXPERT_BUCKETS = (STARTING_HANDS, 200, 100, 50)
RUNOUTS_A_FLOP = 40
"""Kept for training, for each of the 22,100."""
HEIGHTS = np.array([0.25, 0.45, 0.6, 0.72, 0.82, 0.9, 0.95, 0.98], np.float32)


def dealt_around(boards, rng):
    """For each board, hands that share no card with it or with each other."""
    order = rng.random((len(boards), DECK_SIZE))
    np.put_along_axis(order, boards, 2, axis=1)
    cards = order.argsort(axis=1)[:, : 2 * HANDS_A_BOARD]
    return INDEX[cards[:, ::2], cards[:, 1::2]]


def search_deals(rng):
    """Hands are alike if their present strength and their draws are."""
    boards = rng.random((100_000, DECK_SIZE)).argsort(axis=1)[:, :5]
    hands = np.zeros((len(boards), HANDS_A_BOARD), HAND)
    for dealt, board, held in zip(hands, boards, dealt_around(boards, rng), strict=True):
        streets = list(enumerate(board[:size].tolist() for size in BOARD_SIZES))
        dealt["strength"] = strengths(board[None])[0, held]
        dealt["buckets"] = [
            [blueprint.bucket_of(holding_of(hole, shown), street) for street, shown in streets]
            for hole in PAIRS[held].tolist()
        ]
    return hands, {}


def prospects(finals, possible):
    """From each runout's standings at the river: their mean, and how often they are high."""
    finals = finals * possible
    counts = [finals.sum(axis=0) * 2, *(np.count_nonzero(finals > h, axis=0) for h in HEIGHTS)]
    return (np.stack(counts, axis=-1) / np.maximum(possible.sum(axis=0), 1)[..., None]).astype("f4")


def texture(flop):
    """What makes a flop better for one seat's range: its height, a pair, and its suits."""
    ranks = sorted(RANK[card] for card in flop)
    suits = len({card // 13 for card in flop})
    return [0.025 * ranks[2], 0.012 * ranks[1], 0.15 * (len({*ranks}) < 3), 0.12 * (suits == 1)]


def clustered(points, count, rng):
    """Each point's cluster, by k-means on a sample."""

    def nearest(some, centres):
        return (some @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)

    sample = points[rng.integers(len(points), size=60_000)].astype("f4")
    centres, gaps = sample[:count].copy(), np.full(len(sample), 1.0)
    for centre in centres:
        centre[:] = sample[rng.choice(len(sample), p=gaps / gaps.sum())]
        gaps = np.minimum(gaps, ((sample - centre) ** 2).sum(axis=1))
    for _ in range(25):
        labels = nearest(sample, centres)
        for label in np.unique(labels):
            centres[label] = sample[labels == label].mean(axis=0)
    centres = centres[centres[:, 0].argsort()]
    parts = np.array_split(points, len(points) // 2000)
    return np.concatenate([nearest(part.astype("f4"), centres) for part in parts]).astype("u1")


def expert_deals(rng):
    """Hands are alike if they may come to the same, against a range that favours good cards."""
    likely = np.array([0.3 + holding_of(hole, []).standing for hole in PAIRS.tolist()])
    ways, examples = Counter(), {}
    for flop in combinations(range(DECK_SIZE), 3):
        ways[key := canonical(flop)[0]] += 1
        examples[key] = flop
    keys, on_flops, on_turns, dealt = sorted(ways), [], [], []
    for key in keys:
        flop = examples[key]
        boards = runouts(flop)
        strength, to_come = strengths(boards), boards[:, 3:]
        finals, possible = standings(strength, likely).astype("f4"), strength > 0
        turns = np.zeros((DECK_SIZE, len(PAIRS), len(HEIGHTS) + 1), "f4")
        for card in np.unique(to_come):
            rows = (to_come == card).any(axis=1)
            turns[card] = prospects(finals[rows], possible[rows])
        ahead = turns.sum(axis=0) / 47
        soon = (turns[..., 0] > 1.7).sum(axis=0) / 47
        on_flops.append(np.column_stack([ahead, soon, np.tile(texture(flop), (len(PAIRS), 1))]))
        on_flops[-1][~without(flop)] = on_flops[-1][without(flop)][0]

        rows = rng.integers(len(boards), size=(RUNOUTS_A_FLOP * ways[key], 1))
        held = dealt_around(boards[rows[:, 0]], rng)
        on_turns.append(turns[to_come[rows, rng.integers(2, size=rows.shape)], held].astype("f2"))
        hands = np.zeros(held.shape, HAND)
        hands["strength"], hands["buckets"][..., PREFLOP] = strength[rows, held], STARTING[held]
        hands["buckets"][..., RIVER] = np.sqrt(1 - finals[rows, held]) * (EXPERT_BUCKETS[3] - 0.01)
        dealt.append((hands, held))

    by_flop = clustered(np.concatenate(on_flops), EXPERT_BUCKETS[1], rng).reshape(len(keys), -1)
    table = np.zeros_like(by_flop)
    for at, (hands, held) in enumerate(dealt):
        hands["buckets"][..., 1] = by_flop[at, held]
        table[at, canonical(examples[keys[at]])[1]] = by_flop[at]
    hands = np.concatenate([hands for hands, _ in dealt])
    points = np.concatenate(on_turns).reshape(hands.size, -1)
    hands["buckets"][..., 2] = clustered(points, EXPERT_BUCKETS[2], rng).reshape(hands.shape)
    return hands, {"flops": np.array(keys), "buckets": table}


class Recipe(NamedTuple):
    deal: Callable
    """Gives hands to train on, and whatever the bot needs to tell a hand's bucket."""
    buckets: tuple[int, ...]
    sizes: list[list[tuple[float, ...]]]
    """By street and by the raises so far in it, in pots. All in is always a choice."""
    millions: dict[int, float]
    """Of deals to train on, by the stack in big blinds."""
    streets: int
    """How many the bot plays from its blueprint. The rest are solved only to value those."""
    least: float = 0
    """For `thinned`. Many buckets leave more noise in the strategy than a few do."""


WIDE = (0.5, 1, 2.5, 7)
RECIPES = {
    "search": Recipe(
        search_deals,
        (STARTING_HANDS, 28, 28, 28),
        [[WIDE, (1, 3), (1,)], *[[WIDE, (1,)]] * 3],
        {200: 5},
        streets=4,
    ),
    "expert": Recipe(
        expert_deals,
        EXPERT_BUCKETS,
        [
            [WIDE, (0.6, 1.25, 3.5), (0.5, 1), (0.5,)],
            [(0.3, 0.55, 1, 2.5, 7), (0.5, 1.2), (0.6,)],
            [(0.5, 1.1), (0.8,)],
            [(0.5, 1.2)],
        ],
        {10: 2, 16: 2, 27: 3, 50: 4, 100: 6, 200: 28, 400: 4},
        streets=2,
        least=0.2,
    ),
}


def tree(recipe, depth):
    """Its nodes, earlier streets first, and the size of the action that leads to each."""
    start = Position(depth * BIG_BLIND, BIG_BLIND, BIG_BLIND // 2, BIG_BLIND)
    rows, sizes, waiting, offset = [None], [0.0], [[(0, start, 0.0)], [], [], []], 0
    for street, positions in enumerate(waiting):
        for at, position, tremble in positions:
            choices = position.choices(recipe.sizes[street])
            rows[at] = (
                street,
                position.seat,
                len(rows),
                len(choices),
                offset,
                position.level,
                tremble,
            )
            offset += recipe.buckets[street] * len(choices)
            for total in choices:
                sizes.append(size := position.size_of(total))
                after = position.after(total)
                if total < position.level:
                    rows.append((FOLDED, position.seat, 0, 0, 0, total, 0))
                elif after.street == SHOWDOWN:
                    rows.append((SHOWN, 0, 0, 0, 0, total, 0))
                else:
                    waiting[after.street].append(
                        (len(rows), after, (size > 0) * TREMBLE / (1 + size))
                    )
                    rows.append(None)
    return np.array(rows, NODE), np.array(sizes), offset


def inner_loop(folder):
    library, source = Path(folder, "train.so"), Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
    train, array, number = ctypes.CDLL(library).train, np.ctypeslib.ndpointer(), ctypes.c_int64
    train.argtypes = [array, array, number, array, array, number, number, number, number]
    return train


def thinned(levels, sizes, least):
    """Without the rarer sizes of raise, or any of fold, call and raise that has under `least`.

    Each column is a bucket. The raises count together, as a hand that bets may spread its sizes.
    """
    raises, shares = sizes > 0, levels / levels.sum(axis=0)
    whole = np.where(raises[:, None], shares[raises].sum(axis=0), shares)
    usual = shares[raises] * (shares[raises] >= shares[raises].max(axis=0, initial=0) / 2)
    shares[raises] = whole[raises] * usual / (usual.sum(axis=0) + 1e-9)
    shares *= whole >= least
    return np.rint(LEVELS * shares / shares.sum(axis=0))


def solved(recipe, depth, hands, train, deals, seed):
    """The arrays that `Blueprint` reads."""
    nodes, sizes, cells = tree(recipe, depth)
    regrets, totals = np.zeros((2, cells), "f4")
    for done in range(0, deals, 100_000):  # In parts, so that Ctrl-C is heard.
        until = min(done + 100_000, deals)
        train(nodes, hands, len(hands), regrets, totals, done, until, deals, seed)
        if done < deals // 4 and until < deals:
            totals[:] = 0  # Early play is poor, and a rare line would keep most of it.
    kept, chances = (nodes["street"] >= 0) & (nodes["street"] < recipe.streets), []
    for node in np.sort(nodes[kept], order="offset"):
        first, count, offset = node["first"], node["count"], node["offset"]
        total = totals[offset : offset + count * recipe.buckets[node["street"]]].reshape(-1, count)
        total = total + 1e-30 * (sizes[first : first + count] == 0)  # Never reached: a call.
        shares = total / total.sum(axis=1, keepdims=True)
        shares *= shares >= RARE
        levels = np.rint(LEVELS * shares / shares.sum(axis=1, keepdims=True)).T
        if recipe.least:
            levels = thinned(levels, sizes[first : first + count], recipe.least)
        chances.append(levels.ravel())
    used = (nodes["first"] + nodes["count"])[kept].max()
    widths = np.array(recipe.buckets)[nodes["street"]]
    links = np.column_stack([nodes["first"], nodes["count"], nodes["offset"], widths])
    print(f"{depth} big blinds: {kept.sum():,} points of decision, at {time.process_time():.0f} s")
    return {
        f"nodes{depth}": np.asfortranarray((links * kept[:, None])[:used], "i4"),
        f"sizes{depth}": sizes[:used].astype("f4"),
        f"chances{depth}": np.concatenate(chances).astype("u1"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", choices=RECIPES)
    parser.add_argument("--effort", type=float, default=1.0, help="Multiplies the deals.")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    recipe, file = RECIPES[given.bot], blueprint.file_of(given.bot)
    with TemporaryDirectory() as folder:
        train = inner_loop(folder)
        hands, arrays = recipe.deal(np.random.default_rng(given.seed))
        for depth, millions in recipe.millions.items():
            deals = round(1e6 * millions * given.effort)
            arrays |= solved(recipe, depth, hands, train, deals, given.seed)
    np.savez_compressed(file, depths=list(recipe.millions), **arrays)
    print(f"{file.name} has {file.stat().st_size:,} bytes, after {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
