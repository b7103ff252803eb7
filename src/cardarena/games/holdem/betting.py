# Compiled with mypyc.
"""The chips of one hand: who must act, what it may bet, and the pots. It knows no cards."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.kit.log import NOBODY

NO_LIMIT: Final = 0
POT_LIMIT: Final = 1
LIMIT: Final = 2
STRUCTURES: Final = ("no_limit", "pot_limit", "limit")

PREFLOP: Final = 0
RIVER: Final = 3
STREETS: Final = ["preflop", "flop", "turn", "river", "over"]
MOST_LIMIT_RAISES: Final = 4
_NONE_DEAD: Final = [0] * 9


@mypyc_attr(serializable=True)
class Stakes:
    def __init__(
        self, small_blind: int, big_blind: int, ante: int, structure: int, lone_ante: bool = False
    ) -> None:
        self.small_blind = small_blind
        self.big_blind = big_blind
        self.ante = ante
        self.structure = structure
        # Whether the big blind alone pays the ante.
        self.lone_ante = lone_ante


@mypyc_attr(acyclic=True, serializable=True)
class Pot:
    def __init__(self, amount: int, seats: int) -> None:
        self.amount = amount
        # A mask of those who can win it.
        self.seats = seats


@mypyc_attr(acyclic=True, serializable=True)
class Betting:
    """Sets of seats are masks. A seat that starts with no chips is out."""

    def __init__(self, stakes: Stakes, stacks: list[int], button: int) -> None:
        seats = len(stacks)
        self.stakes = stakes
        self.seats = seats
        self.button = button
        self.stacks = stacks.copy()
        self.bets = [0] * seats
        # In the whole hand, with `bets`.
        self.committed = [0] * seats
        # The part of that which nobody has to match. It is replaced, and never changed.
        self.dead = _NONE_DEAD
        self.pot = 0
        self.live = 0
        self.small_seat = NOBODY
        self.big_seat = NOBODY
        self.street = PREFLOP
        # The bet to match, and the least that a raise adds to it.
        self.level = stakes.big_blind
        self.step = stakes.big_blind
        self.raises = 0
        self.acted = 0
        self.waiting = 0
        self.actor = NOBODY

    def copy(self) -> Betting:
        twin = Betting(self.stakes, self.stacks, self.button)
        twin.bets, twin.committed, twin.pot = self.bets.copy(), self.committed.copy(), self.pot
        twin.live, twin.small_seat, twin.big_seat = self.live, self.small_seat, self.big_seat
        twin.street, twin.level, twin.step = self.street, self.level, self.step
        twin.raises, twin.acted, twin.waiting = self.raises, self.acted, self.waiting
        twin.actor, twin.dead = self.actor, self.dead
        return twin

    def post(self) -> None:
        """Take the antes and the blinds, and open the first round."""
        stakes = self.stakes
        self.seat_blinds()
        if stakes.lone_ante:
            self.pay(self.big_seat, stakes.ante, dead=True)
        elif stakes.ante:
            for seat in range(self.seats):
                self.pay(seat, stakes.ante, dead=False)
        self.put(self.small_seat, stakes.small_blind)
        self.put(self.big_seat, stakes.big_blind)
        self.open(self.big_seat)

    def seat_blinds(self) -> None:
        for seat in range(self.seats):
            if self.stacks[seat]:
                self.live |= 1 << seat
        self.small_seat = self.after(self.button, self.live)
        self.big_seat = self.after(self.small_seat, self.live)
        if self.big_seat == self.button:
            self.small_seat, self.big_seat = self.button, self.small_seat

    def pay(self, seat: int, wanted: int, *, dead: bool) -> int:
        """As no part of a bet, and gives how much. Dead chips all go to the main pot."""
        chips = self.put(seat, wanted)
        self.bets[seat] -= chips
        if dead:
            self.dead = self.dead.copy()
            self.dead[seat] += chips
        return chips

    def next_street(self) -> None:
        stakes = self.stakes
        self.street += 1
        self.bets = [0] * self.seats
        self.level = self.raises = self.acted = 0
        doubled = stakes.structure == LIMIT and self.street >= 2
        self.step = 2 * stakes.big_blind if doubled else stakes.big_blind
        self.open(self.button)

    def after(self, seat: int, among: int) -> int:
        """The next of those seats round the table, or NOBODY if there are none."""
        if not among:
            return NOBODY
        while True:
            seat = seat + 1 if seat + 1 < self.seats else 0
            if among >> seat & 1:
                return seat

    def contested(self) -> bool:
        return self.live & self.live - 1 != 0

    def with_chips(self) -> int:
        seats = self.live
        for seat in range(self.seats):
            if not self.stacks[seat]:
                seats &= ~(1 << seat)
        return seats

    def to_call(self, seat: int) -> int:
        bet = self.bets[seat]
        # A blind that covers all that the others have owes nothing to a short big blind.
        if bet == self.level or not self.anyone_has_over(bet, seat):
            return 0
        return min(self.level - bet, self.stacks[seat])

    def anyone_has_over(self, bet: int, but: int) -> bool:
        for seat in range(self.seats):
            if seat != but and self.live >> seat & 1 and self.bets[seat] + self.stacks[seat] > bet:
                return True
        return False

    def is_reopened(self, seat: int) -> bool:
        return not self.acted >> seat & 1 or self.level - self.bets[seat] >= self.step

    def is_capped(self) -> bool:
        return self.stakes.structure == LIMIT and self.raises >= MOST_LIMIT_RAISES

    def least_raise(self, seat: int) -> int:
        """0 if the seat may not raise."""
        all_in = self.bets[seat] + self.stacks[seat]
        if all_in <= self.level or self.is_capped() or not self.is_reopened(seat):
            return 0
        return min(self.level + self.step, all_in) if self.anyone_has_over(self.level, seat) else 0

    def most_raise(self, seat: int) -> int:
        """For a seat that may raise."""
        all_in, structure = self.bets[seat] + self.stacks[seat], self.stakes.structure
        if structure == NO_LIMIT:
            return all_in
        least = self.level + self.step
        return min(all_in, least if structure == LIMIT else max(least, self.pot_raise(seat, 2)))

    def pot_raise(self, seat: int, halves: int) -> int:
        """A call, and then a raise by so many halves of the pot. It may be out of range."""
        return self.level + (self.pot + self.level - self.bets[seat]) * halves // 2

    def fold(self) -> None:
        self.live ^= 1 << self.actor
        self._pass_on()

    def call(self) -> int:
        """Or check. Gives what it cost."""
        cost = self.to_call(self.actor)
        if cost:
            self.put(self.actor, cost)
        self._pass_on()
        return cost

    def raise_to(self, amount: int) -> None:
        self.put(self.actor, amount - self.bets[self.actor])
        self.step = max(self.step, amount - self.level)
        self.level = amount
        self.raises += 1
        self.waiting = self.with_chips()
        self._pass_on()

    def wagered(self, seat: int) -> int:
        return self.committed[seat] - self.dead[seat]

    def deepest(self) -> int:
        """The seat that has wagered most."""
        deepest = 0
        for seat in range(1, self.seats):
            if self.wagered(seat) > self.wagered(deepest):
                deepest = seat
        return deepest

    def give_back_uncalled(self, seat: int) -> int:
        """To the `deepest` seat, as a round ends."""
        called = 0
        for other in range(self.seats):
            if other != seat and self.wagered(other) > called:
                called = self.wagered(other)
        uncalled = self.wagered(seat) - called
        if uncalled:
            self.committed[seat] -= uncalled
            self.stacks[seat] += uncalled
            self.bets[seat] = max(self.bets[seat] - uncalled, 0)
            self.pot -= uncalled
        return uncalled

    def pots(self, put_in: list[int]) -> list[Pot]:
        """What each seat has put in, or the part of that which is collected, main pot first."""
        pots: list[Pot] = []
        floor, seats = 0, self.live
        while True:
            cap, capped, amount = 0, 0, 0
            for seat in range(self.seats):
                if seats >> seat & 1 and not self.stacks[seat]:
                    if not capped or self.wagered(seat) < cap:
                        cap, capped = self.wagered(seat), 1 << seat
                    elif self.wagered(seat) == cap:
                        capped |= 1 << seat
            for seat in range(self.seats):
                dead = self.dead[seat]
                chips = put_in[seat] - dead
                amount += max((min(chips, cap) if capped else chips) - floor, 0)
                amount += dead if seats == self.live else 0
            if amount:
                pots.append(Pot(amount, seats))
            if not capped:
                return pots
            floor, seats = cap, seats ^ capped

    def put(self, seat: int, wanted: int) -> int:
        """As part of its bet, and gives how much."""
        chips = min(wanted, self.stacks[seat])
        self.stacks[seat] -= chips
        self.bets[seat] += chips
        self.committed[seat] += chips
        self.pot += chips
        return chips

    def open(self, before: int) -> None:
        """Begin a round with the seat after that one."""
        waiting = self.with_chips()
        for seat in range(self.seats):
            if waiting >> seat & 1 and not self.anyone_has_over(self.bets[seat], seat):
                waiting ^= 1 << seat
        self.waiting = waiting
        self.actor = self.after(before, waiting)

    def _pass_on(self) -> None:
        self.acted |= 1 << self.actor
        self.waiting = self.waiting & ~(1 << self.actor) if self.contested() else 0
        self.actor = self.after(self.actor, self.waiting)
