# Compiled with mypyc.
"""One hand, from the deal to a Stop or a draw. It knows nothing of chips."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.games.gostop.deck import DOUBLE_JUNK, PLAIN_JUNK, month_of, whole_months
from cardarena.games.gostop.scoring import card_score, threshold
from cardarena.kit.masks import cards_in, count, mask_of
from cardarena.kit.state import ALONE, NOBODY, Happening

# Action ids. Those below TAKE play that card; TAKE and SHAKE add a card, and BOMB a month.
TAKE: Final = 48
SHAKE: Final = 96
BOMB: Final = 144
PASS: Final = 156
GO: Final = 157
STOP: Final = 158

PLAYING: Final = 0
TAKING: Final = 1
DECIDING: Final = 2
ENDED: Final = 3


def hand_size(seats: int) -> int:
    return 10 if seats == 2 else 7


@mypyc_attr(serializable=True)
class Hand:
    """Piles are masks of cards, and lists are by seat unless they say otherwise."""

    def __init__(self, seats: int, standard: bool, dealer: int, log: list[Happening]) -> None:
        self.seats = seats
        self.standard = standard
        self.dealer = dealer
        self.log = log
        self.seat = dealer
        self.phase = PLAYING
        self.held = [0] * seats
        self.captured = [0] * seats
        self.table = 0
        # The top card is last.
        self.stock: list[int] = []
        # This turn's cards that are yet to be matched, and the junk it has earned.
        self.pending: list[int] = []
        self.steals = 0
        # Every card that a shake has shown.
        self.shown = 0
        self.passes = [0] * seats
        self.shakes = [0] * seats
        self.bombs = [0] * seats
        self.ppeoks = [0] * seats
        # By month, while its stack lies on the table.
        self.ppeok_makers = [NOBODY] * 12
        self.go_calls: list[int] = []
        self.go_scores = [0] * seats
        self.winner = NOBODY
        self.flat_win = False

    def copy(self, log: list[Happening]) -> Hand:
        twin = Hand(self.seats, self.standard, self.dealer, log)
        twin.seat = self.seat
        twin.phase = self.phase
        twin.held = self.held.copy()
        twin.captured = self.captured.copy()
        twin.table = self.table
        twin.stock = self.stock.copy()
        twin.pending = self.pending.copy()
        twin.steals = self.steals
        twin.shown = self.shown
        twin.passes = self.passes.copy()
        twin.shakes = self.shakes.copy()
        twin.bombs = self.bombs.copy()
        twin.ppeoks = self.ppeoks.copy()
        twin.ppeok_makers = self.ppeok_makers.copy()
        twin.go_calls = self.go_calls.copy()
        twin.go_scores = self.go_scores.copy()
        twin.winner = self.winner
        twin.flat_win = self.flat_win
        return twin

    def deal(self, deck: list[int]) -> bool:
        """Lay out a shuffled deck, or return False if it must be shuffled again."""
        size = hand_size(self.seats)
        dealt = size * self.seats
        self.held = [mask_of(deck[seat * size : (seat + 1) * size]) for seat in range(self.seats)]
        self.stock = deck[dealt : 2 * dealt]
        self.table = mask_of(deck[2 * dealt :])
        lucky = [s for s in range(self.seats) if self.standard and whole_months(self.held[s])]
        if whole_months(self.table) or len(lucky) > 1:
            return False
        for seat in range(self.seats):
            self.log.append(Happening("deal", seat, cards_in(self.held[seat]), seen_by=1 << seat))
        self.log.append(Happening("table", NOBODY, cards_in(self.table)))
        if lucky:
            month = whole_months(self.held[lucky[0]])
            self.shown = month
            self.log.append(Happening("chongtong", lucky[0], cards_in(month)))
            self._end(lucky[0], True)
        return True

    def legal(self) -> list[int]:
        if self.phase == TAKING:
            return [TAKE + card for card in cards_in(self.table & month_of(self.pending[0]))]
        if self.phase == DECIDING:
            return [GO, STOP]
        held = self.held[self.seat]
        actions = cards_in(held)
        if self.standard:
            triples = [card for card in actions if count(held & month_of(card)) == 3]
            for card in triples:
                if not self.table & month_of(card):
                    actions.append(SHAKE + card)
            for card in triples[::3]:
                if self.table & month_of(card):
                    actions.append(BOMB + card // 4)
            if self.passes[self.seat]:
                actions.append(PASS)
        return actions

    def play(self, action: int) -> bool:
        """Carry out a legal action. True if it made a ppeok on the mover's first turn."""
        seat = self.seat
        if action < TAKE:
            return self._play_card(action)
        if action < SHAKE:
            self._capture(1 << self.pending.pop(0) | 1 << (action - TAKE))
            self._match_pending()
        elif action < BOMB:
            triple = self.held[seat] & month_of(action - SHAKE)
            self.shown |= triple
            self.shakes[seat] += 1
            self.log.append(Happening("shake", seat, cards_in(triple)))
            return self._play_card(action - SHAKE)
        elif action < PASS:
            self._bomb(month_of(4 * (action - BOMB)))
        elif action == PASS:
            self.passes[seat] -= 1
            self.log.append(Happening("pass", seat))
            self.pending = [self._flip()]
            self._match_pending()
        elif action == GO:
            self.go_calls.append(seat)
            self.go_scores[seat] = self.score(seat)
            self.log.append(Happening("go", seat, amount=self.go_scores[seat]))
            self._next_turn()
        else:
            self._stop()
        return False

    def score(self, seat: int) -> int:
        return card_score(self.captured[seat], self.standard)

    def turns_left(self, seat: int) -> int:
        return count(self.held[seat]) + self.passes[seat]

    def _play_card(self, card: int) -> bool:
        # Compiled, `^=` and the like on an item of a list are several times slower.
        self.held[self.seat] = self.held[self.seat] ^ 1 << card
        self.log.append(Happening("play", self.seat, ALONE[card]))
        flipped = self._flip()
        month = month_of(card)
        if month != month_of(flipped):
            self.pending = [card, flipped]
            self._match_pending()
            return False
        lying = self.table & month
        if count(lying) != 1:
            self._capture(lying | 1 << card | 1 << flipped)
            if self.stock:
                self._earn_junk("ttadak" if lying else "jjok", 1)
        elif self.standard:
            return self._ppeok(card, flipped)
        else:
            self._capture(lying | 1 << card)
            self.table |= 1 << flipped
        self._finish_turn()
        return False

    def _flip(self) -> int:
        card = self.stock.pop()
        self.log.append(Happening("flip", self.seat, ALONE[card]))
        return card

    def _ppeok(self, card: int, flipped: int) -> bool:
        seat = self.seat
        self.table |= 1 << card | 1 << flipped
        self.ppeok_makers[card // 4] = seat
        self.ppeoks[seat] += 1
        self.log.append(Happening("ppeok", seat, cards_in(self.table & month_of(card))))
        first_turn = self.turns_left(seat) == hand_size(self.seats) - 1
        if self.ppeoks[seat] == 3:
            self.log.append(Happening("third_ppeok", seat))
            self._end(seat, True)
        else:
            self._finish_turn()
        return first_turn

    def _bomb(self, month: int) -> None:
        seat = self.seat
        self.log.append(Happening("bomb", seat, cards_in(self.held[seat] & month)))
        self.held[seat] &= ~month
        self.bombs[seat] += 1
        self.passes[seat] += 2
        self.steals += 1
        self._capture(month)
        self.pending = [self._flip()]
        self._match_pending()

    def _match_pending(self) -> None:
        while self.pending:
            card = self.pending[0]
            lying = self.table & month_of(card)
            matches = count(lying)
            if matches == 2:
                self.phase = TAKING
                return
            self.pending.pop(0)
            if matches == 0:
                self.table |= 1 << card
                continue
            self._capture(lying | 1 << card)
            if matches == 3:
                own = self.ppeok_makers[card // 4] == self.seat
                self.ppeok_makers[card // 4] = NOBODY
                self._earn_junk("stack", 2 if own and self.seats == 2 else 1)
        self._finish_turn()

    def _capture(self, pile: int) -> None:
        self.table &= ~pile
        self.captured[self.seat] = self.captured[self.seat] | pile
        self.log.append(Happening("capture", self.seat, cards_in(pile)))

    def _earn_junk(self, feat: str, value: int) -> None:
        if self.standard:
            self.steals += value
            self.log.append(Happening(feat, self.seat, amount=value))

    def _finish_turn(self) -> None:
        seat = self.seat
        if self.stock and not self.table:
            self._earn_junk("sseul", 1)
        if self.steals:
            for offset in range(1, self.seats):
                self._steal_from((seat + offset) % self.seats)
            self.steals = 0
        score = self.score(seat)
        if score < threshold(self.seats) or score <= self.go_scores[seat]:
            self._next_turn()
        elif self.turns_left(seat) == 0 or self._overtakes_in_godori():
            self._stop()
        else:
            self.phase = DECIDING

    def _overtakes_in_godori(self) -> bool:
        return not self.standard and self.go_calls.count(self.seat) < len(self.go_calls)

    def _steal_from(self, victim: int) -> None:
        pile = self.captured[victim]
        given = cards_in(pile & PLAIN_JUNK)[: self.steals]
        short = self.steals - len(given)
        given += cards_in(pile & DOUBLE_JUNK)[: (short + 1) // 2]
        if given:
            self.captured[victim] ^= mask_of(given)
            self.captured[self.seat] |= mask_of(given)
            self.log.append(Happening("steal", self.seat, given, victim))

    def _next_turn(self) -> None:
        if self.stock:
            self.seat = (self.seat + 1) % self.seats
            self.phase = PLAYING
        else:
            self.log.append(Happening("draw"))
            self._end(NOBODY, False)

    def _stop(self) -> None:
        self.log.append(Happening("stop", self.seat, amount=self.score(self.seat)))
        self._end(self.seat, False)

    def _end(self, winner: int, flat: bool) -> None:
        self.phase = ENDED
        self.winner = winner
        self.flat_win = flat
