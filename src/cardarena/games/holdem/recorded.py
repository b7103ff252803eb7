"""A hand from a PHH file, played under our rules, and the notation that reads and writes them."""

import warnings
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from cardarena.errors import BadInput, IllegalAction
from cardarena.games.holdem import phh
from cardarena.games.holdem.betting import Betting
from cardarena.games.holdem.game import Holdem
from cardarena.games.holdem.hand import BOARD_SIZES, CALL, CHECK, FOLD, Hand
from cardarena.games.holdem.phh import UNKNOWN, Line, Written, hands_in, read_hand, spelled
from cardarena.games.holdem.rules import HoldemState, raise_id
from cardarena.games.holdem.strength import DECK_SIZE
from cardarena.kit.game import HIDDEN
from cardarena.kit.log import Happening
from cardarena.kit.notation import Notation, Reader, Record
from cardarena.kit.standard_deck import CODES
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import Scene

_SPARE_BLINDS = 200
"""An unknown stack is taken to have so many big blinds more than all the hand's bets."""


def replay_phh(text: str) -> HoldemState:
    """The table at the end of a PHH hand. Its seats are the file's players, in their order.

    Raises BadInput for another variant, or for a hand that breaks the rules or is unfinished.
    Warns if the file has other `finishing_stacks`.
    """
    hands = hands_in(text)
    if len(hands) > 1:
        raise BadInput(f"this holds {len(hands)} hands: give one at a time")
    state = RecordedHand(read_hand(hands[0])).ending
    if not state.over:
        raise BadInput(f"the actions stop before the hand's end: {_waiting_for(state)}")
    for line in (line for line in state.log if line.kind == "differs"):
        warnings.warn(f"p{line.seat + 1} {line.detail}", stacklevel=2)
    return state


class _RecordedState(HoldemState):
    game: "RecordedHand"

    def allows(self, action: int) -> bool:
        """People fold where they could check. The last who can win a side pot may not."""
        betting, seat = self.hand.betting, self.seat
        rivalled = not self.over and betting.anyone_has_over(betting.bets[seat], seat)
        return (action == FOLD and rivalled) or super().allows(action)

    def shows(self, seat: int) -> bool:
        self.hand.holes[seat] = self.game.shown[seat] or self.hand.holes[seat]
        return bool(self.game.shown[seat])

    def after_pots(self) -> None:
        written = self.game.written
        for seat, theirs in enumerate(written.finishing_stacks):
            ours = Decimal(written.stacks[seat] + self.hand.won(seat)) / written.scale
            # A file may split an odd chip.
            if written.stacks[seat] and abs(ours - theirs) * written.scale >= 1:
                told = f"ends with {ours:,} here, and with {theirs.normalize():,f} in the file"
                self.log.append(Happening("differs", seat, detail=told))


class RecordedHand(Holdem):
    """A game that always deals the file's cards. Spare cards stand in for those that it lacks."""

    phrases = Holdem.phrases | {"post": "{seat} posts {amount:,}.", "differs": "{seat} {detail}."}

    def __init__(self, written: Written) -> None:
        super().__init__(len(written.stacks), written.options)
        self.written, self.score_scale = written, written.scale
        bets = sum(line.amount for line in written.lines) * written.scale
        forced = max(written.antes) + max(map(abs, written.blinds))
        deep = int(bets) + forced + _SPARE_BLINDS * self.terms.stakes.big_blind
        self.terms = self.one_hand([stack or deep for stack in written.stacks])
        holes, board, self.shown = _cards_in(written)
        known = {*board, *(card for hole in holes for card in hole)}
        spare = (card for card in range(DECK_SIZE) if card not in known)
        self._holes = [[next(spare) if card == UNKNOWN else card for card in h] for h in holes]
        self._runout = board + [next(spare) for _ in range(5 - len(board))]
        self._unknown = {CODES[card] for hole in self._holes for card in hole if card not in known}
        self.played: list[int] = []
        self.ending = self._play_through()

    def __str__(self) -> str:
        unit = f", with {self.score_scale:,} chips to the file's 1" * (self.score_scale > 1)
        return f"{Holdem(self.seats, self.options)}{unit}"

    def __reduce__(self) -> tuple[Any, ...]:
        return RecordedHand, (self.written,)

    def deal(self, secret: bytes) -> HoldemState:
        written = self.written
        betting = Betting(self.terms.stakes, self.terms.stacks, self.seats - 1)
        betting.seat_blinds()
        for seat, (ante, blind) in enumerate(zip(written.antes, written.blinds, strict=True)):
            betting.pay(seat, ante, dead=written.dead_antes)
            betting.put(seat, abs(blind))
        betting.level = max(map(abs, written.blinds))
        highest = max(reversed(range(self.seats)), key=written.blinds.__getitem__)
        betting.open(highest if self.seats > 2 else betting.big_seat)
        hand = Hand(betting, self._holes, self._runout)
        return _RecordedState(self, secret, self.terms, hand).begin()

    def event(self, happening: Happening, viewer: int | None) -> Event:
        event = super().event(happening, viewer)
        event.cards[:] = [HIDDEN if code in self._unknown else code for code in event.cards]
        return event

    def scene(self, state: HoldemState, seat: int | None) -> Scene:
        scene = super().scene(state, seat)
        for zone in scene.zones:
            zone.cards[:] = [HIDDEN if code in self._unknown else code for code in zone.cards]
        for panel, stack in zip(scene.seats, self.written.stacks, strict=True):
            panel.facts[0].value = panel.facts[0].value if stack else "unknown"
        if scene.prompt and self._unknown & {CODES[card] for card in self._holes[state.seat]}:
            scene.prompt = "The file does not give these cards."
        return scene

    def _play_through(self) -> HoldemState:
        state, street, dealt = self.deal(b""), 0, 0
        for line in self.written.lines:
            betting = state.hand.betting
            if line.verb == "dh":
                dealt += 1
            elif dealt < self.seats:
                raise line.refusal("every player is dealt cards first")
            elif line.verb == "db":
                if street == betting.street:
                    raise line.refusal(_waiting_for(state))
                street += 1
                if len(line.cards or ()) != (due := BOARD_SIZES[street] - BOARD_SIZES[street - 1]):
                    raise line.refusal(f"this street has {due} shared card{'s' * (due > 1)}")
            elif line.verb == "sm":
                if not state.over and betting.live >> line.seat & 1:
                    raise line.refusal(_waiting_for(state))
            elif street < betting.street:
                raise line.refusal("this round of betting is over")
            else:
                self._bet(state, line)
        hand = state.hand
        if street < hand.betting.street:
            raise BadInput("the actions stop before the hand's end: more of the board is due")
        for pot in hand.betting.pots(hand.betting.committed) if state.over else ():
            if pot.seats.bit_count() > 1 and not pot.seats & hand.shown:
                raise BadInput("nobody shows known cards at the showdown, so it has no winner")
        return state

    def _bet(self, state: HoldemState, line: Line) -> None:
        if state.over or line.seat != state.seat:
            raise line.refusal(_waiting_for(state))
        passive = CALL if state.allows(CALL) else CHECK
        raising = raise_id(int(line.amount * self.score_scale))
        action = {"f": FOLD, "cc": passive}.get(line.verb, raising)
        try:
            state.apply(action)
        except IllegalAction as error:
            raise line.refusal(error) from None
        self.played.append(action)


def _waiting_for(state: HoldemState) -> str:
    return "the hand is over" if state.over else f"it is p{state.seat + 1}'s turn"


def _cards_in(written: Written) -> tuple[list[list[int]], list[int], list[list[int]]]:
    """Each seat's cards, the board, and those that each seat would show at a showdown."""
    holes: dict[int, list[int]] = {}
    board: list[int] = []
    shown: dict[int, list[int]] = {}
    for line in written.lines:
        cards = line.cards or []
        if line.verb == "db":
            if UNKNOWN in cards or len(board + cards) > 5:
                raise line.refusal("the board is five cards, all of them known")
            board += cards
        elif line.verb == "dh":
            if line.seat in holes or len(cards) != 2:
                raise line.refusal("each player is dealt two cards, once")
            holes[line.seat] = cards
        elif line.verb == "sm" and not cards:
            shown[line.seat] = [] if line.cards is None else holes.get(line.seat, [])
        elif line.verb == "sm":
            dealt = [card for card in holes.get(line.seat, ()) if card != UNKNOWN]
            known = dealt + [card for card in cards if card not in (UNKNOWN, *dealt)]
            if len(cards) != 2 or len(known) > 2:
                raise line.refusal(f"p{line.seat + 1} was dealt {spelled(dealt) or 'two cards'}")
            holes[line.seat] = known + [UNKNOWN] * (2 - len(known))
            shown[line.seat] = [card for card in known if card in shown.get(line.seat, []) + cards]
        seen = board + [card for hole in holes.values() for card in hole if card != UNKNOWN]
        for card in cards:
            if seen.count(card) > 1:
                raise line.refusal(f"{spelled([card])} is dealt twice")
    by_seat = [holes.get(seat, [UNKNOWN] * 2) for seat in range(len(written.stacks))]
    up = (shown.get(seat, hole) for seat, hole in enumerate(by_seat))
    return by_seat, board, [[card for card in cards if card != UNKNOWN] for cards in up]


def _read(text: str) -> list[Reader]:
    return [partial(_record, fields) for fields in hands_in(text)]


def _record(fields: dict[str, Any]) -> Record:
    game = RecordedHand(read_hand(fields))
    return Record(game, b"", game.played, game.written.players)


def _write(tables: Iterable[Record]) -> Iterator[str]:
    written = 0
    for game, secret, actions, players in tables:
        if not isinstance(game, Holdem) or game.name != Holdem.name:
            raise BadInput(f"PHH has no variant for {game.name}")
        for number, hand in enumerate(game.hands_played(secret, actions), 1):
            written += 1
            yield f"[{written}]\n{phh.hand_text(hand, number, players)}\n"


NOTATION = Notation("phh", (".phhs", ".phh"), _read, _write)
