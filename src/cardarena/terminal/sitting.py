"""A person's tables against bots, under the ordinary referee and with no clock."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath
from random import Random
from typing import Any, Protocol

from cardarena.errors import BadInput
from cardarena.house import ANCHOR, PREFIX, house_bot
from cardarena.house.bot import Explanation
from cardarena.kit.chance import secret_from
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.person import adviser, as_logged, is_look, turned_down
from cardarena.match.player import Player
from cardarena.match.referee import Referee
from cardarena.sdk.players import OverheardProcess, ProcessPlayer, check_loads
from cardarena.sdk.source import BotSource, HouseSource
from cardarena.text import one_line, printable
from cardarena.turn import Turn
from cardarena.v1.engine_pb2 import Reply, Setup, Step, TablePlan, TableResult
from cardarena.v1.play_pb2 import Answer, Batch, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready
from cardarena.v1.scene_pb2 import Scene

PERSON = "Player"
_TABLE = 0
_REASONS_KEPT = 30
_NAME_CHARACTERS = 14


class Left(Exception):
    """The person has left the table."""


@dataclass(frozen=True)
class Moment:
    """The table after a step, as the person may see it."""

    scene: Scene
    look: Scene | None
    """In a game of memory, the scene with the faces just seen, to show briefly."""
    news: list[str]
    """What has happened since the last moment."""
    round_ended: bool
    forfeited: frozenset[int]
    """The positions at which a house bot has taken over."""
    state: State
    """A copy, for hints and refusals. It holds every secret, so it is never drawn."""


class Person(Protocol):
    """Either method may take as long as it likes, or raise Left."""

    def see(self, moment: Moment) -> None: ...

    def choose(self, moment: Moment) -> str:
        """The action of one of the scene's moves."""


class Sitting:
    """The bots stay from table to table. Each rematch takes the next seed and the next seat."""

    def __init__(
        self,
        game: Game[Any, Any],
        bots: Sequence[BotSource],
        seed: int,
        overhear: Callable[[str], None],
    ) -> None:
        """`overhear` gets whatever the bots print, made safe for a terminal."""
        self.game = game
        self.seed = seed
        self.seat = 0
        self.names: list[str] = []
        """By position at the table, which in a game of several seats is the seat."""
        self.reasons: deque[str] = deque(maxlen=_REASONS_KEPT)
        """Why behaviour bots made their latest moves, oldest first."""
        self._first_seed = seed
        self._tables_begun = 0
        self._overhear = overhear
        self._labels = [_short_name(bot) for bot in bots]
        self._bots = [self._player(bot) for bot in bots]
        try:
            for player in self._bots:
                check_loads(player)
        except BaseException:
            self.close()
            raise

    def play(self, person: Person) -> list[str]:
        """Play one table to its end, and give the result in lines."""
        entrants = 1 + len(self._bots)
        self.seed = self._first_seed + self._tables_begun
        self.seat = self._tables_begun % self.game.seats
        self._tables_begun += 1
        seating = [(position - self.seat) % entrants for position in range(entrants)]
        self.names = [
            f"{self._labels[entrant - 1]}-{position}" if entrant else PERSON
            for position, entrant in enumerate(seating)
        ]
        self.reasons.clear()
        secret = secret_from(self.seed)
        self._chair = chair = _PersonPlayer(self, person)
        outcome = play_leg(
            MatchTerms(f"play-{self._tables_begun}", self.game, None, secret),
            [TablePlan(table=_TABLE, secret=secret, seating=seating)],
            [chair, *self._bots],
            chair.officiate,
            chair.watch,
        )
        return self._result(outcome.tables[0])

    def hint(self, moment: Moment) -> str:
        """The action that the strongest house bot would take, knowing only the person's view."""
        bot = house_bot(self.game.name, adviser(self.game.name))
        return bot.act(Turn.at(moment.state, Random(self.seed)))

    def interrupt(self) -> None:
        """From another thread, end the bots' processes so that `play` stops waiting on them."""
        for player in self._bots:
            if isinstance(player, ProcessPlayer):
                player.interrupt()

    def close(self) -> None:
        for player in self._bots:
            player.close()

    def _player(self, source: BotSource) -> Player:
        if not isinstance(source, HouseSource):
            return ProcessPlayer(source, partial(OverheardProcess, listen=self._listen))
        bot = house_bot(self.game.name, source.name)
        if (explain := bot.explain) is None:
            return HousePlayer(bot)
        return HousePlayer(replace(bot, act=lambda turn: self._note(turn, explain(turn))))

    def _listen(self, output: bytes) -> None:
        self._overhear(printable(output.decode(errors="replace")))

    def _note(self, turn: Turn[Any], why: Explanation) -> str:
        if len(turn.legal) > 1 and not self.game.solo:
            state, _ = self._chair.referee.position(_TABLE)
            labels = {move.action: move.label for move in state.scene(turn.seat).moves}
            votes = (
                f"\n  {vote.behaviour:<12}{vote.weight:>z8.4g}  {labels[vote.action]}"
                for vote in why.votes
            )
            self.reasons.append(f"{self.names[turn.seat]}: {labels[why.action]}{''.join(votes)}")
        return why.action

    def _result(self, result: TableResult) -> list[str]:
        places, place = list(result.places), result.places[self.seat]
        if len(places) == 1:
            verdict = "The game is over."
        elif place == 1:
            verdict = "You win!" if places.count(1) == 1 else "You share first place."
        else:
            verdict = f"You finish in place {place} of {len(places)}."
        forfeited = {forfeit.position for forfeit in result.forfeits}
        rows = [
            f"{places[at]:>5}  {self.names[at]:<{_NAME_CHARACTERS + 3}}{result.scores[at]:>7,}"
            + ("  forfeited" if at in forfeited else "")
            for at in sorted(range(len(places)), key=places.__getitem__)
        ]
        heading = f"place  {'':<{_NAME_CHARACTERS + 3}}  score"
        return [verdict, "", heading, *rows, "", f"{self.game}, --seed {self.seed}"]


class _PersonPlayer:
    """The person, as the referee's driver knows any bot."""

    house = False

    def __init__(self, sitting: Sitting, person: Person) -> None:
        self._sitting = sitting
        self._person = person
        self._lines_told = 0
        self._forfeits_told: set[int] = set()
        self._round = 0

    def officiate(self, setup: Setup) -> AbstractContextManager[Referee]:
        self.referee = Referee(setup)
        return nullcontext(self.referee)

    def watch(self, step: Step) -> None:
        state, _ = self.referee.position(_TABLE)
        game, seat = state.game, self._sitting.seat
        happenings = state.log[self._lines_told :]
        scene, look = state.scene(seat), None
        if game.tests_memory and not state.over:
            whole, scene = scene, turned_down(scene)
            if whole != scene and any(is_look(each, seat) for each in happenings):
                look = whole
        events = (as_logged(state, each, seat) for each in happenings)
        news = [*self._new_forfeits(), *(game.narrate(e, self._sitting.names) for e in events)]
        round_ended = state.round != self._round and not state.over
        self._lines_told, self._round = len(state.log), state.round
        self._moment = Moment(
            scene, look, news, round_ended, frozenset(self._forfeits_told), state.copy()
        )
        self._person.see(self._moment)

    def start(self, start: MatchStart) -> Ready:
        return Ready()

    def play(self, batch: Batch) -> Reply:
        (turn,) = batch.turns
        action = self._person.choose(self._moment)
        return Reply(answers=[Answer(table=turn.table, number=turn.number, action=action)])

    def finish(self, end: MatchEnd) -> None:
        pass

    def close(self) -> None:
        pass

    def _new_forfeits(self) -> list[str]:
        new = [f for f in self.referee.forfeits(_TABLE) if f.position not in self._forfeits_told]
        self._forfeits_told.update(forfeit.position for forfeit in new)
        return [
            f"{self._sitting.names[forfeit.position]} forfeits, and {PREFIX}{ANCHOR} plays on "
            f"for it: {forfeit.fault.reason}"
            for forfeit in new
        ]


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
