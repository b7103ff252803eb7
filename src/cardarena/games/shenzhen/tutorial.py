"""A first table of Shenzhen Solitaire."""

from cardarena.kit.tutorial import Lesson, Tutorial

TUTORIAL = Tutorial(
    seed=546,
    seats=1,
    lessons=(
        Lesson(
            "Clear the board. A number goes on the next higher number of another colour. Drag the "
            "green 5 onto the black 6, or click one and then the other.",
            "move:2-1:1",
        ),
        Lesson(
            "A run that is built that way moves as one. Take the black 4, with the green 3 on it, "
            "to the green 5.",
            "move:4-1:2",
        ),
        Lesson(
            "Each free cell holds any one card. Put the green 4 from column 4 in a cell, to "
            "uncover the red 1.",
            "park:3",
        ),
        Lesson(
            "The 1 went up by itself. Each colour's foundation is built from 1 to 9. Now move the "
            "green 2 onto the black 3.",
            "move:0-3:1",
        ),
        Lesson(
            "Cells are precious, so empty them when you can. Move the green 4 onto the black 5.",
            "unpark:0-0",
        ),
        Lesson(
            "Dragons stack on nothing. Three red ones are exposed: uncover the fourth, by moving "
            "the black 3 and its 2 onto the green 4.",
            "move:3-0:2",
        ),
        Lesson(
            "Four exposed dragons of a colour can be collected, which locks one free cell for "
            "good. Press the button.",
            "dragons:RD",
        ),
    ),
    closing=(
        "The flower left by itself, as it always does. Collect all 40 cards to win, in as few "
        "moves as you can. An empty column takes any card or run, and H asks the solver for a "
        "hint."
    ),
)
