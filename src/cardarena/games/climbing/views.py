# Compiled with mypyc.
"""The fields that the views of climbing games have in common, written and read back."""

from collections.abc import Sequence
from typing import Any

from cardarena.games.climbing.rules import NO_CARD, SEATS, ClimbingState, spread
from cardarena.kit.chance import Chance
from cardarena.kit.packing import Form, Sheet
from cardarena.kit.state import NOBODY
from cardarena.v1.games.climbing_pb2 import ClimbingKnown
from cardarena.v1.games.oogaah_pb2 import OogaahView
from cardarena.v1.games.richman_pb2 import RichManView


class Spelling:
    """A game's cards and phases as text, and back."""

    def __init__(self, codes: list[str], phases: list[str]) -> None:
        self.codes = codes
        self.phases = phases
        self.numbers = {code: card for card, code in enumerate(codes)}

    def read(self, codes: Any) -> list[int]:
        # Slicing a repeated field is several times quicker than iterating over it.
        return [self.numbers[code] for code in codes[:]]

    def read_counts(self, codes: Any) -> list[int]:
        counts = [0] * len(self.codes)
        for code in codes[:]:
            counts[self.numbers[code]] += 1
        return counts


class CommonFields:
    """`vocabularies` is for the game's own text fields."""

    def __init__(self, view_type: Any, spelling: Spelling, **vocabularies: Sequence[str]) -> None:
        cards = dict.fromkeys(("hand", "unseen", "gave", "received", "set_aside"), spelling.codes)
        self._view = Form(view_type, phase=[*spelling.phases, "over"], **cards, **vocabularies)
        self._known = Form(ClimbingKnown, cards=spelling.codes)

    def written(self, state: ClimbingState, seat: int) -> Sheet:
        view = self._view.blank()
        view.number("seat", seat)
        view.number("to_act", state.seat)
        view.word("phase", -1 if state.over else state.phase)
        view.counted("hand", state.hands[seat])
        view.numbers("hand_sizes", state.hand_sizes)
        view.counted("unseen", state.unseen(seat))
        view.number("round", state.round)
        view.number("leader", state.leader)
        view.numbers("points", state.points)
        view.numbers("finished", state.finished)
        if state.last_player != NOBODY:
            view.number("last_player", state.last_player)
        if state.previous_order:
            view.numbers("previous_order", state.previous_order)
            view.words("gave", state.gave[seat])
            view.words("received", state.gave[state.partner(seat)])
        if state.set_aside != NO_CARD and seat == state.seat:
            view.word("set_aside", state.set_aside)
        for holder in range(SEATS):
            if holder != seat and (cards := spread(state.known(seat, holder))):
                known = self._known.blank()
                known.number("seat", holder)
                known.words("cards", cards)
                view.part("known", known)
        return view


def imagine_common(
    state: ClimbingState, view: RichManView | OogaahView, spelling: Spelling
) -> None:
    """Fill a new `state` from the common fields, dealing the unplaced cards afresh."""
    seat = view.seat
    state.seat = view.to_act
    state.over = view.phase == "over"
    if not state.over:
        state.phase = spelling.phases.index(view.phase)
    state.hand_sizes = view.hand_sizes[:]
    state.round = view.round
    state.leader = view.leader
    state.points = view.points[:]
    state.finished = view.finished[:]
    state.previous_order = view.previous_order[:]
    state.last_player = view.last_player if view.HasField("last_player") else NOBODY
    state.set_aside = spelling.numbers.get(view.set_aside, NO_CARD)
    state.gave = [[], [], [], []]
    if state.previous_order:
        state.gave[seat] = spelling.read(view.gave)
        state.gave[state.partner(seat)] = spelling.read(view.received)

    kinds = len(state.deck)
    state.known_to_all = [0] * (SEATS * kinds)
    state.known_to_partner = [0] * (SEATS * kinds)
    for known in view.known:
        holder = known.seat
        for card in spelling.read(known.cards):
            state.known_to_partner[kinds * holder + card] += 1
            if holder != state.partner(seat):
                state.known_to_all[kinds * holder + card] += 1
    state.hands = [[], [], [], []]
    state.hands[seat] = spelling.read_counts(view.hand)
    redeal(state, seat, spelling.read_counts(view.unseen), Chance(state.secret, "imagine"))


def redeal(state: ClimbingState, seat: int, unseen: list[int], chance: Chance) -> None:
    """Deal `unseen` to the other seats in any way that fits what `seat` knows."""
    others = [other for other in range(SEATS) if other != seat]
    for other in others:
        state.hands[other] = state.known(seat, other)
        for card in spread(state.hands[other]):
            unseen[card] -= 1
    pool = spread(unseen)
    chance.shuffle(pool)
    if seat in state.previous_order[:2]:
        # A seat that paid its best cards kept nothing better.
        payer = state.partner(seat)
        pool = _fill(state, payer, pool, state.gave[payer][0])
    for other in others:
        pool = _fill(state, other, pool, len(unseen))


def _fill(state: ClimbingState, seat: int, pool: list[int], best: int) -> list[int]:
    """Bring a hand up to its size with cards no higher than `best`, and return the rest."""
    hand = state.hands[seat]
    wanted = state.hand_sizes[seat] - sum(hand)
    rest: list[int] = []
    for card in pool:
        if wanted and card <= best:
            hand[card] += 1
            wanted -= 1
        else:
            rest.append(card)
    return rest
