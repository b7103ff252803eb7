# Compiled with mypyc.
"""The numbers behind `playout.py`, in hundredths, for each way of playing.

They were fitted by policy gradient, on some millions of hands against the policy itself and
simpler bots, with winning the hand and its payment as the reward. They overlap, so one of
them alone says little.
"""

from dataclasses import dataclass
from typing import Final


@dataclass
class Gains:
    """What one more card of a kind is worth to a pile, by how many it has. Junk goes in twos."""

    brights: list[int]
    # Once three brights are out of its reach.
    idle_bright: int
    animals: list[int]
    ribbons: list[int]
    junk: list[int]
    # These two are extra, while no other pile has any of the set.
    birds: list[int]
    ribbon_set: list[int]


@dataclass
class Weights:
    own: Gains
    rival: Gains
    # For playing a card, before and after a pair of its month has been captured: by how many
    # of the month are held, from 1, and then by how many lie on the table. A row weighs the
    # worth of the card, its best match, its other matches, the month's unseen cards and its
    # other held cards; then come a constant and the turns left.
    whole_month: list[list[list[int]]]
    last_pair: list[list[list[int]]]
    # In the order of the signs that `_merit_of_going` lists.
    going: list[int]
    # For a capture that scores enough to stop.
    stopping: int
    double_junk: int
    cup: int = 0
    rain_bright: int = 0
    shake: int = 0
    bomb: int = 0
    passing: int = 0


GODORI: Final = Weights(
    own=Gains(
        brights=[257, 418, 619, 230, 282],
        idle_bright=143,
        animals=[7, 27, 61, 148, 260, 141],
        ribbons=[4, 59, 76, 116, 240, 297],
        junk=[32, 83, 149, 261, 314, 258, 136],
        birds=[129, 525, 669],
        ribbon_set=[],
    ),
    rival=Gains(
        brights=[294, 214, 334, 52, 145],
        idle_bright=289,
        animals=[44, 12, -9, -25, 68, 161],
        ribbons=[78, 36, -8, -2, 33, 41],
        junk=[106, 87, 53, 19, 45, 130, 106],
        birds=[109, 230, 520],
        ribbon_set=[],
    ),
    whole_month=[
        [
            [-314, 0, 0, -86, 0, -120, -279],
            [205, 447, 0, -144, 0, 273, 172],
            [-21, 264, -54, -40, 0, 22, -44],
            [9, 11, 27, 0, 0, 29, -21],
        ],
        [
            [-217, 0, 0, -67, 37, -25, -11],
            [60, 274, 0, 133, -193, 234, 33],
            [-3, 20, 36, 0, 3, 50, 64],
        ],
        [[-200, 0, 0, 27, 54, 39, 7], [58, 21, 0, 0, 3, 25, 34]],
        [[66, 0, 0, 0, 0, 19, 9]],
    ],
    last_pair=[
        [[-309, 0, 0, -262, 0, -142, 72], [15, 33, 0, 0, 0, -37, -120]],
        [[35, 0, 0, 0, 39, 126, -23]],
    ],
    going=[-338, -164, -48, -562, -138, 17, 780, -40, 33],
    stopping=533,
    double_junk=31,
)

STANDARD: Final = Weights(
    own=Gains(
        brights=[182, 281, 439, 331, 290],
        idle_bright=181,
        animals=[5, 2, 54, 42, 118, 190],
        ribbons=[18, 48, 61, 102, 214, 198],
        junk=[57, 166, 162, 185, 183, 121, 116],
        birds=[80, 484, 623],
        ribbon_set=[49, 386, 581],
    ),
    rival=Gains(
        brights=[232, 136, 201, 206, 145],
        idle_bright=78,
        animals=[11, -14, -32, -48, 17, 186],
        ribbons=[69, 23, 1, -35, 11, 85],
        junk=[132, 87, 82, 13, 57, 12, 58],
        birds=[60, 127, 426],
        ribbon_set=[28, 44, 431],
    ),
    whole_month=[
        [
            [-255, 0, 0, -74, 0, -41, -424],
            [197, 368, 0, -111, 0, 90, 483],
            [25, 184, -112, 16, 0, 101, -43],
            [26, 56, -5, 0, 0, 193, -829],
        ],
        [
            [-214, 0, 0, -60, 14, -3, -26],
            [155, 237, 0, 116, -128, 204, -23],
            [51, 82, 53, 0, 23, 34, -4],
        ],
        [[-186, 0, 0, -16, -5, -105, -34], [-107, -106, 0, 0, -119, -71, -25]],
        [[0, 0, 0, 0, 0, 0, 0]],
    ],
    last_pair=[
        [[-294, 0, 0, -231, 0, -146, 274], [76, 80, 0, 0, 0, 86, -162]],
        [[137, 0, 0, 0, 82, 120, -52]],
    ],
    going=[-467, -118, -188, -213, -163, -162, -130, -149, -39],
    stopping=793,
    double_junk=39,
    cup=327,
    rain_bright=-194,
    shake=448,
    bomb=281,
    passing=47,
)

MATGO: Final = Weights(
    own=Gains(
        brights=[259, 293, 298, 268, 285],
        idle_bright=174,
        animals=[27, 63, 42, 53, 40, -21],
        ribbons=[83, 108, 104, 125, 127, -10],
        junk=[132, 133, 160, 195, 191, 161, 182],
        birds=[151, 357, 464],
        ribbon_set=[90, 255, 349],
    ),
    rival=Gains(
        brights=[197, 173, 316, 212, 449],
        idle_bright=36,
        animals=[-5, 2, 25, 6, 23, 147],
        ribbons=[53, 81, 70, 77, 80, 119],
        junk=[109, 99, 101, 108, 155, 198, 204],
        birds=[137, 272, 591],
        ribbon_set=[76, 156, 571],
    ),
    whole_month=[
        [
            [-156, 0, 0, -86, 0, -100, -432],
            [160, 410, 0, -82, 0, 232, 164],
            [53, 187, -86, 3, 0, 93, -20],
            [50, 52, 82, 0, 0, 89, -358],
        ],
        [
            [-213, 0, 0, -87, 12, -20, 69],
            [171, 341, 0, 216, -195, 180, 103],
            [84, 36, 53, 0, -22, 35, 40],
        ],
        [[-207, 0, 0, -59, 28, -77, -65], [-116, -97, 0, 0, -125, -70, -33]],
        [[0, 0, 0, 0, 0, 0, 0]],
    ],
    last_pair=[
        [[-272, 0, 0, -222, 0, -111, -30], [84, 75, 0, 0, 0, 3, -82]],
        [[78, 0, 0, 0, 87, 75, 38]],
    ],
    going=[-227, 27, -90, -117, -98, 119, -113, -153, -29],
    stopping=931,
    double_junk=187,
    cup=228,
    rain_bright=-87,
    shake=381,
    bomb=340,
    passing=-98,
)
