# Compiled with mypyc.
"""Four seats race to shed their cards over several rounds.

Cards are numbered from worst to best, and a hand is a count for each number.
"""

from __future__ import annotations

from typing import Any, Final

from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import NOBODY, Happening, State

SEATS: Final = 4
PASS: Final = 0
NO_CARD: Final = -1
SWAP_ACTIONS: Final = 3

# Phases. A game numbers its own from 2.
PLAY: Final = 0
SWAP: Final = 1


def spread(counts: list[int]) -> list[int]:
    """The cards that `counts` counts, lowest first."""
    cards: list[int] = []
    for card in range(len(counts)):
        copies = counts[card]
        while copies:
            cards.append(card)
            copies -= 1
    return cards


class ClimbingState(State):
    """A game says what may be laid and what it does, then calls `settle` and `move_on`."""

    def __init__(self, game: Game[Any, Any], secret: bytes, deck: list[int], rounds: int) -> None:
        super().__init__(game, secret)
        self.deck = deck
        self.rounds = rounds
        self.phase = PLAY
        self.hands: list[list[int]] = []
        self.hand_sizes: list[int] = []
        # How many of each card a seat is known to hold, at `len(deck) * seat + card`:
        # by everyone, and by its partner in the swap.
        self.known_to_all: list[int] = []
        self.known_to_partner: list[int] = []
        self.leader = 0
        self.last_player = NOBODY
        # A mask of the seats that this trick skips.
        self.barred = 0
        self.set_aside = NO_CARD
        # These lists are replaced and never changed, so copies share them.
        self.points = [0, 0, 0, 0]
        self.finished: list[int] = []
        self.previous_order: list[int] = []
        self.gave: list[list[int]] = []

    def scores(self) -> list[int]:
        return self.points.copy()

    def clear_trick(self) -> None:
        """Sweep the table for a new lead."""
        raise NotImplementedError

    def clear_round(self) -> None:
        """Forget whatever lasts one round."""
        raise NotImplementedError

    def start(self) -> None:
        self._deal(Chance(self.secret, "leader").below(SEATS))

    def partner(self, seat: int) -> int:
        """Who `seat` swaps with in this round, or NOBODY."""
        for place in range(len(self.previous_order)):
            if self.previous_order[place] == seat:
                return self.previous_order[SEATS - 1 - place]
        return NOBODY

    def known(self, viewer: int, holder: int) -> list[int]:
        """How many of each card `viewer` can be sure that another seat holds."""
        record = self.known_to_partner if self.partner(viewer) == holder else self.known_to_all
        kinds = len(self.deck)
        return record[kinds * holder : kinds * (holder + 1)]

    def unseen(self, seat: int) -> list[int]:
        """The other three hands pooled, which `seat` can work out from what is gone."""
        left = self.hands[(seat + 1) % SEATS]
        across = self.hands[(seat + 2) % SEATS]
        right = self.hands[(seat + 3) % SEATS]
        return [left[card] + across[card] + right[card] for card in range(len(left))]

    def shed(self, seat: int, card: int, copies: int) -> None:
        self.hands[seat][card] -= copies
        self.hand_sizes[seat] -= copies
        at = len(self.deck) * seat + card
        if self.known_to_partner[at]:
            self.known_to_partner[at] = max(0, self.known_to_partner[at] - copies)
            self.known_to_all[at] = max(0, self.known_to_all[at] - copies)

    def gain_openly(self, seat: int, card: int, copies: int) -> None:
        self._gain(seat, card, copies)
        self.known_to_all[len(self.deck) * seat + card] += copies

    def reveal(self, seat: int, card: int) -> None:
        at = len(self.deck) * seat + card
        self.known_to_partner[at] = max(1, self.known_to_partner[at])
        self.known_to_all[at] = max(1, self.known_to_all[at])

    def gift_actions(self, first_id: int) -> list[int]:
        """The swap's legal actions, in a game where giving card 0 has `first_id`."""
        hand = self.hands[self.seat]
        return [
            first_id + card
            for card in range(len(hand))
            if hand[card] > (1 if card == self.set_aside else 0)
        ]

    def give(self, card: int) -> None:
        """First place chooses two cards, the first of them in secret; then second place one."""
        if self.seat == self.previous_order[1]:
            self._hand_over("gift", self.seat, [card])
            self.phase = PLAY
            self.seat = self.leader
        elif self.set_aside == NO_CARD:
            self.set_aside = card
        else:
            self._hand_over("gift", self.seat, sorted([self.set_aside, card]))
            self.set_aside = NO_CARD
            self.seat = self.previous_order[1]

    def settle(self) -> bool:
        """Put the seat to act out if its hand is empty, and say whether the round goes on."""
        if self.hand_sizes[self.seat]:
            return True
        self._take_place(self.seat)
        if len(self.finished) < SEATS - 1:
            return True
        self.end_round()
        return False

    def move_on(self, after: int) -> None:
        """Ask the next seat that is in, unless the turn comes round to the last player first."""
        seat = (after + 1) % SEATS
        while seat != self.last_player:
            if self.hand_sizes[seat] and not self.barred >> seat & 1:
                self.seat = seat
                return
            seat = (seat + 1) % SEATS
        self.win_trick()

    def win_trick(self) -> None:
        seat = self.last_player
        self.log.append(Happening("trick", seat))
        while not self.hand_sizes[seat]:
            seat = (seat + 1) % SEATS
        self._lead(seat)

    def end_round(self) -> None:
        """Place those still in by fewest cards, then in turn order from the leader."""
        while len(self.finished) < SEATS:
            best = NOBODY
            for step in range(SEATS):
                seat = (self.leader + step) % SEATS
                if seat not in self.finished and (
                    best == NOBODY or self.hand_sizes[seat] < self.hand_sizes[best]
                ):
                    best = seat
            self._take_place(best)
        if self.round + 1 == self.rounds:
            self.over = True
            return
        self.round += 1
        self.previous_order = self.finished
        self._deal(self.previous_order[-1])
        self._pay_tribute(self.previous_order[3], 2)
        self._pay_tribute(self.previous_order[2], 1)
        self.phase = SWAP
        self.seat = self.previous_order[0]

    def share_climb_with(self, twin: ClimbingState) -> None:
        self.share_progress_with(twin)
        twin.phase = self.phase
        twin.hands = [hand.copy() for hand in self.hands]
        twin.hand_sizes = self.hand_sizes.copy()
        twin.known_to_all = self.known_to_all.copy()
        twin.known_to_partner = self.known_to_partner.copy()
        twin.leader = self.leader
        twin.last_player = self.last_player
        twin.barred = self.barred
        twin.set_aside = self.set_aside
        twin.points = self.points
        twin.finished = self.finished
        twin.previous_order = self.previous_order
        twin.gave = self.gave

    def _deal(self, leader: int) -> None:
        cards = spread(self.deck)
        Chance(self.secret, "deck", self.round).shuffle(cards)
        kinds = len(self.deck)
        self.hands = [[0] * kinds for _ in range(SEATS)]
        for index in range(len(cards)):
            self.hands[(leader + index) % SEATS][cards[index]] += 1
        self.hand_sizes = [sum(hand) for hand in self.hands]
        self.known_to_all = [0] * (SEATS * kinds)
        self.known_to_partner = [0] * (SEATS * kinds)
        self.gave = [[], [], [], []]
        self.finished = []
        self.leader = leader
        self._lead(leader)
        self.clear_round()
        self.log.append(Happening("round", leader, amount=self.round + 1))
        for seat in range(SEATS):
            self.log.append(Happening("deal", seat, spread(self.hands[seat]), seen_by=1 << seat))

    def _lead(self, seat: int) -> None:
        self.seat = seat
        self.last_player = NOBODY
        self.barred = 0
        self.clear_trick()

    def _take_place(self, seat: int) -> None:
        self.finished = [*self.finished, seat]
        self.points = self.points.copy()
        self.points[seat] += SEATS - len(self.finished)
        self.log.append(Happening("place", seat, amount=len(self.finished)))

    def _pay_tribute(self, seat: int, owed: int) -> None:
        self._hand_over("tribute", seat, spread(self.hands[seat])[-owed:])

    def _hand_over(self, kind: str, giver: int, cards: list[int]) -> None:
        taker = self.partner(giver)
        for card in cards:
            self.shed(giver, card, 1)
            self._gain(taker, card, 1)
        self.gave = self.gave.copy()
        self.gave[giver] = cards
        self.log.append(Happening(kind, giver, cards, taker, seen_by=1 << giver | 1 << taker))

    def _gain(self, seat: int, card: int, copies: int) -> None:
        self.hands[seat][card] += copies
        self.hand_sizes[seat] += copies
        self.known_to_partner[len(self.deck) * seat + card] += copies
