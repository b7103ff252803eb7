"""The Textual parts that every full-screen game shares."""

import asyncio
from collections.abc import Hashable
from functools import cache, partial
from itertools import groupby
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from cardarena.sdk.process.systems import handling_endings
from cardarena.terminal.palette import ACCENT, BAR, FAINT, FELT, TEXT
from cardarena.terminal.picture import Picture, paragraph

LEAST_WIDTH = 80
LEAST_HEIGHT = 24


class TooSmall(Exception):
    def __init__(self, height: int) -> None:
        self.height = height


@cache
def _style(spelling: str) -> Style:
    return Style(color=TEXT, bgcolor=FELT) + Style.parse(spelling)


def _strips(picture: Picture, width: int, height: int) -> list[Strip]:
    grid = [[(" ", TEXT)] * width for _ in range(height)]
    for x, y, text, style, _ in picture.pieces:
        for character in text if 0 <= y < height else "":
            cells = cell_len(character)
            if cells and 0 <= x <= width - cells:
                grid[y][x : x + cells] = [(character, style), ("", style)][:cells]
            x += cells
    return [
        Strip(
            Segment("".join(character for character, _ in run), _style(style))
            for style, run in groupby(row, lambda cell: cell[1])
        )
        for row in grid
    ]


class Canvas(Widget, can_focus=True):
    """Fills the screen with whatever `draw` gives, and repaints only the lines that change."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self.picture = Picture()
        self.fits = False
        self._lines: list[Strip] = []

    def draw(self, width: int, height: int) -> Picture:
        """May raise TooSmall."""
        raise NotImplementedError

    def press(self, key: str) -> None:
        raise NotImplementedError

    def target_of(self, event: events.MouseEvent) -> Hashable:
        return self.picture.target_at(event.screen_x, event.screen_y)

    def redraw(self) -> None:
        width, height = self.size
        try:
            if width < LEAST_WIDTH or height < LEAST_HEIGHT:
                raise TooSmall(LEAST_HEIGHT)
            self.picture, self.fits = self.draw(width, height), True
        except TooSmall as needed:
            notice = (
                f"This needs a terminal of {max(width, LEAST_WIDTH)}×{needed.height}, and this one "
                f"is {width}×{height}. Enlarge it to play on, or press q to quit."
            )
            self.picture, self.fits = paragraph(notice, max(width, 1), ACCENT), False
        before, self._lines = self._lines, _strips(self.picture, width, height)
        for y, line in enumerate(self._lines):
            if y >= len(before) or line != before[y]:
                self.refresh(Region(0, y, width, 1))

    def render_line(self, y: int) -> Strip:
        return (
            self._lines[y] if y < len(self._lines) else Strip.blank(self.size.width, _style(TEXT))
        )

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        typed = event.character or ""
        key = typed.lower() if typed.isalnum() else event.key
        if key == "q":
            self.app.exit()
        elif self.fits:
            self.press("?" if key == "question_mark" else key)
            self.redraw()


class Page(ModalScreen[None]):
    """Text to read, over the table. It is never taken for markup."""

    DEFAULT_CSS = f"""
    Page {{ align: center middle; background: {BAR} 50%; }}
    Page VerticalScroll {{
        width: 100%; max-width: 100; height: auto; max-height: 100%; padding: 0 1;
        background: {BAR}; color: {TEXT}; border: round {FAINT}; scrollbar-size-vertical: 1;
        border-title-color: {ACCENT}; border-title-style: bold; border-subtitle-color: {ACCENT};
    }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape,enter,space,q", "dismiss")]

    def __init__(self, heading: str, text: str, *, from_end: bool = False) -> None:
        super().__init__()
        self.heading, self.text, self._from_end = heading, text, from_end

    def compose(self) -> ComposeResult:
        with VerticalScroll() as frame:
            frame.border_title = self.heading
            frame.border_subtitle = "↑↓ scroll · Enter, Esc or a click closes"
            yield Static(self.text, markup=False)

    def on_mount(self) -> None:
        if self._from_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)

    def on_click(self) -> None:
        if self.is_active:
            self.dismiss()


class CardApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.canvas = canvas

    def compose(self) -> ComposeResult:
        yield self.canvas

    def play(self) -> None:
        """Run until the person leaves. A crash is raised once the terminal is restored."""

        async def run() -> None:
            leave = partial(asyncio.get_running_loop().call_soon_threadsafe, self.exit)
            with handling_endings(lambda *_: leave()):
                await self.run_async()

        asyncio.run(run())
        if self._exception is not None:
            raise self._exception

    def _fatal_error(self) -> None:
        # Textual's own report lists every local variable, which buries the cause.
        self.panic()
