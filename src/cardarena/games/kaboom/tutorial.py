"""A first table of Kaboom."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=87,
    seats=2,
    options={"rounds": "1"},
    lessons=(
        Lesson(
            "The lowest hand wins. Your 1st card is a 6, and your 2nd a red King, worth -1. "
            "Remember them, as they stay face down. Click the pile to draw.",
            "draw",
        ),
        Lesson(
            "A drawn card may replace one of yours, but a 9 is too high. Discard it, by a click "
            "or a drag. Discarding a drawn 7 or higher gives you its power.",
            "discard",
        ),
        Lesson(
            "A 9 or a 10 lets you look at a rival's card. Click their 1st card.",
            "opp1:0",
        ),
        Lesson(
            "After each discard, anyone may tap a card of the same rank to throw it away. A wrong "
            "tap costs a card. You know of no 9, so do not tap.",
            "pass",
            "own:1 draw own:0",
        ),
        Lesson(
            "That King matches your red one, but yours is worth -1, so keep it. In a real game "
            "this chance lasts a few seconds, and doing nothing passes.",
            "pass",
            "pass",
        ),
        Lesson(
            "Your turn. Draw again.",
            "draw",
        ),
        Lesson(
            "An Ace counts only 1. Put it in place of a card that you do not know: click your "
            "3rd card.",
            "own:2",
        ),
        Lesson(
            "You threw away an Ace, and you know where another lies. Tap your 3rd card!",
            "own:2",
            "pass take own:2",
        ),
        Lesson(
            "One card fewer. Your rival has thrown away a Joker, and you know of no other, so do "
            "not tap.",
            "pass",
            "pass",
        ),
        Lesson(
            "Instead of drawing you may take the top discard. A Joker counts 0, so click it.",
            "take",
        ),
        Lesson(
            "Replace your last unknown card, the 4th.",
            "own:3",
        ),
        Lesson(
            "You hold no Queen. Do not tap.",
            "pass",
            "pass draw own:3",
        ),
        Lesson(
            "Nor do you hold a 3. Do not tap.",
            "pass",
            "pass",
        ),
        Lesson(
            "6, -1 and 0 make 5. With 5 or less, and the lowest hand, a call scores -5. Otherwise "
            "it adds 5. Call Kaboom, and your rival gets one last turn.",
            "kaboom",
            "take own:0",
        ),
        Lesson(
            "Let this last tap go by, and the cards are shown.",
            "pass",
            "pass",
        ),
    ),
    closing=(
        "Your call was right! The other powers: a 7 or 8 looks at a card of yours, a Jack or "
        "Queen exchanges one with a rival, and a King looks at any two and may exchange them."
    ),
)
