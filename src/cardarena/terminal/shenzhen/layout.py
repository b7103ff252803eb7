"""Where cards lie on a board of 80 by 24 cells, and how they move about it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import hypot
from random import Random

from cardarena.games.shenzhen.deck import COLUMNS
from cardarena.terminal.shenzhen.patience import CELL_PLACES, PLACES, Piles, Transfer

WIDTH = 80
CARD_WIDTH = 8
CARD_HEIGHT = 4
COLUMNS_TOP = 6
_PITCH = 10
FRAME_SECONDS = 0.03
_CELLS_A_FRAME = 7
_GRAVITY = 0.12
_BOUNCE = 0.75
_FRAMES_BETWEEN_TUMBLES = 3


def corner(place: int, depth: int = 0) -> tuple[int, int]:
    """The top left of the card that has `depth` cards beneath it."""
    if place < COLUMNS:
        return 1 + _PITCH * place, COLUMNS_TOP + depth
    # The dragons' buttons take the room of one card, after the cells.
    return 1 + _PITCH * (place - COLUMNS + (place not in CELL_PLACES)), 0


def place_at(x: int, y: int) -> int | None:
    """The place that a card dropped here is meant for. A column reaches the foot of the screen."""
    for place in PLACES:
        if 0 <= x - corner(place)[0] + 1 < _PITCH and (place < COLUMNS) == (y >= COLUMNS_TOP - 1):
            return place
    return None


@dataclass
class Loose:
    """Cards that are in no pile."""

    cards: list[int]
    x: float
    y: float
    speed_x: float = 0
    speed_y: float = 0


class Motion:
    """Cards on the move, a frame at a time. The rules are always ahead of what is shown."""

    def __init__(self, piles: Piles) -> None:
        self.piles = piles
        self.loose: list[Loose] = []
        self._scripts: deque[Iterator[None]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._scripts)

    def fly(self, transfers: Iterable[Transfer], start: tuple[int, int] | None = None) -> None:
        """Move each in turn. The first sets out from `start`, where a drag let it go."""
        for transfer in transfers:
            self._scripts.append(self._flight(transfer, start))
            start = None

    def tumble(self, margin: int, height: int) -> None:
        """Throw every card off a screen that reaches `margin` beyond each side of the board."""
        self._scripts.append(self._tumble(margin, height - 1 - CARD_HEIGHT))

    def advance(self) -> None:
        while self._scripts:
            for _ in self._scripts[0]:
                return
            self._scripts.popleft()

    def finish(self) -> None:
        while self.busy:
            self.advance()

    def _flight(self, transfer: Transfer, start: tuple[int, int] | None) -> Iterator[None]:
        (source, size), target = transfer
        cards = self.piles[source][-size:]
        del self.piles[source][-size:]
        x, y = start or corner(source, len(self.piles[source]))
        end_x, end_y = corner(target, len(self.piles[target]))
        # A cell is about twice as high as it is wide.
        frames = 2 + round(hypot(end_x - x, 2 * (end_y - y)) / _CELLS_A_FRAME)
        for frame in range(1, frames):
            eased = 1 - (1 - frame / frames) ** 2
            self.loose = [Loose(cards, x + (end_x - x) * eased, y + (end_y - y) * eased)]
            yield
        self.loose = []
        self.piles[target] += cards

    def _tumble(self, margin: int, floor: int) -> Iterator[None]:
        luck, frame = Random(0), 0
        while self.loose or any(self.piles[COLUMNS:]):
            stocked = [at for at in range(COLUMNS, len(self.piles)) if self.piles[at]]
            if stocked and frame % _FRAMES_BETWEEN_TUMBLES == 0:
                place = max(stocked, key=lambda at: len(self.piles[at]))
                speed = luck.choice((-1, -1, 1)) * luck.uniform(0.9, 2.2)
                self.loose.append(Loose([self.piles[place].pop()], *corner(place), speed))
            for card in self.loose:
                card.speed_y += _GRAVITY
                card.x, card.y = card.x + card.speed_x, card.y + card.speed_y
                if card.y > floor:
                    card.y, card.speed_y = floor, -card.speed_y * _BOUNCE
            self.loose = [c for c in self.loose if -margin - CARD_WIDTH < c.x < WIDTH + margin]
            frame += 1
            yield
