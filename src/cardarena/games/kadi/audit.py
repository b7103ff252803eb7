"""What the conformance suite needs to know about Kadi."""

from cardarena.games.kadi.cards import ACE, DECK_SIZE, NO_SUIT, RANK
from cardarena.games.kadi.rules import KadiState
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.state import NOBODY, Happening


def audit(state: KadiState) -> list[str]:
    held = [card for hand in state.hands for card in cards_in(hand)]
    everything = sorted(held + state.laying + state.pile + state.discards)
    top = state.discards[-1]
    invariants = {
        "a card is lost or doubled": everything == list(range(DECK_SIZE)),
        "a suit is named without an Ace on top": state.named_suit == NO_SUIT or RANK[top] == ACE,
        "a feed is pending without a feeder on top": not state.feed or state.variant.feeds[top],
        "the winner holds cards": state.winner == NOBODY or not state.hands[state.winner],
    }
    return [fault for fault, holds in invariants.items() if not holds]


def disguised(state: KadiState, seat: int, chance: Chance) -> KadiState:
    twin = state.copy()
    if seat != twin.seat:
        twin.hands[twin.seat] |= mask_of(twin.laying)
        twin.laying = []
    others = [other for other in range(len(twin.hands)) if other != seat]
    hidden = twin.pile + [card for other in others for card in cards_in(twin.hands[other])]
    shuffled = hidden.copy()
    chance.shuffle(shuffled)
    stand_in = dict(zip(hidden, shuffled, strict=True))

    def swapped(cards: list[int]) -> list[int]:
        return [stand_in.get(card, card) for card in cards]

    twin.pile = swapped(twin.pile)
    for other in others:
        twin.hands[other] = mask_of(swapped(cards_in(twin.hands[other])))
    for index, line in enumerate(twin.log):
        if line.kind in ("deal", "draw") and line.seat != seat and line.cards:
            twin.log[index] = Happening(
                line.kind, line.seat, swapped(line.cards), amount=line.amount, seen_by=line.seen_by
            )
    return twin
