"""A first table of Rich Man."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=681,
    seats=4,
    options={"rounds": "1"},
    lessons=(
        Lesson(
            "Race to empty your hand. Cards rank from 3, the lowest, up to Ace, 2 and the Joker. "
            "You lead, so you choose the shape. Click both 7s, then confirm with the button.",
            "7-7",
            "9-9 10-10 K-K",
        ),
        Lesson(
            "Each player must beat the last play with the same shape, or pass. Your King and "
            "Joker would only tie these Kings, so pass.",
            "pass",
            "pass pass 6-7-8-9",
        ),
        Lesson(
            "Whoever plays last wins the trick and leads the next. This lead is a straight: four "
            "ranks in a row. Beat it by picking a 10, a Jack, a Queen and the King.",
            "10-J-Q-K",
            "pass pass pass",
        ),
        Lesson(
            "The lead is yours. The Joker stands in for any card, so an 8, the Joker, the 10 and "
            "the Jack make a straight. Pick them, and confirm with Enter.",
            "8-X-10-J",
            "pass pass pass",
        ),
        Lesson(
            "No shape beats a different one, and triples are rare. Pick your three Queens, then "
            "drag them to the middle or press the button.",
            "Q-Q-Q",
            "pass pass pass",
        ),
        Lesson(
            "Winning the lead let you keep a weak card for last. Play the 8 to go out.",
            "8",
            "A",
        ),
    ),
    closing=(
        "You are out first! Places score 3, 2, 1 and 0. Before each new round, last hands first "
        "their two best cards and third hands second one, and each gets back whatever the winner "
        "can spare."
    ),
)
