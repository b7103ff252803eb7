"""A first table of Oogaah."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=531,
    seats=4,
    options={"rounds": "1"},
    lessons=(
        Lesson(
            "Race to empty your hand by playing squads: one to four cards of a kind. Every kind "
            "has an ability, which you can read by pointing at a card. Pick both Overseers, then "
            "confirm with the button.",
            "2xOVERSEER",
        ),
        Lesson(
            "Overseers may bring Hordes along, which sheds a weak card for free. Click your Horde.",
            "count:1",
            "1xOVERSEER pass 1xWARRIOR 1xSHAMAN reverse",
        ),
        Lesson(
            "A squad must match the table's size and beat its value. But a Shaman has reversed "
            "this skirmish, so lower now wins. Play your Warrior, which sets a trap for Humans.",
            "1xWARRIOR",
            "1xPEASANT",
        ),
        Lesson(
            "A Peasant fell into your trap and went to the graveyard, so the turn jumps back to "
            "you. Go lower still, with your own Peasant.",
            "1xPEASANT",
            "pass pass 1xOVERSEER count:3",
        ),
        Lesson(
            "Nothing is lower than 1, so pass. When all the others pass, whoever played last wins "
            "the skirmish and leads.",
            "pass",
            "pass pass 1xPEASANT",
        ),
        Lesson(
            "In a new skirmish, higher wins again. Play your Technician: click it, drag it to the "
            "middle, or reach it with the arrows and press Space.",
            "1xTECHNICIAN",
        ),
        Lesson(
            "A Technician spies on one random card. See a card of the next player.",
            "target:+1",
        ),
        Lesson(
            "You may trade for the Mage that you found. Give your Cleric for it, and you will "
            "hold a pair of Mages.",
            "pick:CLERIC",
            "1xWARCHIEF",
        ),
    ),
    closing=(
        "That is how it goes: shed cards, and bend the skirmish with abilities. Places score 3, "
        "2, 1 and 0, and before each new round the losers hand their best cards to the winners."
    ),
)
