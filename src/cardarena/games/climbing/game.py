"""What climbing games' classes have in common, the checks on their tables included."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar, cast

from cardarena.games.climbing.rules import NO_CARD, SEATS, SWAP, ClimbingState, spread
from cardarena.games.climbing.views import redeal
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game, ViewT
from cardarena.kit.parts import stored_facts, stored_options

ClimbingT = TypeVar("ClimbingT", bound=ClimbingState)
_POINTS_A_ROUND = sum(range(SEATS))


class ClimbingGame(Game[ClimbingT, ViewT]):
    seat_range = range(SEATS, SEATS + 1)
    ladder_seats = SEATS
    forfeit_score = 0
    declared_options = stored_options(__package__)
    phrases = stored_facts(__package__)["phrases"]

    def configure(self) -> None:
        self.rounds = int(self.options["rounds"])
        self.score_range = 0, (SEATS - 1) * self.rounds

    def disguise(self, state: ClimbingT, seat: int, chance: Chance) -> ClimbingT:
        """Shuffle, in a copy, the hidden hands, the other pair's swap and a gift set aside."""
        twin = cast(ClimbingT, state.copy())
        twin.secret = bytes(chance.below(256) for _ in twin.secret)
        redeal(twin, seat, twin.unseen(seat), chance)
        kinds = len(twin.deck)
        twin.gave = twin.gave.copy()
        for other in set(range(SEATS)) - {seat, twin.partner(seat)}:
            theirs = slice(kinds * other, kinds * (other + 1))
            twin.known_to_partner[theirs] = twin.known_to_all[theirs]
            twin.gave[other] = sorted(chance.below(kinds) for _ in twin.gave[other])
        if twin.phase == SWAP and twin.seat == twin.previous_order[0] != seat:
            choices = [NO_CARD, *spread(twin.hands[twin.seat])]
            twin.set_aside = choices[chance.below(len(choices))]
        return twin


def plays_with(picked: list[int], hand: list[int], plays: Sequence[list[int]]) -> list[int]:
    """The ids of the plays, legal now or not, that the hand could make with the picked cards."""
    held = Counter(dict(enumerate(hand)))
    return [at for at, cards in enumerate(plays) if Counter(picked) <= Counter(cards) <= held]


def audit_climb(state: ClimbingState, out_of_hands: list[int]) -> list[str]:
    """`out_of_hands` is every card that no seat holds."""
    held = [card for hand in state.hands for card in spread([max(0, count) for count in hand])]
    counts = [count for hand in state.hands for count in hand]
    earned = sum(SEATS - 1 - place for place in range(len(state.finished)))
    empty = {seat for seat in range(SEATS) if not state.hand_sizes[seat]}
    records = zip(state.known_to_all, state.known_to_partner, counts, strict=True)
    known_are_held = all(0 <= to_all <= to_partner <= n for to_all, to_partner, n in records)
    points_due = _POINTS_A_ROUND * state.round + earned
    promises = {
        "the cards are not the deck": sorted(held + out_of_hands) == spread(state.deck),
        "a hand is not its stated size": state.hand_sizes == [sum(hand) for hand in state.hands],
        "a seat is known to hold a card that it lacks": known_are_held,
        "the points do not match the places": sum(state.points) == points_due,
        "a seat has two places": len(set(state.finished)) == len(state.finished),
        "a seat with cards is out": state.over or empty >= set(state.finished),
        "a seat without cards has no place": empty - {state.seat} <= set(state.finished),
        "the seat to act is out": state.over or state.seat not in state.finished,
    }
    return [complaint for complaint, kept in promises.items() if not kept]
