"""A person's way to one move at the full-screen table: the cursor, the buttons and the remarks."""

from collections.abc import Hashable
from dataclasses import dataclass

from cardarena.kit.state import State
from cardarena.match.person import surrenders
from cardarena.terminal.palette import ACCENT, BUTTON, FAINT, LIT, WARNING
from cardarena.terminal.picking import Picking, Spot, lies_before, spots_of
from cardarena.terminal.picture import Picture, flow, words
from cardarena.v1.amount_pb2 import AmountRange
from cardarena.v1.scene_pb2 import Move


@dataclass
class Typing:
    allowed: AmountRange
    digits: str = ""

    def __str__(self) -> str:
        return f"{self.offer(self.allowed)}: {self.digits}_"

    @staticmethod
    def offer(allowed: AmountRange) -> str:
        verb = allowed.action.replace("_", " ").capitalize()
        return f"{verb} any amount from {allowed.least} to {allowed.most}"

    @property
    def action(self) -> str | None:
        """None until the amount is in range."""
        fits = self.digits and self.allowed.least <= int(self.digits) <= self.allowed.most
        return f"{self.allowed.action}:{int(self.digits)}" if fits else None

    def press(self, key: str) -> None:
        if key == "backspace":
            self.digits = self.digits[:-1]
        elif key.isdecimal() and len(self.digits) < len(str(self.allowed.most)):
            self.digits += key


class Chooser:
    """`action` is set once the person has chosen. `drawn` is the screen as it stands."""

    def __init__(self, picking: Picking, state: State, seat: int) -> None:
        self._picking, self._state, self._seat = picking, state, seat
        self.action = ""
        self.cursor: Hashable = None
        self.remark: tuple[str, str] | None = None
        """Words, and their style."""
        self._warned_of: Move | None = None
        self._typing: Typing | None = None

    def place_cursor(self, drawn: Picture) -> None:
        """On a card; but where cards lie face down, so that a stray Enter is a gamble, a button."""
        game = self._state.game
        buttons = [move.action for move in self._picking.offered()]
        safest = game.actions[self._state.default_action()]
        if game.tests_memory and safest in buttons:
            self.cursor = buttons.index(safest)
        else:
            self.cursor = next(iter(self._stops(drawn)), None)

    def press(self, key: str, drawn: Picture) -> None:
        picking = self._picking
        if key == "a" and picking.scene.amounts:
            ranges = list(picking.scene.amounts)
            at = ranges.index(self._typing.allowed) + 1 if self._typing else 0
            self._typing, self.remark = Typing(ranges[at % len(ranges)]), None
        elif self._typing:
            self._type(self._typing, key)
        elif key == "escape":
            picking.picked, self.remark = [], None
            self.cursor = self.cursor if isinstance(self.cursor, Spot) else None
        elif key in ("left", "up", "shift+tab", "right", "down", "tab"):
            stops, step = self._stops(drawn), 1 if key in ("right", "down", "tab") else -1
            at = stops.index(self.cursor) + step if self.cursor in stops else 0
            self.cursor, self.remark = stops[at % len(stops)], None
        elif key.isdecimal():
            self.use(int(key) - 1)
        elif key == "enter" and picking.picked and not isinstance(self.cursor, int):
            self._confirm()
        elif key in ("enter", "space"):
            self.use(self.cursor)

    def use(self, target: Hashable) -> None:
        """Press a button, given by its index, or act on a card."""
        picking, self.remark = self._picking, None
        if isinstance(target, int) and 0 <= target < len(picking.offered()):
            self._make(picking.offered()[target])
        elif isinstance(target, Spot):
            if move := picking.dropped_on(target.zone, self._seat) or picking.outright(target):
                self._make(move)
            elif picking.toggle(target):
                self.cursor = target
            else:
                self._refuse([target])

    def advise(self, action: str) -> None:
        scene, (kind, _, digits) = self._picking.scene, action.rpartition(":")
        if move := next((move for move in scene.moves if move.action == action), None):
            self._picking.picked, self._typing = spots_of(move), None
            self.cursor = self._picking.offered().index(move)
        else:
            self._typing = Typing(next(a for a in scene.amounts if a.action == kind), digits)
        advice = move.label if move else f"{kind} {digits}"
        self.remark = (f"Hint: {advice}. Press Enter to do it.", ACCENT)

    def controls(self, width: int) -> Picture:
        if self._typing:
            keys = words("Enter confirms · Esc goes back", FAINT, "escape")
            return flow([words(f" {self._typing} ", LIT), keys], width)
        buttons = []
        for at, move in enumerate(self._picking.offered()):
            mark, style = ("▶", LIT) if at == self.cursor else (" ", BUTTON)
            buttons.append(words(f"{mark}{at + 1} {move.label} ", style, at))
        ranges = (each for each in self._picking.scene.amounts if each.least < each.most)
        buttons += [words(f" a {Typing.offer(each)} ", BUTTON, "a") for each in ranges]
        if self._picking.picked:
            advice = "Enter confirms" if buttons else "Pick more cards"
            buttons.append(words(f"{advice} · Esc puts back", FAINT, "escape"))
        return flow(buttons, width)

    def _type(self, typing: Typing, key: str) -> None:
        self.remark = None
        if key == "escape":
            self._typing = None
        elif key != "enter":
            typing.press(key)
        elif typing.action:
            self._make(Move(action=typing.action))
        else:
            self.remark = ("✗ That amount is not in the range.", WARNING)

    def _stops(self, drawn: Picture) -> list[Hashable]:
        """Where the cursor can go: the cards that can be picked, then the buttons."""
        alone = Picking(self._picking.scene)
        targets = dict.fromkeys(piece.target for piece in drawn.pieces)
        cards = [spot for spot in targets if isinstance(spot, Spot) and alone.can_pick(spot)]
        own = {zone.id for zone in alone.scene.zones if lies_before(zone, self._seat)}
        cards.sort(key=lambda spot: spot.zone not in own)
        return [*cards, *range(len(self._picking.offered()))]

    def _confirm(self) -> None:
        offered = self._picking.offered()
        if len(offered) == 1:
            self._make(offered[0])
        elif offered:
            self.cursor = 0
        else:
            self._refuse(self._picking.picked)

    def _make(self, move: Move) -> None:
        if move.action in surrenders(self._state) and self._warned_of != move:
            self._warned_of = move
            self.remark = ("That ends the game. Choose it again to confirm.", WARNING)
        else:
            self.action = move.action

    def _refuse(self, spots: list[Spot]) -> None:
        self.remark = (f"✗ {self._picking.refusal(spots, self._state)}", WARNING)
