# Compiled with mypyc.
"""What Kadi's cards do. A set of cards is a mask, in which card n is bit n."""

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.kit.masks import cards_in, mask_of

DECK_SIZE: Final = 54
NO_SUIT: Final = -1

ACE: Final = 0
TWO: Final = 1
THREE: Final = 2
EIGHT: Final = 7
JACK: Final = 10
QUEEN: Final = 11
KING: Final = 12
JOKER: Final = 13


RANK: Final = [card % 13 for card in range(52)] + [JOKER, JOKER]
SUIT: Final = [card // 13 for card in range(52)] + [NO_SUIT, NO_SUIT]
OF_RANK: Final = [
    mask_of([card for card in range(DECK_SIZE) if RANK[card] == rank]) for rank in range(14)
]
OF_SUIT: Final = [mask_of(list(range(13 * suit, 13 * suit + 13))) for suit in range(4)]

WHOLE_DECK: Final = (1 << DECK_SIZE) - 1
ACES: Final = OF_RANK[ACE]
JOKERS: Final = OF_RANK[JOKER]
QUESTIONS: Final = OF_RANK[EIGHT] | OF_RANK[QUEEN]
PLAIN: Final = OF_RANK[3] | OF_RANK[4] | OF_RANK[5] | OF_RANK[6] | OF_RANK[8] | OF_RANK[9]
# By card: those that share its suit or rank.
MATCHING: Final = [OF_RANK[RANK[card]] | OF_SUIT[SUIT[card]] for card in range(52)] + [JOKERS] * 2


def answerable(hand: int) -> int:
    """The questions in `hand` from which a chain within it can reach an answer."""
    questions = hand & QUESTIONS
    reached = 0
    for suit in OF_SUIT:
        if hand & suit & PLAIN:
            reached |= questions & suit
    while reached != questions:
        before = reached
        for question in cards_in(questions ^ reached):
            if MATCHING[question] & reached:
                reached |= 1 << question
        if reached == before:
            break
    return reached


def chains_through(question: int, hand: int) -> bool:
    """Whether a chain from `question` can use every question in `hand` and then be answered."""
    others = hand & QUESTIONS & ~(1 << question)
    if not others:
        return hand & PLAIN & OF_SUIT[SUIT[question]] != 0
    for link in cards_in(others & MATCHING[question]):
        if chains_through(link, hand & ~(1 << question)):
            return True
    return False


@mypyc_attr(serializable=True)
class Variant:
    """The options, and the tables of cards that follow from them."""

    def __init__(self, options: dict[str, bool | int | str]) -> None:
        self.hand_size = int(options["hand_size"])
        self.feed_stacking = bool(options["feed_stacking"])
        self.ace_blocks_feed = bool(options["ace_blocks_feed"])
        self.open_question = options["open_question"] == "draw"
        self.cardless_blocks_win = bool(options["cardless_blocks_win"])
        self.even_kings_replay = bool(options["even_kings_replay"])
        self.announce = bool(options["announce"])
        # The cards that a winning move may hold.
        self.finishers = PLAIN | (QUESTIONS if options["queen_can_finish"] else OF_RANK[EIGHT])

        five_feeder = JACK if options["five_feeder"] == "jack" else JOKER
        amounts = {TWO: 2, THREE: 3, five_feeder: 5}
        self.feeders = OF_RANK[TWO] | OF_RANK[THREE] | OF_RANK[five_feeder]
        # By card: how many it feeds, and the cards that may be laid while that feed is pending.
        self.feeds = [amounts.get(rank, 0) for rank in RANK]
        blockers = ACES if self.ace_blocks_feed else 0
        self.replies = [(matching | JOKERS) & self.feeders | blockers for matching in MATCHING]

    def could_win(self, hand: int) -> bool:
        """Whether the whole of `hand` is a winning move on some top card."""
        answers = hand & PLAIN
        if hand & ~self.finishers or not answers:
            return False
        if answers & ~OF_RANK[RANK[answers.bit_length() - 1]]:
            return False
        for first in cards_in(hand & QUESTIONS):
            if chains_through(first, hand):
                return True
        return hand == answers
