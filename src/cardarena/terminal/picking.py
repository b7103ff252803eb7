"""Turns a person's picks of a scene's cards into one of its moves."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from cardarena.kit.game import HIDDEN
from cardarena.kit.state import State
from cardarena.match.person import why_not_cards
from cardarena.v1.scene_pb2 import LAYOUT_COLUMN, LAYOUT_FAN, Move, Scene, Zone


class Spot(NamedTuple):
    zone: str
    at: int


class Picking:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.picked: list[Spot] = []
        self._zones = {zone.id: zone for zone in scene.zones}
        self._needs = [(move, self._tally(spots_of(move))) for move in scene.moves]

    def code(self, spot: Spot) -> str:
        cards = self._zones[spot.zone].cards
        return cards[spot.at] if spot.at < len(cards) else ""

    def can_pick(self, spot: Spot) -> bool:
        """Whether some move takes this card as well as those picked."""
        return spot in self.picked or self._leads_somewhere(self._with(spot))

    def toggle(self, spot: Spot) -> bool:
        """Pick a card or put it back. One that cannot join the picked cards replaces them."""
        if spot in self.picked:
            others = (each for each in self.picked if each != spot)
            self.picked = [each for each in others if not self._in_column(each)]
            return True
        for picks in (self._with(spot), self._lifted(spot)):
            if self._leads_somewhere(picks):
                self.picked = picks
                return True
        return False

    def offered(self) -> list[Move]:
        """The moves that take exactly the picked cards: with none picked, the buttons."""
        if not self.picked:
            return [move for move in self.scene.moves if not move.cards or self._is_draw(move)]
        picked = self._tally(self.picked)
        return [move for move, needs in self._needs if needs == picked]

    def outright(self, spot: Spot) -> Move | None:
        """The move that this card makes with no confirming, as there is nothing more to choose."""
        if self._in_column(spot) or any(len(move.cards) > 1 for move in self.scene.moves):
            return None
        moves = [move for move, needs in self._needs if needs == self._tally([spot])]
        return moves[0] if len(moves) == 1 else None

    def dropped_on(self, zone: str, seat: int) -> Move | None:
        """A click among the seat's own cards is always a pick, never a drop."""
        if not self.picked or lies_before(self._zones[zone], seat):
            return None
        moves = [move for move in self.offered() if move.target == zone]
        return moves[0] if len(moves) == 1 else None

    def refusal(self, spots: list[Spot], state: State) -> str:
        """Why these cards make no move: the game's own rule, if it knows what was meant."""
        own = state.game.solo or all(lies_before(self._zones[s.zone], state.seat) for s in spots)
        lifted = sorted({each for spot in spots for each in self._lifted(spot)})
        return why_not_cards(state, [self.code(spot) if own else HIDDEN for spot in lifted])

    def _is_draw(self, move: Move) -> bool:
        """Whether it is the one move from a pile in the middle, which deserves a button too."""
        zone = self._zones[move.cards[0].zone]
        rivals = sum(other.cards[0].zone == zone.id for other in self.scene.moves if other.cards)
        return rivals == 1 and not zone.HasField("seat") and zone.layout != LAYOUT_COLUMN

    def _in_column(self, spot: Spot) -> bool:
        return self._zones[spot.zone].layout == LAYOUT_COLUMN

    def _lifted(self, spot: Spot) -> list[Spot]:
        """A card in a column comes with those that lie on it."""
        end = len(self._zones[spot.zone].cards) if self._in_column(spot) else spot.at + 1
        return [Spot(spot.zone, at) for at in range(spot.at, end)]

    def _with(self, spot: Spot) -> list[Spot]:
        return list(dict.fromkeys([*self.picked, *self._lifted(spot)]))

    def _leads_somewhere(self, spots: list[Spot]) -> bool:
        picked = self._tally(spots)
        return bool(spots) and any(picked <= needs for _, needs in self._needs)

    def _tally(self, spots: Iterable[Spot]) -> Counter[tuple[str, int | str]]:
        """Face-up cards with one code in a fan stand for each other."""

        def key(spot: Spot) -> tuple[str, int | str]:
            alike = self._zones[spot.zone].layout == LAYOUT_FAN and self.code(spot) != HIDDEN
            return spot.zone, self.code(spot) if alike else spot.at

        return Counter(map(key, spots))


def lies_before(zone: Zone, seat: int) -> bool:
    return zone.HasField("seat") and zone.seat == seat


def spots_of(move: Move) -> list[Spot]:
    return [Spot(spot.zone, spot.index) for spot in move.cards]
