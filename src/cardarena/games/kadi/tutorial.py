"""A first table of Kadi."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=179,
    seats=2,
    lessons=(
        Lesson(
            "Be the first to empty your hand. A card must match the top discard's suit or rank. "
            "Your Queen of spades does: click it, or drag it to the discards.",
            "QS",
        ),
        Lesson(
            "Queens and 8s are questions, and need an answer in the same move: a plain card (4, "
            "5, 6, 7, 9 or 10) of their suit. Lay the 4 of spades.",
            "4S",
        ),
        Lesson(
            "More 4s could follow, if you had any. Nobody sees a move until you close it, so "
            "press Finish the move.",
            "end",
            "4H end",
        ),
        Lesson(
            "Your rival matched the rank, so hearts are to follow. A 2, a 3 or a Jack feeds the "
            "next player 2, 3 or 5 cards. Lay the 3 of hearts.",
            "3H",
        ),
        Lesson(
            "Finish the move. Only a feeder of the same rank or suit could pass your feed on.",
            "end",
            "draw",
        ),
        Lesson(
            "Your 9 of diamonds does not match. Click the pile to draw a card, which ends your "
            "turn.",
            "draw",
            "8H QH 9H end",
        ),
        Lesson(
            "You could lay the 9, but nobody can win on an Ace, so shed that first. An Ace goes "
            "on anything but a feed. Try the keyboard: the arrows move between cards, and Space "
            "plays one.",
            "AH",
        ),
        Lesson(
            "An Ace names the suit that must follow. Your last card is a diamond, so name "
            "diamonds.",
            "suit:D",
            "AS suit:D",
        ),
        Lesson(
            "To win, your last move may hold only ranks 4 to 10. Lay the 9 of diamonds.",
            "9D",
        ),
        Lesson(
            "Finish the move, and go out.",
            "end",
        ),
    ),
    closing=(
        "You won! Two cards did not come up: a King reverses the direction of play, and a Joker "
        "is wild. In a real game, press H whenever you want a hint."
    ),
)
