"""A first table of Go-Stop."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=94,
    seats=3,
    options={"hands": "1"},
    lessons=(
        Lesson(
            "Capture cards by matching their month, which is the number in the corner. Brights "
            "are worth most. Click your cherry bright, of month 3, or drag it to the table.",
            "03B",
        ),
        Lesson(
            "Two table cards match, so you choose one. Take the plain cherry card. Junk scores "
            "only from the tenth on, while ribbons and animals score from the fifth.",
            "take:03K",
            "12R 11D",
        ),
        Lesson(
            "After each play you flip the top of the stock, which captures in the same way or "
            "stays on the table. Match month 1 with your pine.",
            "01J",
            "04A 10J",
        ),
        Lesson(
            "Your captures lie before you, sorted by kind. Use your peony, of month 6, to capture "
            "the blue ribbon, and watch the flip.",
            "06K",
            "09J 03J",
        ),
        Lesson(
            "The flip won you a second bright, and three brights score 3 points. Now match month "
            "5. Try the keyboard: the arrows move between cards, and Space plays one.",
            "05K",
            "05A 02J",
        ),
        Lesson(
            "Nothing of yours matches, so a card must stay on the table. Give up the ribbon of "
            "month 7, and hope for a good flip.",
            "07R",
        ),
        Lesson(
            "Three brights! With 3 points you may Stop and be paid, or Go on for more and risk a "
            "rival stopping first. Press Stop.",
            "stop",
        ),
    ),
    closing=(
        "Each rival paid you your score in chips. A match is a series of hands, and the most "
        "chips wins. The standard rules add bombs, shakes, stealing and doubled payments."
    ),
)
