"""Drives a full-screen game with the events that a terminal would send."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from textual import events

from cardarena.terminal.canvas import CardApp


def in_a_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


class Terminal:
    def __init__(self, canvas, pilot):
        self.canvas, self.pilot, self.app = canvas, pilot, pilot.app

    @property
    def text(self):
        return "\n".join(self.canvas.render_line(y).text for y in range(self.canvas.size.height))

    def where(self, target):
        """The middle of the top line of whatever is drawn for a target."""
        piece = next(piece for piece in self.canvas.picture.pieces if piece.target == target)
        return piece.x + len(piece.text) // 2, piece.y

    async def until(self, condition):
        give_up_at = time.monotonic() + 60
        while not condition():
            assert self.app.is_running and time.monotonic() < give_up_at, self.text
            await asyncio.sleep(0.001)

    async def send(self, *sent):
        """Returns once they are handled, which is far sooner than the pilot's wait for quiet."""
        for event in sent:
            self.app.post_message(event)
            for pump in (self.app, self.app.screen, self.canvas):
                handled = asyncio.Event()
                if pump.call_later(handled.set):
                    await handled.wait()

    async def press(self, *keys):
        await self.send(*(events.Key(key, key if len(key) == 1 else None) for key in keys))

    async def mouse(self, kind, point, button=1):
        await self.send(kind(None, *point, 0, 0, button, False, False, False))

    async def click(self, target, button=1):
        point = self.where(target)
        await self.mouse(events.MouseDown, point, button)
        await self.mouse(events.MouseUp, point, button)

    async def drag(self, start, end):
        await self.mouse(events.MouseDown, start)
        await self.mouse(events.MouseMove, end)
        await self.mouse(events.MouseUp, end)


@asynccontextmanager
async def terminal_with(canvas, size=(80, 24)):
    async with CardApp(canvas).run_test(size=size) as pilot:
        yield Terminal(canvas, pilot)
