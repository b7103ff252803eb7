# Compiled with mypyc.
"""Oogaah's cards, action ids and phases. A card's number is one less than its kind."""

from typing import Final

from mypy_extensions import mypyc_attr

HORDE: Final = 0
OVERSEER: Final = 1
PEASANT: Final = 2
WARRIOR: Final = 3
TECHNICIAN: Final = 4
SHAMAN: Final = 5
CLERIC: Final = 6
MAGE: Final = 7
KNIGHT: Final = 8
BERSERKER: Final = 9
WARCHIEF: Final = 10
PALADIN: Final = 11
BEING: Final = 12

CODES: Final = [
    *("HORDE", "OVERSEER", "PEASANT", "WARRIOR", "TECHNICIAN", "SHAMAN", "CLERIC"),
    *("MAGE", "KNIGHT", "BERSERKER", "WARCHIEF", "PALADIN", "BEING"),
]
DECK: Final = [4] * BEING + [1]
# Masks, in which card n is bit n.
HUMANS: Final = 1 << PEASANT | 1 << CLERIC | 1 << MAGE | 1 << KNIGHT | 1 << PALADIN
ORCS: Final = 1 << WARRIOR | 1 << SHAMAN | 1 << BERSERKER | 1 << WARCHIEF

LONE_BEING: Final = 97
PICK: Final = 98
"""Plus the card."""
COUNT: Final = 110
"""Plus 1 to 4."""
TARGET: Final = 114
"""Plus 1 to 3 seats on."""
TARGET_GRAVEYARD: Final = 118
REVERSE: Final = 119

ASK_OVERSEER: Final = 2
ASK_TECHNICIAN: Final = 3
ASK_TRADE: Final = 4
ASK_SHAMAN: Final = 5
ASK_MAGE: Final = 6
ASK_PALADIN: Final = 7
ASK_TAKE: Final = 8
PHASES: Final = [
    *("play", "swap", "overseer", "technician", "trade"),
    *("shaman", "mage", "paladin", "take"),
]


@mypyc_attr(serializable=True)
class Squad:
    """`copies` of `card`, and perhaps the Being as one more."""

    def __init__(self, card: int, copies: int, with_being: bool) -> None:
        self.card = card
        self.copies = copies
        self.with_being = with_being
        self.cards = [card] * copies + ([BEING] if with_being else [])
        self.size = len(self.cards)


def _every_squad() -> list[Squad]:
    squads = [Squad(HORDE, 0, False)]
    for card in range(BEING):
        for with_being in (False, True):
            squads += [Squad(card, copies, with_being) for copies in range(1, 5)]
    return [*squads, Squad(BEING, 1, False)]


SQUADS: Final = _every_squad()
"""By action id, with the pass as an empty squad."""
ACTIONS: Final = [
    "pass",
    *[
        f"{squad.copies}x{CODES[squad.card]}{'+BEING' if squad.with_being else ''}"
        for squad in SQUADS[1:LONE_BEING]
    ],
    "BEING",
    *["pick:" + code for code in CODES],
    *[f"count:{copies}" for copies in range(1, 5)],
    *[f"target:+{step}" for step in range(1, 4)],
    "target:graveyard",
    "reverse",
]
ACTION_IDS: Final = {name: action for action, name in enumerate(ACTIONS)}


def squad_value(card: int, size: int, peasant_value: int, berserker_value: int) -> int:
    if card == HORDE:
        return size
    if card == PEASANT:
        return peasant_value
    return berserker_value if card == BERSERKER else card + 1
