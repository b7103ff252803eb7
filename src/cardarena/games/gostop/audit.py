"""Checks on a table, for the conformance suite."""

from cardarena.games.gostop.deck import CODES
from cardarena.games.gostop.hand import PLAYING
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.views import deal_unseen
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in, count


def audit(state: GostopState, starting_chips: int) -> list[str]:
    hand = state.hand
    cards = hand.stock + hand.pending
    for pile in (hand.table, *hand.held, *hand.captured):
        cards += cards_in(pile)
    faults = []
    if sorted(cards) != list(range(48)):
        faults += [
            f"{code} is in {cards.count(card)} places"
            for card, code in enumerate(CODES)
            if cards.count(card) != 1
        ]
    if sum(state.chips) != starting_chips * hand.seats or min(state.chips) < 0:
        faults.append(f"chips {state.chips} did not come from {starting_chips} each")
    turns = [hand.turns_left(seat) for seat in range(hand.seats)]
    if sum(turns) != len(hand.stock) or max(turns) - min(turns) > 1:
        faults.append(f"turns left {turns} do not share out a stock of {len(hand.stock)}")
    if hand.phase == PLAYING and hand.pending:
        faults.append("a card of the last turn was never matched")
    if not hand.stock and not hand.pending and hand.table:
        faults.append("the last flip left cards on the table")
    return faults


def disguise(state: GostopState, seat: int, chance: Chance) -> GostopState:
    twin = state.copy()
    hand = twin.hand
    sizes = [count(held) for held in hand.held]
    hand.held = [held if s == seat else held & hand.shown for s, held in enumerate(hand.held)]
    deal_unseen(hand, sizes, chance)
    return twin
