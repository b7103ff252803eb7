"""Lays out any game's scene: rivals at the top, then the middle, and the person's seat below."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from cardarena.kit.game import HIDDEN, Game
from cardarena.terminal.palette import ACCENT, FAINT, INKS, LIT, PAPER, TEXT
from cardarena.terminal.picking import Picking, Spot, lies_before
from cardarena.terminal.picture import Picture, Piece, beside, flow, outline, rows, stack, words
from cardarena.terminal.plain import text_lines
from cardarena.terminal.ring import Ring
from cardarena.v1.scene_pb2 import LAYOUT_COLUMN, LAYOUT_FAN, LAYOUT_SLOTS, LAYOUT_STACK, Fact, Zone

ROOMINESS = (4, 3, 2, 1, 0)
"""Tall cards everywhere; for all but rivals; the same without gaps; for the hand; for nothing."""
_BACK = "#3a5c9e"
_OPEN_BACK = "#4f86f0"
_OUTLINE = "#5c8a73"
_DULL_PAPER = "#a9b3ab"
_LONG_FAN = 12
_TEXT_ROWS = 11
_row = attrgetter("row")


def facts_of(facts: Iterable[Fact]) -> list[Picture]:
    bold = f"bold {TEXT}"
    return [beside(words(f"{fact.label} ", FAINT), words(fact.value, bold)) for fact in facts]


@dataclass
class Board:
    game: Game[Any, Any]
    picking: Picking
    names: Sequence[str]
    seat: int
    cursor: object
    choosing: bool
    """Whether the person may move, so that the cards they can pick stand out."""

    def __post_init__(self) -> None:
        self._scene = self.picking.scene
        self._cards = {card.code: card for card in self.game.cards}
        self._card_width = max((len(card.glyph) for card in self.game.cards), default=2)

    def draw(self, width: int, roominess: int) -> Picture:
        if self._scene.ring:
            return Ring(self._scene, self.names, self.seat, self._laid_out).draw(width, roominess)
        seats = len(self._scene.seats)
        others = [(self.seat + step) % seats for step in range(1, seats)]
        rivals = [self._seat(seat, width, roominess == 4, roominess == 4) for seat in others]
        gap = int(roominess >= 3)
        rivals_gap = gap if rivals and rivals[0].height > 1 else 0
        tiled = any(zone.layout == LAYOUT_SLOTS for zone in self._scene.zones)
        middle = [zone for zone in self._scene.zones if not zone.HasField("seat")]
        parts = (
            flow(rivals, width, gap=2) if tiled else stack(rivals, rivals_gap),
            self._zones(middle, width, roominess >= 2, roominess == 4),
            self._texts(width, roominess),
            self._seat(self.seat, width, roominess >= 1, roominess == 4),
        )
        return stack(parts, gap)

    def _laid_out(self, seat: int | None, tall: bool) -> Picture:
        """All the cards of a seat, or of the middle, in one row."""
        zones = (z for z in self._scene.zones if (z.seat if z.HasField("seat") else None) == seat)
        cards = (self._card(zone, at, tall) for zone in zones for at in range(len(zone.cards)))
        return beside(*cards)

    def _texts(self, width: int, roominess: int) -> Picture:
        """Where room is short, in columns; and where it is shortest, on a page of their own."""
        lines = [line for line in text_lines(self._scene, width) if line or roominess >= 3]
        if lines and not roominess:
            return words(" t  Read the table ", LIT, "t")
        tall = len(lines) if roominess >= 2 else _TEXT_ROWS
        return flow((rows(lines[at : at + tall]) for at in range(0, len(lines), tall or 1)), width)

    def _seat(self, seat: int, width: int, tall: bool, all_tall: bool) -> Picture:
        panel = self._scene.seats[seat]
        name = self.names[seat] + (" (you)" if seat == self.seat else "")
        name = name.ljust(max(map(len, self.names)))
        title = words(f"▶ {name} ", LIT) if panel.active else words(f"  {name} ", f"bold {TEXT}")
        zones = [zone for zone in self._scene.zones if lies_before(zone, seat)]
        facts = facts_of(panel.facts)
        if seat != self.seat and any(zone.layout == LAYOUT_SLOTS for zone in zones):
            about = Picture().put(stack(facts), 2, 0)
            return stack([title, self._zones(zones, width, tall, tall, labelled=False), about])
        heading = flow([title, *facts], width, gap=2)
        cards = self._zones(zones, width, tall, all_tall, labelled=len(zones) > 1)
        fits_beside = len(zones) == 1 and cards.width <= 30 and heading.width < width - 30
        if seat != self.seat and fits_beside:
            return heading.put(cards, width - 30, 0)
        return stack([heading, cards])

    def _zones(
        self, zones: list[Zone], width: int, tall: bool, all_tall: bool, labelled: bool = True
    ) -> Picture:
        """When only one row can be tall, it is a seat's last or the middle's first."""
        lines = [list(row) for _, row in groupby(sorted(zones, key=_row), _row)]
        owned = any(zone.HasField("seat") for zone in zones)
        drawn = []
        for line in lines:
            is_tall = all_tall or (tall and line is lines[-1 if owned else 0])
            shown = [zone for zone in line if zone.cards or not owned or len(zones) == 1]
            parts = (self._zone(zone, width - 2, is_tall, labelled) for zone in shown)
            drawn.append(flow(parts, width - 2, gap=2, line_gap=int(is_tall)))
        gap = int(all_tall or (tall and not owned))
        return Picture().put(stack(drawn, gap), 2 if labelled else 1, 0)

    def _zone(self, zone: Zone, width: int, tall: bool, labelled: bool) -> Picture:
        is_target = bool(self.picking.picked) and any(
            move.target == zone.id for move in self.picking.offered()
        )
        style = f"bold underline {ACCENT}" if is_target else FAINT
        label = words(zone.label, style, Spot(zone.id, len(zone.cards))) if labelled else Picture()
        last = max(len(zone.cards) - 1, 0)
        if zone.layout == LAYOUT_COLUMN:
            column = (self._card(zone, at, False) for at in range(last + 1))
            return stack([Picture().put(label, 2, 0), *column])
        if zone.layout == LAYOUT_SLOTS:
            cards = self._slots(zone, tall)
        elif zone.layout == LAYOUT_STACK:
            cards = self._card(zone, last, tall, len(zone.cards))
        else:
            runs = self._runs(zone)
            faces = (self._card(zone, at, tall, count) for at, count in runs)
            cards = flow(faces, width - label.width, gap=0, line_gap=int(tall))
        return label.put(cards, label.width, 0)

    def _runs(self, zone: Zone) -> list[tuple[int, int]]:
        """Each card's index, or for like cards drawn as one, the first's and their number."""
        own = lies_before(zone, self.seat)
        runs: list[tuple[int, int]] = []
        for code, run in groupby(enumerate(zone.cards), lambda card: card[1]):
            places = [at for at, _ in run]
            crowded = code == HIDDEN or (len(zone.cards) > _LONG_FAN and not own)
            if zone.layout == LAYOUT_FAN and crowded:
                runs.append((places[0], len(places)))
            else:
                runs += [(at, 1) for at in places]
        return runs or [(0, 1)]

    def _slots(self, zone: Zone, tall: bool) -> Picture:
        slots = Picture()
        for at in range(len(zone.cards)):
            column, behind = at // 4 * 2 + at % 2, at % 4 >= 2
            lower = behind != (zone.seat == self.seat)
            card = words(str(at + 1), FAINT).put(self._card(zone, at, tall, height=2), 1, 0)
            slots.put(card, 1 + column * (self._card_width + 3 + tall), lower * (3 if tall else 1))
        return slots

    def _card(self, zone: Zone, at: int, tall: bool, count: int = 1, height: int = 3) -> Picture:
        spot = Spot(zone.id, at)
        code = self.picking.code(spot)
        is_open = self.choosing and bool(code) and self.picking.can_pick(spot)
        picked = spot in self.picking.picked
        width, height = (self._card_width + 1, height) if tall else (self._card_width, 1)
        if not code:
            lines, style = outline(width, height), _OUTLINE
        elif code == HIDDEN:
            blue = _OPEN_BACK if is_open else _BACK
            # A low block leaves a gap between backs that lie in neighbouring rows.
            lines = ["░" * width] * height if tall else ["▆" * width]
            style = f"#b9cbee on {blue}" if tall else blue
        else:
            card = self._cards[code]
            top = card.glyph.ljust(width) if tall else card.glyph.center(width)
            lines = [top, *[" " * width] * (height - 1)]
            lit = picked or at in zone.marked
            paper = ACCENT if lit else _DULL_PAPER if self._is_dull(zone, is_open) else PAPER
            style = f"bold {INKS[card.colour]} on {paper}"
        if is_open and tall:
            lines[-1] = lines[-1][:-1] + ("✓" if picked else "•")
        elif is_open:
            style += " underline"
        picture = Picture().put(rows(lines, style, spot), 1, 0)
        if spot == self.cursor or (picked and not tall):
            mark = "▶" if spot == self.cursor else "✓"
            picture.pieces.append(Piece(0, height // 2, mark, f"bold {ACCENT}", spot))
        elif at in zone.marked:
            picture.pieces.append(Piece(0, 0, "*", f"bold {ACCENT}", spot))
        if count > 1:
            picture.pieces.append(Piece(width + 1, height - 1, f"×{count}", FAINT, spot))
        return picture

    def _is_dull(self, zone: Zone, is_open: bool) -> bool:
        scene = self._scene
        if scene.ring:
            folded = zone.HasField("seat") and scene.seats[zone.seat].out
            return folded or any(each.marked for each in scene.zones)
        return self.choosing and not is_open and self._is_played_from(zone)

    def _is_played_from(self, zone: Zone) -> bool:
        """A column, or the person's nearest row: not, say, the cards they have captured."""
        own = [each for each in self._scene.zones if lies_before(each, self.seat)]
        nearest = lies_before(zone, self.seat) and zone.row == max(map(_row, own))
        return nearest or zone.layout == LAYOUT_COLUMN
