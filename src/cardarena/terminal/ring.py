"""Lays out a scene whose seats sit round an oval, with their stakes before them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

from cardarena.terminal.palette import ACCENT, BAR, FAINT, LIT, TEXT
from cardarena.terminal.picture import Picture, flow, outline, rows, words
from cardarena.v1.scene_pb2 import Scene

_SEAT_WIDTH = 20
_SEAT_ROWS = 3
_WIDEST = 96
_RAIL = "#b0834f"
_MARKER = "bold #1c1c1c on #fffdf5"


@dataclass
class Ring:
    scene: Scene
    names: Sequence[str]
    viewer: int
    cards: Callable[[int | None, bool], Picture]
    """Draws those of a seat, or of the middle, tall or not."""

    def draw(self, width: int, roominess: int) -> Picture:
        """Play goes clockwise from the viewer, who is at the bottom."""
        seats, width = len(self.scene.seats), min(width, _WIDEST)
        others = [(self.viewer + step) % seats for step in range(1, seats)]
        a_side = min(len(others) // 2, (len(others) + 2) // 3, 2 + (len(others) > 7))
        left, right = others[:a_side][::-1], others[len(others) - a_side :]
        top = others[a_side : len(others) - a_side]
        board = self.cards(None, roominess >= 1)
        own = self.cards(self.viewer, roominess >= 2)
        inside = max(board.height + 3 + 2 * (roominess >= 3), a_side * _SEAT_ROWS - 2)
        inside += a_side * (roominess == 4)
        first = _SEAT_ROWS if top else 0
        last = first + inside + 1
        oval = rows(outline(width - 2 * _SEAT_WIDTH - 2, inside + 2), _RAIL)
        table = Picture().put(oval, _SEAT_WIDTH + 1, first)

        def centred(part: Picture, y: int, x: int = width // 2) -> None:
            table.put(part, x - (part.width + 1) // 2, y)

        middle = first + 1 + (inside - board.height) // 2
        centred(board, middle)
        pots = (words(f"{pot.label} {pot.value}", f"bold {TEXT}") for pot in self.scene.pots)
        centred(flow(pots, width - 2 * _SEAT_WIDTH - 6, gap=2), middle + board.height)
        for at, seat in enumerate(top):
            x = width // 2 + (2 * at + 1 - len(top)) * (_SEAT_WIDTH + 2) // 2
            table.put(self._seat(seat), x - _SEAT_WIDTH // 2, 0)
            centred(self._stake(seat), first, x)
        for side in (left, right):
            for at, seat in enumerate(side):
                y = first + (inside + 2) * (2 * at + 1) // (2 * a_side) - 1
                stake = self._stake(seat)
                table.put(self._seat(seat), 0 if side is left else width - _SEAT_WIDTH, y)
                x = _SEAT_WIDTH if side is left else width - _SEAT_WIDTH - stake.width
                table.put(stake, x, y + 1)
        centred(self._stake(self.viewer), last)
        plate = self._seat(self.viewer, with_cards=False)
        centred(own.put(plate, own.width + 2, 0), last + 1)
        return table

    def _seat(self, seat: int, with_cards: bool = True) -> Picture:
        """Its name and markers, then its chips, then its cards and what it last did."""
        panel = self.scene.seats[seat]
        markers = flow((words(f" {each} ", _MARKER) for each in panel.markers), _SEAT_WIDTH)
        name = f"{'▶' if panel.active else ' '}{self.names[seat]}{' (you)' * (seat == self.viewer)}"
        style = LIT if panel.active else f"{FAINT if panel.out else f'bold {TEXT}'} on {BAR}"
        plate = words(set_cell_size(name, _SEAT_WIDTH - 1), style)
        plate.put(markers, _SEAT_WIDTH - 1 - markers.width, 0)
        first, *more = [fact.value for fact in panel.facts] or [""]
        rest = " ".join(f"({value})" for value in more)
        chips = set_cell_size(f" {first} {rest}", _SEAT_WIDTH - 1)
        plate.put(words(chips, f"{FAINT} on {BAR}"), 0, 1)
        plate.put(words(first, f"bold {TEXT} on {BAR}"), 1, 1)
        cards = self.cards(seat, False) if with_cards else Picture()
        status = panel.status
        if with_cards and cell_len(status) > _SEAT_WIDTH - cards.width - 1:
            status = set_cell_size(status.split(",")[0], _SEAT_WIDTH - cards.width - 1)
        cards.put(words(status, f"bold {ACCENT}" if panel.winner else FAINT), cards.width + 1, 0)
        return plate.put(cards, 0, 2)

    def _stake(self, seat: int) -> Picture:
        panel = self.scene.seats[seat]
        if panel.winner:
            return words(f" +{panel.stake:,} ", LIT)
        return words(f" ● {panel.stake:,} ", f"bold {ACCENT}") if panel.stake else Picture()
