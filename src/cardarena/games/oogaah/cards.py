"""Oogaah's cards as people see them. Goblins and Orcs are red, Humans blue."""

from cardarena.games.oogaah.squads import BEING, CODES, HUMANS
from cardarena.kit.game import Card

_FACES = (
    ("Goblin Horde", "Ho", "Worth as many as are laid. Two or more need not match the size."),
    ("Goblin Overseer", "Ov", "You may add your Hordes, leaving value 1 and size 1."),
    ("Human Peasant", "Pe", "Worth 3, plus 1 for each Knight in the graveyard."),
    ("Orc Warrior", "Wa", "If the next squad is Human it is buried, and the turn is yours."),
    ("Goblin Technician", "Te", "See a random card of a rival or the graveyard, and may trade."),
    ("Orc Shaman", "Sh", "You may reverse the skirmish, so that squads must go lower."),
    ("Human Cleric", "Cl", "Each rival still in gets a random card from the graveyard."),
    ("Human Mage", "Ma", "You may add any one card, leaving its value and size 1."),
    ("Human Knight", "Kn", "Only a single Peasant can follow."),
    ("Orc Berserker", "Be", "Each one laid lowers Berserkers by 1 for the round, down to 6."),
    ("Orc Warchief", "Wc", "Takes the value of the best Orc already on the table, at size 1."),
    ("Human Paladin", "Pa", "You may take cards of one kind, not Paladins, from the graveyard."),
    ("Being of Energy", "En", "Joins any squad as one of its kind. Alone, it is the top single."),
)

CARDS = tuple(
    Card(
        CODES[card],
        name,
        f"{card + 1}{initials}",
        "gold" if card == BEING else "blue" if HUMANS >> card & 1 else "red",
        ability,
    )
    for card, (name, initials, ability) in enumerate(_FACES)
)
