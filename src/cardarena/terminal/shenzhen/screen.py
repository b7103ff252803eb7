"""What the mouse and keys do to a deal."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files

from textual import events, work

from cardarena.errors import IllegalAction
from cardarena.games.shenzhen import ShenzhenState
from cardarena.games.shenzhen.deck import COLUMNS
from cardarena.games.shenzhen.rules import MAX_MOVES
from cardarena.terminal.canvas import Canvas, Page
from cardarena.terminal.palette import ACCENT, BAR, FAINT, LIT, WARNING
from cardarena.terminal.picture import Picture, key_bar, paragraph, words
from cardarena.terminal.shenzhen import drawing, layout
from cardarena.terminal.shenzhen.layout import FRAME_SECONDS, Loose, Motion
from cardarena.terminal.shenzhen.patience import FOUNDATIONS, Patience, Run, Transfer, hint_for

_KEYS = {"n": "New game", "u": "Undo", "h": "Hint", "?": "Help", "q": "Quit"}
_CURSOR_STOPS = list(drawing.PLACE_KEYS.values())
_HELP = (files(__package__) / "help.txt").read_text(encoding="utf-8").rstrip()


@dataclass
class _Drag:
    run: Run
    grabbed_at: tuple[int, int]
    home: tuple[int, int]
    corner: tuple[int, int]
    moved: bool = False


class Solitaire(Canvas):
    def __init__(self, deals: Iterator[tuple[str, ShenzhenState]]) -> None:
        super().__init__()
        self._deals = deals
        self._cursor: int | None = None
        self._drag: _Drag | None = None
        self._picked: Run | None = None
        self._hinted: Transfer | None = None
        self._deal()

    def on_mount(self) -> None:
        self._frames = self.set_interval(FRAME_SECONDS, self._next_frame)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if not self.fits:
            return
        self._settle()
        self.redraw()
        target = self.target_of(event)
        x, y = event.screen_x - self._margin, event.screen_y
        place = layout.place_at(x, y)
        if target == "q":
            self.app.exit()
        elif isinstance(target, str) and target != "?":
            self.press(target)
        elif self._picked and place is not None and place in self._reachable(self._picked):
            self._move(self._picked, place)
        elif isinstance(target, Run) and self._can_lift(target):
            if event.button == 3:
                self._move(target, FOUNDATIONS.start)
            else:
                depth = len(self.motion.piles[target.place]) - target.size
                home = layout.corner(target.place, depth)
                self._drag = _Drag(target, (x, y), home, home)
                self.capture_mouse()
        elif self._picked and place is not None and place != self._picked.place:
            self._move(self._picked, place)
        else:
            self._picked = None
        self.redraw()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if drag := self._drag:
            across = event.screen_x - self._margin - drag.grabbed_at[0]
            down = event.screen_y - drag.grabbed_at[1]
            drag.corner = drag.home[0] + across, drag.home[1] + down
            drag.moved |= drag.corner != drag.home
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        drag, self._drag = self._drag, None
        if drag is None:
            return
        place = layout.place_at(event.screen_x - self._margin, event.screen_y)
        if not drag.moved:
            self._picked = None if self._picked == drag.run else drag.run
        elif (
            place is None or place == drag.run.place or not self._move(drag.run, place, drag.corner)
        ):
            self._picked = None
            self._set_flying([Transfer(drag.run, drag.run.place)], drag.corner)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        # Opened on the press, the page would take the release for a click that closes it.
        if self.target_of(event) == "?":
            self.press("?")

    def press(self, key: str) -> None:
        self._settle()
        if key == "?":
            self.app.push_screen(Page("Shenzhen Solitaire", _HELP))
        elif key == "n":
            self._deal()
            self._frames.resume()
        elif key == "u":
            undone = self.patience.undo()
            self.motion, self._picked = Motion(self.patience.piles()), None
            self._remark = ("", FAINT) if undone else ("There is nothing to undo.", WARNING)
        elif self.patience.state.over:
            return
        elif key == "h":
            self._remark = ("Thinking…", FAINT)
            self._find_hint(self.patience.state)
        elif key in drawing.DRAGON_KEYS:
            self._attempt(lambda: self.patience.collect(drawing.DRAGON_KEYS.index(key)))
        else:
            self._steer(key)

    def draw(self, width: int, height: int) -> Picture:
        state, drag = self.patience.state, self._drag
        piles, loose, picked = self.motion.piles, self.motion.loose, self._picked
        held = drag.run if drag else picked
        targets = self.patience.targets(held) if held and not self.motion.busy else []
        if self._hinted and held == self._hinted.run:
            targets = [self._hinted.target]
        if drag and drag.moved:
            place, size = drag.run
            loose, picked = [Loose(piles[place][-size:], *drag.corner)], None
            piles = [pile[:-size] if at == place else pile for at, pile in enumerate(piles)]
        board = drawing.board(piles, picked, targets, self._cursor)
        board.put(drawing.dragon_buttons(map(self.patience.can_collect, range(3))), 0, 0)
        remark, style = self._remark
        if state.won:
            news = f"You win, in {state.moves} moves! Press n for a new game."
            banner = words(f"  {news}  ", LIT, "n")
            board.put(banner, (layout.WIDTH - banner.width) // 2, height // 2)
        elif state.over:
            used_up = state.moves >= MAX_MOVES
            why = f"All {MAX_MOVES} moves are used" if used_up else "No move is left"
            remark, style = f"{why}. Undo, or start a new game.", WARNING
        note = paragraph(remark, layout.WIDTH - 2, style)
        board.put(note, 1, height - 1 - note.height).put(drawing.loose_cards(loose), 0, 0)
        status = words(f"{self._title} · Moves {state.moves} ", f"{FAINT} on {BAR}")
        bar = key_bar(_KEYS, width).put(status, width - status.width, 0)
        return Picture().put(board, self._margin, 0).put(bar, 0, height - 1)

    @property
    def _margin(self) -> int:
        return (self.size.width - layout.WIDTH) // 2

    def _deal(self) -> None:
        self._title, state = next(self._deals)
        self.patience = Patience(state)
        piles, transfers = self.patience.opening()
        self.motion = Motion(piles)
        self.motion.fly(transfers)
        self._picked = self._hinted = None
        self._remark = ("Drag a card, or press the keys of two places. ? gives the rules.", FAINT)

    def _settle(self) -> None:
        """Nobody has to wait for an animation: the next key or click ends it."""
        self.motion.finish()
        self._drag = self._hinted = None
        self._remark = ("", FAINT)

    def _next_frame(self) -> None:
        self.motion.advance()
        if not self.motion.busy:
            self._frames.pause()
        self.redraw()

    def _steer(self, key: str) -> None:
        picked = self._picked
        if key in drawing.PLACE_KEYS:
            self._touch(drawing.PLACE_KEYS[key])
        elif key in ("left", "right"):
            step = 1 if key == "right" else -1
            at = 0 if self._cursor is None else _CURSOR_STOPS.index(self._cursor) + step
            self._cursor = _CURSOR_STOPS[at % len(_CURSOR_STOPS)]
        elif key in ("space", "enter") and self._cursor is not None:
            self._touch(self._cursor)
        elif key in ("up", "down") and picked:
            size = picked.size + (1 if key == "up" else -1)
            self._picked = Run(picked.place, min(max(size, 1), self.patience.movable(picked.place)))
        elif key == "escape":
            self._picked = None

    def _touch(self, place: int) -> None:
        """Pick a place's whole run, or put down as much of the picked run as fits there."""
        if (picked := self._picked) is None:
            run = Run(place, self.patience.movable(place) or len(self.motion.piles[place]))
            self._picked = run if self._can_lift(run) else None
        elif picked.place == place:
            self._picked = None
        else:
            runs = [Run(picked.place, size) for size in range(picked.size, 0, -1)]
            fitting = next((run for run in runs if place in self._reachable(run)), runs[-1])
            self._move(fitting, place)

    def _reachable(self, run: Run) -> list[int]:
        """Any foundation will do for the right one."""
        targets = self.patience.targets(run)
        return [*targets, *FOUNDATIONS] if set(targets) & set(FOUNDATIONS) else targets

    def _can_lift(self, run: Run) -> bool:
        if run.size > self.patience.movable(run.place):
            rule = "Only a run of falling numbers in changing suits moves together."
            why = rule if run.place < COLUMNS else "Those cards are out of play."
            self._remark = (f"✗ {why}", WARNING)
            return False
        return run.size > 0 and not self.patience.state.over

    def _move(self, run: Run, target: int, start: tuple[int, int] | None = None) -> bool:
        return self._attempt(lambda: self.patience.move(run, target), start)

    def _attempt(
        self, move: Callable[[], list[Transfer]], start: tuple[int, int] | None = None
    ) -> bool:
        self._picked = None
        try:
            transfers = move()
        except IllegalAction as refusal:
            self._remark = (f"✗ {refusal}", WARNING)
            return False
        self._set_flying(transfers, start)
        if self.patience.state.won:
            self.motion.tumble(self._margin, self.size.height)
        return True

    def _set_flying(self, transfers: list[Transfer], start: tuple[int, int] | None) -> None:
        self.motion.fly(transfers, start)
        self.motion.advance()
        self._frames.resume()

    @work(exclusive=True)
    async def _find_hint(self, shown: ShenzhenState) -> None:
        """The thread works on a copy, as even reading a state's history writes to it."""
        hint = await asyncio.to_thread(hint_for, shown.copy())
        if shown is self.patience.state:
            self._remark, self._hinted = (hint.words, ACCENT), hint.transfer
            self._picked = self._hinted.run if self._hinted else None
            self.redraw()
