"""Two first hands of hold'em."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=14055,
    seats=2,
    options={"hands": "2"},
    opening="call",
    lessons=(
        Lesson(
            "You have two cards, and five shared ones will follow. The best five win the pot. "
            "The blinds are forced bets, and your rival has matched yours. King and Jack is a "
            "good start, so raise.",
            "raise:6",
            "call",
        ),
        Lesson(
            "These three shared cards are the flop. One more club would give you five, which is "
            "a flush. Bet half the pot: you win now if your rival folds.",
            "raise:6",
            "call",
        ),
        Lesson(
            "The fourth card, the turn, is no club. With no bet to match, you can stay in for "
            "nothing. Check.",
            "check",
            "raise:6",
        ),
        Lesson(
            "Your rival bets. Staying in costs 6, for a pot that will be 36, so you need to win "
            "one time in six. A club comes about one time in five. Call.",
            "call",
        ),
        Lesson(
            "The last card, the river, makes your flush, which beats a straight, three of a "
            "kind and any pairs. Bet the pot. If you are called, both hands are shown.",
            "raise:36",
            "call",
        ),
        Lesson(
            "Your flush won. Stacks are full again, and your score keeps the gain. You now have "
            "the button, D, and act first. A 6 and a 3 are poor, so fold, and lose only your "
            "small blind.",
            "fold",
        ),
    ),
    closing=(
        "You are 53 chips up. In a real game you choose any size of bet, up to all your chips, "
        "and H gives a hint. The rules page lists the hands in order."
    ),
)
