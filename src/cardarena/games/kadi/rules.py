# Compiled with mypyc.
"""A table of Kadi.

A move is laid one card at a time and then closed. Until it is closed it logs
nothing and touches only `laying` and the mover's hand, which keeps it secret.
"""

from __future__ import annotations

from typing import Any, Final

from cardarena.games.kadi import cards
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.standard_deck import SUIT_NAMES
from cardarena.kit.state import NOBODY, Happening, State

# Actions below DRAW lay the card of that number.
DRAW: Final = 54
END: Final = 55
NAME_SUIT: Final = 56
ANNOUNCE: Final = 60
SILENT: Final = 61

MAX_TURNS: Final = 1000


class KadiState(State):
    def __init__(self, game: Game[Any, Any], secret: bytes, variant: cards.Variant) -> None:
        super().__init__(game, secret)
        seats: int = game.seats
        self.variant = variant
        # Masks. The mover's lacks the cards in `laying`.
        self.hands = [0] * seats
        self.laying: list[int] = []
        # Both have their top card last.
        self.pile: list[int] = []
        self.discards: list[int] = []
        self.named_suit = cards.NO_SUIT
        self.feed = 0
        self.direction = 1
        self.announced = [False] * seats
        self.drew_on = [cards.NO_SUIT] * seats
        # Set only while the seat to act decides whether to announce.
        self.next_seat = NOBODY
        self.turns = 0
        self.idle_turns = 0
        self.reshuffles = 0
        self.winner = NOBODY

    def deal(self) -> None:
        chance = Chance(self.secret, "deck")
        self.pile = list(range(cards.DECK_SIZE))
        chance.shuffle(self.pile)
        for seat in range(len(self.hands)):
            dealt = [self.pile.pop() for _ in range(self.variant.hand_size)]
            self.hands[seat] = mask_of(dealt)
            self.log.append(Happening("deal", seat, dealt, seen_by=1 << seat))
        depth = len(self.pile) - 1
        while not cards.PLAIN >> self.pile[depth] & 1:
            depth -= 1
        self.discards = [self.pile.pop(depth)]
        # Otherwise the cards passed over would make the top of the pile richer in specials.
        chance.shuffle(self.pile)
        self.log.append(Happening("start", cards=self.discards.copy()))

    def copy(self) -> KadiState:
        twin = KadiState(self.game, self.secret, self.variant)
        self.share_progress_with(twin)
        twin.hands = self.hands.copy()
        twin.laying = self.laying.copy()
        twin.pile = self.pile.copy()
        twin.discards = self.discards.copy()
        twin.named_suit = self.named_suit
        twin.feed = self.feed
        twin.direction = self.direction
        twin.announced = self.announced.copy()
        twin.drew_on = self.drew_on.copy()
        twin.next_seat = self.next_seat
        twin.turns = self.turns
        twin.idle_turns = self.idle_turns
        twin.reshuffles = self.reshuffles
        twin.winner = self.winner
        return twin

    def hand_sizes(self) -> list[int]:
        """As the whole table sees them, so counting an unfinished move."""
        sizes = [hand.bit_count() for hand in self.hands]
        sizes[self.seat] += len(self.laying)
        return sizes

    def scores(self) -> list[int]:
        scores = [max(size, 1) for size in self.hand_sizes()]
        if self.winner != NOBODY:
            scores[self.winner] = 0
        return scores

    def default_action(self) -> int:
        return DRAW if not self.laying and self.next_seat == NOBODY else self.legal()[0]

    def suit_to_follow(self) -> int:
        top = self.discards[-1]
        return self.named_suit if cards.RANK[top] == cards.ACE else cards.SUIT[top]

    def openers(self) -> int:
        """The cards that may begin a move on the top card."""
        top = self.discards[-1]
        if self.feed:
            return self.variant.replies[top]
        suit = self.suit_to_follow()
        if suit == cards.NO_SUIT:
            return cards.WHOLE_DECK
        return cards.OF_SUIT[suit] | cards.OF_RANK[cards.RANK[top]] | cards.ACES | cards.JOKERS

    def would_win(self, move: int) -> bool:
        """Whether the seat to act wins by emptying its hand with the cards of this mask."""
        if self.variant.announce and not self.announced[self.seat]:
            return False
        if self.variant.cardless_blocks_win:
            for seat, hand in enumerate(self.hands):
                if not hand and seat != self.seat:
                    return False
        return not move & ~self.variant.finishers

    def find_legal(self) -> list[int]:
        hand = self.hands[self.seat]
        if self.next_seat != NOBODY:
            return [ANNOUNCE, SILENT] if self.variant.could_win(hand) else [SILENT]
        if not self.laying:
            legal = self._without_dead_ends(hand & self.openers(), hand)
            legal.append(DRAW)
            return legal
        last = self.laying[-1]
        if cards.QUESTIONS >> last & 1:
            answers = cards.OF_SUIT[cards.SUIT[last]] & cards.PLAIN
            fitting = cards.MATCHING[last] & cards.QUESTIONS | answers
            legal = self._without_dead_ends(hand & fitting, hand)
            if self.variant.open_question:
                legal.append(DRAW)
            return legal
        legal = cards_in(hand & cards.OF_RANK[cards.RANK[last]])
        if cards.RANK[last] == cards.ACE and not self.feed:
            legal.extend(range(NAME_SUIT, ANNOUNCE))
        else:
            legal.append(END)
        return legal

    def play(self, action: int) -> None:
        if action < DRAW:
            self.hands[self.seat] ^= 1 << action
            self.laying.append(action)
        elif action == DRAW:
            self._draw()
        elif action == END:
            self._close_move(cards.NO_SUIT)
        elif action < ANNOUNCE:
            self._close_move(action - NAME_SUIT)
        else:
            self.announced[self.seat] = action == ANNOUNCE
            self.log.append(Happening("announce" if action == ANNOUNCE else "silent", self.seat))
            self.seat = self.next_seat
            self.next_seat = NOBODY

    def _without_dead_ends(self, fitting: int, hand: int) -> list[int]:
        if fitting & cards.QUESTIONS and not self.variant.open_question:
            fitting &= ~cards.QUESTIONS | cards.answerable(hand)
        return cards_in(fitting)

    def _publish_move(self) -> list[int]:
        move = self.laying
        self.laying = []
        self.discards.extend(move)
        self.named_suit = cards.NO_SUIT
        self.drew_on[self.seat] = cards.NO_SUIT
        self.idle_turns = 0
        self.log.append(Happening("lay", self.seat, move))
        return move

    def _draw(self) -> None:
        seat = self.seat
        idle = not self.laying
        if idle:
            self.drew_on[seat] = cards.NO_SUIT if self.feed else self.suit_to_follow()
        else:
            self._publish_move()
        drawn: list[int] = []
        for _ in range(self.feed or 1):
            if not self.pile and len(self.discards) > 1:
                self._reshuffle()
            if self.pile:
                drawn.append(self.pile.pop())
        self.feed = 0
        if drawn:
            self.hands[seat] |= mask_of(drawn)
            self.idle_turns = 0
            self.log.append(Happening("draw", seat, drawn, NOBODY, len(drawn), "", 1 << seat))
        else:
            self.idle_turns += int(idle)
            self.log.append(Happening("no_draw", seat))
        self._end_turn(1)

    def _reshuffle(self) -> None:
        top = self.discards.pop()
        self.pile = self.discards
        self.discards = [top]
        Chance(self.secret, "reshuffle", self.reshuffles).shuffle(self.pile)
        self.reshuffles += 1
        self.log.append(Happening("reshuffle", amount=len(self.pile)))

    def _close_move(self, named_suit: int) -> None:
        covered = self.discards[-1]
        move = self._publish_move()
        if named_suit != cards.NO_SUIT:
            self.named_suit = named_suit
            self.log.append(Happening("suit", self.seat, detail=SUIT_NAMES[named_suit]))
        elif cards.RANK[move[-1]] == cards.ACE:
            self.named_suit = cards.SUIT[covered]
            self.log.append(Happening("block", self.seat, amount=self.feed))
            self.feed = 0
        steps = self._take_effect(move)
        if not self.hands[self.seat]:
            if self.would_win(mask_of(move)):
                self.winner = self.seat
            self.log.append(Happening("cardless" if self.winner == NOBODY else "win", self.seat))
        self._end_turn(steps)

    def _take_effect(self, move: list[int]) -> int:
        """Feed, skip or reverse, and return how many seats the turn moves on."""
        last = move[-1]
        amount = self.variant.feeds[last]
        if amount:
            self.feed = self.feed + amount * len(move) if self.variant.feed_stacking else amount
            self.log.append(Happening("feed", self.seat, None, self._seat_after(1), self.feed))
        elif cards.RANK[last] == cards.JACK:
            self.log.append(Happening("skip", self.seat, amount=len(move)))
            return len(move) + 1
        elif cards.RANK[last] == cards.KING:
            if len(move) % 2:
                self.direction = -self.direction
                self.log.append(Happening("reverse", self.seat))
            elif self.variant.even_kings_replay:
                self.log.append(Happening("again", self.seat))
                return 0
        return 1

    def _seat_after(self, steps: int) -> int:
        return (self.seat + steps * self.direction) % len(self.hands)

    def _end_turn(self, steps: int) -> None:
        self.turns += 1
        self.announced[self.seat] = False
        if self.winner != NOBODY:
            self.over = True
        elif self.turns >= MAX_TURNS or self.idle_turns >= len(self.hands):
            self.over = True
            self.log.append(Happening("stop", amount=self.turns))
        elif self.variant.announce and self.hands[self.seat]:
            # Asked even when silence is the only answer, or the pause would betray the hand.
            self.next_seat = self._seat_after(steps)
        else:
            self.seat = self._seat_after(steps)
