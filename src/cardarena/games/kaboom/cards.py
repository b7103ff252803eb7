# Compiled with mypyc.
"""Where the cards of one round of Kaboom lie, and who has seen each."""

from __future__ import annotations

from mypy_extensions import mypyc_attr

from cardarena.games.kaboom.terms import DECK_SIZE, NO_CARD, SLOTS


@mypyc_attr(serializable=True)
class Cards:
    """Knowledge is kept by card, so it follows a card wherever that moves."""

    def __init__(self, seats: int) -> None:
        self.all_seats = (1 << seats) - 1
        # By place.
        self.slots = [NO_CARD] * (seats * SLOTS)
        # A mask of the places that hold a card.
        self.filled = 0
        # By seat: how many of its slots are filled.
        self.counts = [0] * seats
        # Both have their top card last.
        self.pile: list[int] = []
        self.discards: list[int] = []
        self.held = NO_CARD
        # By card: a mask of seats.
        self.known_by = [0] * DECK_SIZE
        # By seat: a mask of the cards shown to it since it last acted. Only scenes use it.
        self.glimpsed = [0] * seats

    def copy(self) -> Cards:
        twin = Cards(len(self.counts))
        twin.slots = self.slots.copy()
        twin.filled = self.filled
        twin.counts = self.counts.copy()
        twin.pile = self.pile.copy()
        twin.discards = self.discards.copy()
        twin.held = self.held
        twin.known_by = self.known_by.copy()
        twin.glimpsed = self.glimpsed.copy()
        return twin

    def hand(self, seat: int) -> list[int]:
        return [card for card in self.slots[seat * SLOTS : (seat + 1) * SLOTS] if card != NO_CARD]

    def put(self, place: int, card: int) -> None:
        self.slots[place] = card
        self.filled |= 1 << place
        self.counts[place // SLOTS] += 1

    def remove(self, place: int) -> int:
        card = self.slots[place]
        self.slots[place] = NO_CARD
        self.filled ^= 1 << place
        self.counts[place // SLOTS] -= 1
        return card

    def release(self) -> int:
        """Give up the held card."""
        card = self.held
        self.held = NO_CARD
        return card

    def discard(self, card: int) -> None:
        self.discards.append(card)
        self.known_by[card] = self.all_seats

    def show(self, card: int, seat: int) -> None:
        # Compiled, `|=` on an item of a list is several times slower.
        self.known_by[card] = self.known_by[card] | 1 << seat
        self.glimpsed[seat] = self.glimpsed[seat] | 1 << card

    def recycle_discards(self) -> None:
        """All but the top become the pile, unknown again and still to be shuffled."""
        top = self.discards.pop()
        self.pile = self.discards
        self.discards = [top]
        for card in self.pile:
            self.known_by[card] = 0
            for seat in range(len(self.glimpsed)):
                self.glimpsed[seat] &= ~(1 << card)
