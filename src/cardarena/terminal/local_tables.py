"""A person's tables, one after another, against bots on this machine and with no clock."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from cardarena.errors import BadInput
from cardarena.house import PREFIX, house_bot
from cardarena.kit.chance import secret_from
from cardarena.kit.game import Game
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.person import Moment
from cardarena.match.persons_table import Guest, PersonsTable, Reasons
from cardarena.match.player import Player
from cardarena.match.replay import Forfeited, forfeits_of
from cardarena.match.table import final_places
from cardarena.sdk.bot.source import BotSource, HouseSource
from cardarena.sdk.process.players import OverheardProcess, check_loads, player_for
from cardarena.sdk.process.process_player import ProcessPlayer
from cardarena.text import one_line, printable
from cardarena.v1.engine_pb2 import TablePlan
from cardarena.v1.play_pb2 import Clock, MatchStart

PERSON = "Player"
_REASONS_KEPT = 30
_NAME_CHARACTERS = 14


class LocalTables:
    """The bots stay from table to table. Each rematch takes the next seed and the next seat."""

    clock: Clock | None = None
    table: PersonsTable

    def __init__(
        self,
        game: Game[Any, Any],
        bots: Sequence[BotSource],
        seed: int,
        overhear: Callable[[str], None],
    ) -> None:
        """`overhear` gets whatever the bots print, made safe for a terminal."""
        self.game = game
        self.reasons: deque[tuple[str, Reasons]] = deque(maxlen=_REASONS_KEPT)
        """Who made the latest moves that were explained, and why, oldest first."""
        self._first_seed, self._overhear, self._bots = seed, overhear, bots
        self._dealt = 0
        self._guests: dict[int, Guest] = {}
        launch = partial(OverheardProcess, listen=self._listen)
        self._players = [player_for(bot, game.name, launch) for bot in bots]
        try:
            for player in self._players:
                check_loads(player)
        except BaseException:
            self.close()
            raise

    def deal(self) -> PersonsTable:
        seat, self._seed = self._dealt % self.game.seats, self._first_seed + self._dealt
        self._dealt, self._steps_seen = self._dealt + 1, 0
        self._guests.clear()
        self.reasons.clear()
        names, bots = [PERSON] * (1 + len(self._bots)), [""] * (1 + len(self._bots))
        for number, bot in enumerate(self._bots, 1):
            at = (seat + number) % len(names)
            names[at] = f"{_short_name(bot)}-{at}"
            bots[at] = PREFIX + bot.name if isinstance(bot, HouseSource) else "guest"
        self.table = PersonsTable(self.game, secret_from(self._seed), seat, names, bots)
        return self.table

    def next_moment(self) -> Moment | None:
        """Waits for the bots if need be. None when there is nothing more to see."""
        table, step = self.table, self._steps_seen
        if step > table.step and not table.ended:
            table.advance(self)
        self._steps_seen += 1
        if reasons := table.reasons(step):
            self.reasons.append((table.names[table.actor_at(step)], reasons))
        return next(table.moments(step), None)

    def result(self) -> list[str]:
        """In lines. In a game of one seat, this waits for the bots to play the same deal."""
        for seat, guest in self._guests.items():
            guest.hear_end(self.table, seat)
        scores, forfeits = self.table.state.scores(), self.table.forfeits
        if self.game.solo and self._bots:
            terms = MatchTerms(f"play-{self._dealt}", self.game, None, self.table.secret)
            plan = TablePlan(secret=terms.secret, seating=range(len(self._players)))
            (theirs,) = play_leg(terms, [plan], self._players).tables
            scores = [*scores, *theirs.scores]
            forfeits = [replace(each, position=each.position + 1) for each in forfeits_of(theirs)]
        for forfeit in forfeits:
            # What it answered helps its author. What it could have answered shows its cards.
            reason = forfeit.reason.partition(", but the legal actions")[0]
            self._overhear(f"{self.table.names[forfeit.position]} forfeited: {reason}\n")
        return [*self._standings(scores, forfeits), "", f"{self.game}, --seed {self._seed}"]

    def hint(self) -> str:
        return self.table.hint(self)

    def house(self, name: str) -> AbstractContextManager[Player]:
        return nullcontext(HousePlayer(house_bot(self.game.name, name)))

    def guest(self, seat: int, start: MatchStart) -> Guest:
        if seat not in self._guests:
            start.match = f"play-{self._dealt}"
            player = self._players[(seat - self.table.seat) % self.game.seats - 1]
            self._guests[seat] = Guest(player, start)
        return self._guests[seat]

    def interrupt(self) -> None:
        """From another thread, end the bots' processes so that nothing waits on them."""
        for player in self._players:
            if isinstance(player, ProcessPlayer):
                player.interrupt()

    def close(self) -> None:
        for player in self._players:
            player.close()

    def _listen(self, output: bytes) -> None:
        self._overhear(printable(output.decode(errors="replace")))

    def _standings(self, scores: list[int], forfeits: list[Forfeited]) -> list[str]:
        names, faults = self.table.names, {each.position: each.kind for each in forfeits}
        places = final_places(self.game, scores, faults)
        points = [self.game.points(score) for score in scores]
        place = places[self.table.seat]
        if len(places) == 1:
            verdict = "The game is over."
        elif place == 1:
            verdict = "You win!" if places.count(1) == 1 else "You share first place."
        else:
            verdict = f"You finish in place {place} of {len(places)}."
        rows = [
            f"{places[at]:>5}  {names[at]:<{_NAME_CHARACTERS + 3}}{points[at]:>7,}"
            + (f"  forfeited ({faults[at].replace('_', ' ')})" if at in faults else "")
            for at in sorted(range(len(places)), key=places.__getitem__)
        ]
        return [verdict, "", f"place  {'':<{_NAME_CHARACTERS + 3}}  score", *rows]


def seats_for(kind: type[Game[Any, Any]], bots: int, asked: int | None) -> int:
    """As asked, or else the ladder's seats, with more if the bots need them."""
    if kind.seat_range[-1] == 1:
        return 1 if asked is None else asked
    most = kind.seat_range[-1] if asked is None else asked
    if bots >= most > 1:
        raise BadInput(f"{most} seats leave room for you and {most - 1} of the {bots} bots")
    return max(kind.ladder_seats, bots + 1) if asked is None else asked


def _short_name(bot: BotSource) -> str:
    if isinstance(bot, HouseSource):
        return "mix" if "=" in bot.name or "+" in bot.name else one_line(bot.name.lower())
    return one_line(PurePath(bot.label).stem.split(":")[-1] or "bot", _NAME_CHARACTERS)
