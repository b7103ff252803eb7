"""A hand from a PHH file, played under our rules."""

from typing import Any

from cardarena.errors import BadInput, IllegalAction
from cardarena.games.holdem.betting import Betting
from cardarena.games.holdem.game import Holdem
from cardarena.games.holdem.hand import BOARD_SIZES, CALL, CHECK, FOLD, Hand
from cardarena.games.holdem.phh import UNKNOWN, Line, Written, hands_in, read_hand, spelled
from cardarena.games.holdem.rules import HoldemState, raise_id
from cardarena.games.holdem.strength import DECK_SIZE
from cardarena.kit.game import HIDDEN
from cardarena.kit.log import Happening
from cardarena.kit.standard_deck import CODES
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import Scene


def replay_phh(text: str) -> HoldemState:
    """The table at the end of a PHH hand. Its seats are the file's players, in their order.

    Raises BadInput for another variant, or for a hand that breaks the rules or is unfinished.
    """
    hands = hands_in(text)
    if len(hands) > 1:
        raise BadInput(f"this holds {len(hands)} hands: give one at a time")
    return RecordedHand(read_hand(hands[0])).ending


class _RecordedState(HoldemState):
    game: "RecordedHand"

    def shows(self, seat: int) -> bool:
        return seat not in self.game.unshown


class RecordedHand(Holdem):
    """A game that always deals the file's cards. Spare cards stand in for those that it lacks."""

    def __init__(self, written: Written) -> None:
        super().__init__(len(written.stacks), written.options)
        self.written, self.terms = written, self.one_hand(written.stacks)
        holes, board, self.unshown = _cards_in(written)
        known = {*board, *(card for hole in holes for card in hole)}
        spare = (card for card in range(DECK_SIZE) if card not in known)
        self._holes = [[next(spare) if card == UNKNOWN else card for card in h] for h in holes]
        self._runout = board + [next(spare) for _ in range(5 - len(board))]
        self._unknown = {CODES[card] for hole in self._holes for card in hole if card not in known}
        self.played: list[int] = []
        self.ending = self._play_through()

    def __str__(self) -> str:
        return str(Holdem(self.seats, self.options))

    def __reduce__(self) -> tuple[Any, ...]:
        return RecordedHand, (self.written,)

    def deal(self, secret: bytes) -> HoldemState:
        betting = Betting(self.terms.stakes, self.terms.stacks, self.seats - 1)
        betting.post()
        state = _RecordedState(self, secret, self.terms, Hand(betting, self._holes, self._runout))
        state.begin()
        return state

    def event(self, happening: Happening, viewer: int | None) -> Event:
        event = super().event(happening, viewer)
        event.cards[:] = [HIDDEN if code in self._unknown else code for code in event.cards]
        return event

    def scene(self, state: HoldemState, seat: int | None) -> Scene:
        scene = super().scene(state, seat)
        for zone in scene.zones:
            zone.cards[:] = [HIDDEN if code in self._unknown else code for code in zone.cards]
        if scene.prompt and self._unknown.intersection(
            CODES[card] for card in self._holes[state.seat]
        ):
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
        if not state.over or street < hand.betting.street:
            due_next = "more of the board is due" if street < hand.betting.street else ""
            raise BadInput(
                f"the actions stop before the hand's end: {due_next or _waiting_for(state)}"
            )
        for pot in hand.betting.pots(hand.betting.committed):
            if (
                pot.seats.bit_count() > 1
                and hand.betting.contested()
                and not pot.seats & hand.shown
            ):
                raise BadInput("nobody shows known cards at the showdown, so it has no winner")
        return state

    def _bet(self, state: HoldemState, line: Line) -> None:
        if state.over or line.seat != state.seat:
            raise line.refusal(_waiting_for(state))
        passive = CALL if state.allows(CALL) else CHECK
        action = {"f": FOLD, "cc": passive}.get(line.verb, raise_id(line.amount))
        try:
            state.apply(action)
        except IllegalAction as error:
            raise line.refusal(error) from None
        self.played.append(action)


def _waiting_for(state: HoldemState) -> str:
    return "the hand is over" if state.over else f"it is p{state.seat + 1}'s turn"


def _cards_in(written: Written) -> tuple[list[list[int]], list[int], set[int]]:
    """Each seat's cards, the board, and the seats that would not show at a showdown."""
    holes: dict[int, list[int]] = {}
    board: list[int] = []
    mucked = set()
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
        elif line.verb == "sm" and line.cards is None:
            mucked.add(line.seat)
        elif line.verb == "sm" and cards:
            dealt = [card for card in holes.get(line.seat, ()) if card != UNKNOWN]
            known = dealt + [card for card in cards if card not in (UNKNOWN, *dealt)]
            if len(cards) != 2 or len(known) > 2:
                raise line.refusal(f"p{line.seat + 1} was dealt {spelled(dealt) or 'two cards'}")
            holes[line.seat] = known + [UNKNOWN] * (2 - len(known))
        seen = board + [card for hole in holes.values() for card in hole if card != UNKNOWN]
        for card in cards:
            if seen.count(card) > 1:
                raise line.refusal(f"{spelled([card])} is dealt twice")
    by_seat = [holes.get(seat, [UNKNOWN] * 2) for seat in range(len(written.stacks))]
    return by_seat, board, mucked | {seat for seat, hole in enumerate(by_seat) if UNKNOWN in hole}
