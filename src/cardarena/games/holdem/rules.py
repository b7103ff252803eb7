# Compiled with mypyc.
"""A table of hold'em: hands one after another, each dealt as soon as the last is paid."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import mypyc_attr

from cardarena.errors import GameFault
from cardarena.games.holdem.betting import RIVER, STREETS, Betting, Pot, Stakes
from cardarena.games.holdem.hand import CALL, CHECK, FOLD, RAISE, Hand, Play, board_size
from cardarena.games.holdem.strength import CATEGORIES, CATEGORY_SHIFT, DECK_SIZE, bits_of, strength
from cardarena.kit.amounts import FIRST_AMOUNT_ID, MOST_KINDS
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.masks import mask_of
from cardarena.kit.state import NOBODY, Happening, State

ALL_IN: Final = "all in"


@mypyc_attr(serializable=True)
class Terms:
    """What a game's tables share."""

    def __init__(
        self, stakes: Stakes, stacks: list[int], hands: int, carry_stacks: bool, hole_cards: int
    ) -> None:
        self.stakes = stakes
        self.stacks = stacks
        self.hands = hands
        self.carry_stacks = carry_stacks
        self.hole_cards = hole_cards
        # The stakes, one after another for so many hands each. The last stay.
        self.levels = [stakes]
        self.level_hands = hands

    def stakes_at(self, hand_index: int) -> Stakes:
        return self.levels[min(hand_index // self.level_hands, len(self.levels) - 1)]


def raise_id(amount: int) -> int:
    return FIRST_AMOUNT_ID + amount * MOST_KINDS


@mypyc_attr(allow_interpreted_subclasses=True, serializable=True)
class HoldemState(State):
    """Its hooks do nothing. `VariantState` has what a variant can do in them."""

    def __init__(self, game: Game[Any, Any], secret: bytes, terms: Terms, hand: Hand) -> None:
        super().__init__(game, secret)
        self.terms = terms
        self.hand = hand
        self.last: Hand | None = None
        # The last hand as part of a view, once one has needed it.
        self.last_packed = b""
        self.totals = [0] * len(terms.stacks)
        # Whoever wants each hand as it ends gives `begin` a list.
        self.ended: list[Hand] | None = None

    def begin(self, ended: list[Hand] | None = None) -> HoldemState:
        self.ended = ended
        self._announce()
        self.carry_on()
        return self

    def copy(self) -> HoldemState:
        twin = type(self)(self.game, self.secret, self.terms, self.hand.copy())
        self.share_progress_with(twin)
        twin.last, twin.last_packed, twin.totals = self.last, self.last_packed, self.totals.copy()
        return twin

    def scores(self) -> list[int]:
        return self.totals.copy()

    def default_action(self) -> int:
        legal = self._legal_now()
        return CHECK if CHECK in legal else legal[0]

    def find_legal(self) -> list[int]:
        betting, seat = self.hand.betting, self.seat
        legal = [FOLD, CALL] if betting.to_call(seat) else [CHECK]
        listed = betting.least_raise(seat)
        if listed:
            legal.append(raise_id(listed))
            most = betting.most_raise(seat)
            for halves in range(1, 3):
                amount = betting.pot_raise(seat, halves)
                if listed < amount < most:
                    listed = amount
                    legal.append(raise_id(amount))
            if listed < most:
                legal.append(raise_id(most))
        return legal

    def amounts(self) -> dict[str, range]:
        betting = self.hand.betting
        least = 0 if self.over else betting.least_raise(self.seat)
        return {"raise": range(least, betting.most_raise(self.seat) + 1)} if least else {}

    def play(self, action: int) -> None:
        betting, seat = self.hand.betting, self.seat
        kind, told, amount = action, "fold", 0
        if action == FOLD:
            betting.fold()
        elif action < RAISE:
            amount = betting.call()
            told = "call" if amount else "check"
        else:
            kind, told = RAISE, "raise" if betting.level else "bet"
            amount = (action - FIRST_AMOUNT_ID) // MOST_KINDS
            betting.raise_to(amount)
        self._tell_chips(told, seat, amount)
        self.hand.plays.append(Play(seat, betting.street, kind, betting.bets[seat]))
        self.carry_on()

    def next_to_act(self) -> int:
        """NOBODY when this round of betting is over."""
        return self.hand.betting.actor

    def after_deal(self, street: int) -> None:
        """A hook: the street's cards are out, and its betting is next. Street 0 begins a hand."""

    def another_street(self) -> bool:
        """A hook: whether one more shared card and round follow the river, or a later street."""
        return False

    def after_pots(self) -> None:
        """A hook: the pots are shared out, and the hand is about to be scored."""

    def draw(self) -> int:
        """The deck's next card. It is one that this hand has not used, and will not."""
        hand = self.hand
        gone = mask_of([card for cards in (hand.runout, hand.drawn, *hand.dealt) for card in cards])
        hand.drawn = hand.drawn + drawn(1, gone, Chance(self.secret, "draw", self.round))
        return hand.drawn[-1]

    def shows(self, seat: int) -> bool:
        """Whether a seat that reaches the showdown shows its cards, without which it loses."""
        return True

    def carry_on(self) -> None:
        """Deal and pay until a seat has to act, or the table is over."""
        while not self.over:
            seat = self.next_to_act()
            if seat != NOBODY:
                self.seat = seat
                return
            betting = self.hand.betting
            deepest = betting.deepest()
            if uncalled := betting.give_back_uncalled(deepest):
                self.log.append(Happening("return", deepest, amount=uncalled))
            if betting.contested() and (betting.street < RIVER or self.another_street()):
                self._deal_board()
            else:
                self._pay()
                self._next_hand()

    def _announce(self) -> None:
        hand, log = self.hand, self.log
        betting = hand.betting
        log.append(Happening("hand", betting.button, amount=self.round + 1))
        for seat in range(betting.seats):
            if ante := betting.committed[seat] - betting.bets[seat]:
                all_in = not betting.stacks[seat] and not betting.bets[seat]
                log.append(Happening("ante", seat, amount=ante, detail=ALL_IN * all_in))
        for step in range(betting.seats):
            if blind := betting.bets[seat := (betting.small_seat + step) % betting.seats]:
                kind = "big_blind" if seat == betting.big_seat else "post"
                self._tell_chips(kind if step else "small_blind", seat, blind)
        for seat in range(betting.seats):
            if betting.live >> seat & 1:
                log.append(Happening("deal", seat, hand.dealt[seat], seen_by=1 << seat))
        self.after_deal(0)

    def _tell_chips(self, kind: str, seat: int, amount: int) -> None:
        detail = "" if self.hand.betting.stacks[seat] else ALL_IN
        self.log.append(Happening(kind, seat, amount=amount, detail=detail))

    def _deal_board(self) -> None:
        hand = self.hand
        betting = hand.betting
        if self.ended is not None:
            hand.stages.append(hand.copy())
        betting.next_street()
        street = betting.street
        name = STREETS[street] if street <= RIVER else "run"
        if street > RIVER:
            hand.runout = [*hand.runout, self.draw()]
        cards = hand.runout[board_size(street - 1) : board_size(street)]
        self.log.append(Happening("board", cards=cards, detail=name))
        self.after_deal(street)

    def _pay(self) -> None:
        hand = self.hand
        betting = hand.betting
        hand.taken = [0] * betting.seats
        if betting.contested():
            self._show_down()
            self._share_pots(betting.pots(betting.committed))
        else:
            self._share(betting.pot, betting.live, "pot")
        self.after_pots()
        for seat in range(betting.seats):
            self.totals[seat] += hand.won(seat)

    def _show_down(self) -> None:
        hand = self.hand
        betting, board = hand.betting, bits_of(hand.runout)
        hand.strengths = [0] * betting.seats
        seat, left = betting.button, betting.live
        while left:
            seat = betting.after(seat, left)
            left ^= 1 << seat
            if self.shows(seat):
                value: int = strength(board | bits_of(hand.holes[seat]))
                hand.shown |= 1 << seat
                hand.strengths[seat] = value
                category = CATEGORIES[value >> CATEGORY_SHIFT]
                self.log.append(Happening("show", seat, hand.holes[seat], detail=category))

    def _share_pots(self, pots: list[Pot]) -> None:
        winners, odd = [best_of(pot.seats, self.hand.strengths) for pot in pots], 0
        for at in range(len(pots)):
            name = "pot" if len(pots) == 1 else "side pot" if at else "main pot"
            chips, odd = pots[at].amount + odd, 0
            # Pots that the same seats win are split as one, so that their odd chips can pair up.
            if at + 1 < len(pots) and winners[at + 1] == winners[at]:
                odd = chips % winners[at].bit_count()
            self._share(chips - odd, winners[at], name)

    def _share(self, chips: int, winners: int, pot: str) -> None:
        betting = self.hand.betting
        count = winners.bit_count()
        seat, odd = betting.button, chips % count
        for _ in range(count):
            seat = betting.after(seat, winners)
            self.hand.taken[seat] += chips // count + odd
            self.log.append(Happening("win", seat, amount=chips // count + odd, detail=pot))
            odd = 0

    def _next_hand(self) -> None:
        hand, terms = self.hand, self.terms
        self.last, self.last_packed = hand, b""
        if self.ended is not None:
            self.ended.append(hand)
        stacks, with_chips = terms.stacks, (1 << len(terms.stacks)) - 1
        if terms.carry_stacks:
            stacks = [stacks[seat] + self.totals[seat] for seat in range(len(stacks))]
            with_chips = sum([1 << seat for seat in range(len(stacks)) if stacks[seat]])
        if self.round + 1 == terms.hands or not with_chips & with_chips - 1:
            self.over = True
            return
        self.round += 1
        button = hand.betting.after(hand.betting.button, with_chips)
        if terms.carry_stacks and self.game.rules_version > 1:
            # The big blind moves on, whoever is out, and the button is found from it.
            button = hand.betting.after(hand.betting.big_seat, with_chips)
            for _ in range(max(with_chips.bit_count() - 2, 1)):
                button = hand.betting.after(button, with_chips)
        self.hand = new_hand(terms, stacks, button, self.secret, self.round)
        self._announce()


def new_hand(terms: Terms, stacks: list[int], button: int, secret: bytes, index: int) -> Hand:
    """A seat's cards do not depend on the play so far, nor on who else is still in."""
    seats, each = len(stacks), terms.hole_cards
    cards = drawn(5 + seats * each, 0, Chance(secret, "deck", index))
    betting = Betting(terms.stakes_at(index), stacks, button)
    betting.post()
    dealt = [
        cards[5 + at * each : 5 + (at + 1) * each] if stacks[at] else [] for at in range(seats)
    ]
    return Hand(betting, dealt, cards[:5])


def drawn(count: int, gone: int, chance: Chance) -> list[int]:
    """Different cards at random, leaving out those in a mask in which card n is bit n."""
    if count + gone.bit_count() > DECK_SIZE:
        raise GameFault("the deck has run out of cards")
    cards: list[int] = []
    while len(cards) < count:
        card = chance.below(DECK_SIZE)
        if not gone >> card & 1:
            gone |= 1 << card
            cards.append(card)
    return cards


def best_of(seats: int, strengths: list[int]) -> int:
    """Those of a mask of seats that have the best hand among them."""
    best, winners = -1, 0
    for seat in range(len(strengths)):
        if seats >> seat & 1:
            if strengths[seat] > best:
                best, winners = strengths[seat], 1 << seat
            elif strengths[seat] == best:
                winners |= 1 << seat
    return winners
