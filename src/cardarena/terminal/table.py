"""The full-screen table for any game: what it shows, and at what pace."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from importlib.resources import files
from textwrap import wrap
from typing import Literal

from textual import events, work

from cardarena.kit.game import HIDDEN
from cardarena.match.person import Moment
from cardarena.terminal.board import ROOMINESS, Board, facts_of
from cardarena.terminal.canvas import Canvas, Page, TooSmall
from cardarena.terminal.chooser import Chooser
from cardarena.terminal.local_tables import LocalTables
from cardarena.terminal.palette import ACCENT, BAR, BUTTON, FAINT, LIT, TEXT
from cardarena.terminal.picking import Picking, Spot
from cardarena.terminal.picture import Picture, flow, key_bar, paragraph, rows, stack, words
from cardarena.terminal.plain import card_guide, reasons_given, text_lines
from cardarena.v1.scene_pb2 import Scene

Stage = Literal["watching", "looking", "closing", "choosing"]

_HINT = "?"
_SIDE_LOG_FROM = 116
_FOOT_ROWS = 4
_LOG_ROWS = 3
_SHOWDOWN_BEATS = 8
_HELP = (files(__package__) / "help.txt").read_text(encoding="utf-8").rstrip()


class Table(Canvas):
    def __init__(
        self,
        tables: LocalTables,
        printed: Callable[[], str],
        pace_seconds: float,
        look_seconds: float = 4.0,
    ) -> None:
        """`printed` gives what the bots have printed so far."""
        super().__init__()
        self._tables = tables
        self._printed = printed
        self._pace_seconds, self._look_seconds = pace_seconds, look_seconds
        self._answers: asyncio.Queue[str] = asyncio.Queue()
        self._cards = {card.code: card for card in tables.game.cards}
        self.stage: Stage = "watching"
        self.moment: Moment | None = None
        self.picking = Picking(Scene())
        self.result: list[str] = []
        self.told: list[str] = []
        self._chooser: Chooser | None = None
        self._pointed: Hashable = None
        self._roominess: dict[tuple[int, int], int] = {}

    def on_mount(self) -> None:
        self._play()

    def on_unmount(self) -> None:
        self._tables.interrupt()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (target := self.target_of(event)) != self._pointed:
            self._pointed = target
            self.redraw()

    def on_click(self, event: events.Click) -> None:
        target = self.target_of(event)
        if target == "q":
            self.app.exit()
        elif isinstance(target, str):
            self.press(target)
        elif self._chooser:
            self._chooser.use(target)
            self._pass_on_choice()
        else:
            self.press("enter")
        self.redraw()

    def press(self, key: str) -> None:
        self._pointed = None
        if page := self._page(key):
            self.app.push_screen(page)
        elif self.result:
            if key == "r":
                self._play()
        elif self._chooser and key == "h":
            self._chooser.remark = ("Thinking…", FAINT)
            self._answers.put_nowait(_HINT)
        elif self._chooser:
            self._chooser.press(key, self.picture)
            self._pass_on_choice()
        elif key in ("enter", "space"):
            self._answers.put_nowait("")

    def redraw(self) -> None:
        super().redraw()
        # The cursor goes by what is drawn, and a turn can come before there is room to draw.
        if self.fits and self._chooser and self._chooser.cursor is None:
            self._chooser.place_cursor(self.picture)
            super().redraw()

    def draw(self, width: int, height: int) -> Picture:
        side_width = min(width - 82, 50) if width >= _SIDE_LOG_FROM else 0
        main_width = width - side_width - 1
        title = words(f" {self._tables.game.title} ", f"bold {ACCENT} on {BAR}")
        head = flow([title, *facts_of(self.picking.scene.facts)], main_width, gap=2)
        foot = self._foot(main_width - 1)
        foot_rows = max(foot.height, _FOOT_ROWS)
        room = height - head.height - foot_rows - 1
        board = self._board(main_width, room, 0 if side_width else _LOG_ROWS)
        if board.height > room + foot_rows - foot.height:
            raise TooSmall(head.height + board.height + foot.height + 1)
        spare = room - board.height
        margin = int(spare > (0 if side_width else _LOG_ROWS))
        picture = head.put(board, 0, head.height + margin)
        below = picture.height + int(spare - margin > (0 if side_width else _LOG_ROWS + 1))
        picture.put(foot, 1, below)
        if side_width:
            picture.put(self._log(side_width, height - 1), width - side_width, 0)
        elif (log_rows := height - 1 - below - foot_rows) > 0:
            picture.put(self._log(width, log_rows), 0, below + foot_rows)
        keys = {"r": "Rematch"} if self.result else {"h": "Hint"}
        keys |= {"c": "Cards", "l": "Log"} | ({"w": "Why"} if self._tables.reasons else {})
        keys |= ({"o": "Bot output"} if self._printed() else {}) | {"?": "Help", "q": "Quit"}
        return picture.put(key_bar(keys, width), 0, height - 1)

    @work
    async def _play(self) -> None:
        """One table. The bots think on a thread, so that a slow one never freezes the screen."""
        self.result, self.told, self._roominess = [], [], {}
        self.moment, self.picking = None, Picking(Scene())
        table = self._tables.deal()
        while moment := await asyncio.to_thread(self._tables.next_moment):
            await self._watch(moment)
            if table.persons_turn and moment.step == table.step:
                table.move(await self._choice(moment))
        if self.picking.scene.ring:  # The result would cover the last showdown.
            self._show("closing", self.picking.scene)
            await self._pause(self._pace_seconds * _SHOWDOWN_BEATS)
        self.result = await asyncio.to_thread(self._tables.result)
        self.redraw()

    async def _watch(self, moment: Moment) -> None:
        self.moment, news = moment, [event.text for event in moment.events]
        closing = moment.closing or 0
        self.told += news[:closing]
        if moment.closing_scene is not None:
            self._show("closing", moment.closing_scene)
            shown_down = any(zone.marked for zone in moment.closing_scene.zones)
            await self._pause(self._pace_seconds * (_SHOWDOWN_BEATS if shown_down else 2))
        self.told += news[closing:]
        if moment.closing is not None and moment.closing_scene is None:
            self._show("watching", moment.scene)
            page = Page("The round is over", "\n".join(news[: moment.closing]))
            await self.app.push_screen_wait(page)
        if moment.look is not None:
            self._show("looking", moment.look)
            await self._pause(self._look_seconds)
        self._show("watching", moment.scene)
        if news and not (moment.look or moment.scene.moves or moment.state.over):
            await self._pause(self._pace_seconds)

    async def _choice(self, moment: Moment) -> str:
        moves = moment.scene.moves
        if len(moves) == 1 and not moves[0].cards:  # There is nothing to decide.
            await self._pause(self._pace_seconds)
            return moves[0].action
        self._show("choosing", moment.scene)
        while (answer := await self._answers.get()) == _HINT:
            action = await asyncio.to_thread(self._tables.hint)
            if self._chooser:
                self._chooser.advise(action)
                self.redraw()
        return answer

    async def _pause(self, seconds: float) -> None:
        """Pause, until Enter at the latest."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answers.get(), seconds)

    def _show(self, stage: Stage, scene: Scene) -> None:
        # A new queue, as a key meant for an earlier stage must not end this one.
        self.stage, self.picking, self._answers = stage, Picking(scene), asyncio.Queue()
        self._chooser = self._pointed = None
        if stage == "choosing" and self.moment:
            self._chooser = Chooser(self.picking, self.moment.state, self._tables.table.seat)
        self.redraw()

    def _page(self, key: str) -> Page | None:
        match key:
            case "?":
                return Page("Help", _HELP)
            case "c":
                return Page("Cards", card_guide(self._tables.game))
            case "l":
                return Page("Log", "\n".join(self.told), from_end=True)
            case "t" if self.picking.scene.texts:
                lines = text_lines(self.picking.scene, self.size.width - 8)
                return Page("The table", "\n".join(lines))
            case "w":
                return Page("Why", reasons_given(self._tables.reasons))
            case "o":
                return Page("Bot output", self._printed() or "Nothing yet.", from_end=True)
        return None

    def _pass_on_choice(self) -> None:
        if self._chooser and (action := self._chooser.action):
            self.stage, self._chooser = "watching", None
            self._answers.put_nowait(action)

    def _board(self, width: int, room: int, log_rows: int) -> Picture:
        if self.moment is None:
            return Picture()
        if self.result:
            verdict, *places = self.result
            return Picture().put(stack([words(f" {verdict} ", LIT), rows(places)]), 2, 0)
        table = self._tables.table
        names = table.names.copy()
        for forfeit in table.forfeits:
            names[forfeit.position] += " (forfeited)"
        cursor, choosing = self._chooser and self._chooser.cursor, self.stage == "choosing"
        board = Board(table.game, self.picking, names, table.seat, cursor, choosing)
        # At one size of terminal cards only ever shrink, so that the table does not jump about.
        size = self.size.width, self.size.height
        for roominess in ROOMINESS[ROOMINESS.index(self._roominess.get(size, ROOMINESS[0])) :]:
            self._roominess[size] = roominess
            picture = board.draw(width, roominess)
            if picture.height <= room - log_rows:
                break
        return picture

    def _foot(self, width: int) -> Picture:
        if self.result:
            return flow([words(" r Rematch ", LIT, "r"), words(" q Quit ", BUTTON, "q")], width)
        if self.stage == "looking":
            advice = "Remember what you see: it is hidden in a moment, or on Enter."
            return paragraph(advice, width, ACCENT)
        if self.stage == "closing":
            told = paragraph(self.told[-1] if self.told else "", width, f"bold {TEXT}")
            return stack([told, words("Enter goes on.", FAINT, "enter")])
        if self.moment and self.moment.state.over:
            return paragraph("Waiting for the bots to finish…", width, FAINT)
        parts = [paragraph(self.picking.scene.prompt, width, f"bold {TEXT}")]
        if chooser := self._chooser:
            parts.append(chooser.controls(width))
        remark, style = (chooser and chooser.remark) or (self._about_card(), FAINT)
        return stack([*parts, paragraph(remark, width, style)])

    def _about_card(self) -> str:
        cursor = self._chooser and self._chooser.cursor
        spot = self._pointed if isinstance(self._pointed, Spot) else cursor
        if not isinstance(spot, Spot):
            return ""
        move = self.picking.outright(spot) if self.stage == "choosing" else None
        code = self.picking.code(spot)
        if code in ("", HIDDEN):
            return f"{move.label}." if move else ""
        card = self._cards[code]
        return f"{move.label if move else card.name[0].upper() + card.name[1:]}. {card.ability}"

    def _log(self, width: int, height: int) -> Picture:
        wrapped = (wrap(line, width - 2, subsequent_indent="  ") for line in self.told[-height:])
        lines = [part for parts in wrapped for part in parts]
        lines = lines[-height:] + [""] * (height - len(lines))
        return rows((f" {line}".ljust(width) for line in lines), f"#c9d8cd on {BAR}")
