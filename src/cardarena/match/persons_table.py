"""The table at which a person plays, in a terminal or a browser.

It is only a secret and the actions so far, so it can be stored and taken up at any point.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from cardarena.errors import BadInput, GameFault
from cardarena.house import PREFIX, anchor_of, house_behaviours, house_bot, house_bots
from cardarena.house.bot import HouseBot
from cardarena.kit.game import Game
from cardarena.kit.state import NOBODY, State
from cardarena.kit.tutorial import Lesson, Tutorial
from cardarena.kit.watchdog import guarding
from cardarena.match.answering import TurnReader
from cardarena.match.batches import Ask, Question, Reply
from cardarena.match.driver import MatchTerms
from cardarena.match.endings import HEARD, Listener
from cardarena.match.person import Moment, Told, as_told, scene_for, why_not
from cardarena.match.plan import derived_secret
from cardarena.match.player import Player, put_to
from cardarena.match.referee import Entrant, Referee, Step
from cardarena.match.replay import Forfeited, forfeits_of
from cardarena.match.viewpoint import closing_events
from cardarena.v1.engine_pb2 import TablePlan, TableResult
from cardarena.v1.play_pb2 import Clock, MatchStart

_TABLE = 0
_RUN_ACTIONS = 40
_SAMPLED = "Its gain over the rule of thumb on that many deals of the unseen cards, less a margin."


class Guest:
    """A bot from outside the house, in one match. It hears from the deal on what it asks to."""

    def __init__(self, player: Player, start: MatchStart) -> None:
        self._player, self._match, self._ready = player, start.match, player.start(start)
        self._told = self._followed = 0
        self._listener: Listener | None = None

    def play(self, ask: Ask, state: State, actions: Sequence[int] = ()) -> Reply:
        """`actions` led to `state`."""
        if self._ready.HasField("fault"):
            return Reply([], self._ready.fault)
        ask.match, (turn,) = self._match, ask.turns
        if self._ready.wants_events:
            turn.events, self._told = state.events(turn.seat, self._told), len(state.log)
        if self._ready.wants_endings:
            if self._listener is None:
                self._twin = state.game.new(state.secret)
                self._listener = Listener(self._twin, turn.seat)
            for action in actions[self._followed :]:
                self._twin.apply(action)
                self._listener.follow(self._twin)
            turn.endings, self._listener.untold = self._listener.untold, []
            self._followed = len(actions)
        return put_to(self._player, ask)

    def hear_end(self, table: "PersonsTable", seat: int) -> None:
        if self._ready.wants_endings and table.state.over and table.is_guest(seat):
            turn = Question(_TABLE, 0, seat, table.game.packed_view(table.state, seat), [HEARD])
            self.play(Ask(seat, "", [turn], []), table.state, table.actions)


class Opponents(Protocol):
    """Where a table's bots run. If either method raises, the moves made so far are kept."""

    clock: Clock | None

    def house(self, name: str) -> AbstractContextManager[Player]:
        """A house bot, for one turn."""

    def guest(self, seat: int, start: MatchStart) -> Guest:
        """The seat's bot. `start` is for one that is not in a match already."""


@dataclass
class Backing:
    behaviour: str
    summary: str
    move: str
    weight: float


@dataclass
class Reasons:
    """Each behaviour weighs one move, and the move with the highest total is played."""

    move: str
    votes: list[Backing]


class _Stop(NamedTuple):
    """A point at which the person saw something. Other seats' secret actions make none."""

    played: int
    told_before: int
    round_before: int
    actor: int


class PersonsTable:
    def __init__(
        self,
        game: Game[Any, Any],
        secret: bytes,
        seat: int,
        names: Sequence[str],
        bots: Sequence[str],
        actions: Sequence[int] = (),
        forfeits: Sequence[Forfeited] = (),
        tutorial: Tutorial | None = None,
    ) -> None:
        """`names` and `bots` go by seat. A bot is house:NAME, "" for none, or else a guest."""
        self.game, self.secret, self.seat, self.tutorial = game, secret, seat, tutorial
        self.names, self.bots, self.forfeits = list(names), list(bots), list(forfeits)
        with guarding():
            self.state: State = game.new(secret)
        self.actions: list[int] = []
        self._stops = [_Stop(0, 0, 0, NOBODY)]
        self._follow(actions)

    @property
    def step(self) -> int:
        """Counts the moments that the person has been shown, not the table's actions."""
        return len(self._stops) - 1

    @property
    def ended(self) -> bool:
        script = self.tutorial.script if self.tutorial else None
        return self.state.over or (script is not None and len(self.actions) >= len(script))

    @property
    def persons_turn(self) -> bool:
        return not self.ended and self.state.seat == self.seat

    @property
    def moves_made(self) -> int:
        return sum(stop.actor == self.seat for stop in self._stops)

    @property
    def lesson(self) -> Lesson | None:
        lessons = self.tutorial.lessons[self.moves_made :] if self.tutorial else ()
        return lessons[0] if lessons else None

    def is_guest(self, seat: int) -> bool:
        """Whether a bot from outside the house plays the seat still."""
        bot = self._bot_at(seat)
        return bool(bot) and not bot.startswith(PREFIX)

    def moments(self, first: int) -> Iterator[Moment]:
        """All that the person may be shown of the table, from step `first` on."""
        state, played = self.game.new(self.secret), 0
        for step, stop in enumerate(self._stops):
            for action in self.actions[played : stop.played]:
                state.apply(action)
            if step >= first:
                yield self._moment(step, state, played)
            played = stop.played

    def move(self, name: str) -> None:
        """Play the person's action, or refuse it and change nothing."""
        action = self.game.action_ids.get(name)
        if action is None:
            raise BadInput(f"{self.game.name} has no action {name!r}")
        if not self.state.allows(action):
            raise BadInput(why_not(self.state, action))
        if self.lesson and self.lesson.action != name:
            raise BadInput("That is legal, but this lesson asks for another move.")
        self._follow([action])

    @property
    def can_undo(self) -> bool:
        """Only in a game of one seat: against others it would give their cards away."""
        return self.game.solo and not self.tutorial and bool(self.actions)

    def undo(self) -> None:
        kept, self.actions = self.actions[:-1], []
        self.state, self._stops = self.game.new(self.secret), self._stops[:1]
        self._follow(kept)

    def advance(self, opponents: Opponents, run_seconds: float = 0) -> None:
        """Let the bots play to the person's turn, or to the first public move after a time."""
        if self.tutorial:
            while not self.ended and not self.persons_turn:
                self._follow([self.game.action_ids[self.tutorial.script[len(self.actions)]]])
            return
        referee, ask = self._take_up(len(self.actions), opponents.clock)
        earlier, begun, due = self.forfeits, len(self.actions), time.monotonic() + run_seconds
        while True:
            seat, step = ask.entrant, self.step
            if self.is_guest(seat):
                start = self._start(seat, len(self.actions), opponents.clock)
                reply = opponents.guest(seat, start).play(ask, self.state, self.actions)
            else:
                reply = self._house_reply(opponents, self._bot_at(seat).removeprefix(PREFIX), ask)
            asks = _asks_of(referee.step([reply]))
            self._follow(referee.position(_TABLE)[1][len(self.actions) :])
            self.forfeits = earlier + forfeits_of(TableResult(forfeits=referee.forfeits(_TABLE)))
            enough = time.monotonic() >= due or len(self.actions) - begun >= _RUN_ACTIONS
            if self.ended or self.persons_turn or (enough and self.step > step):
                return
            ask = asks[0]

    def hint(self, opponents: Opponents) -> str:
        """What `house:search`, or else the anchor, would do, knowing only the person's view."""
        if self.lesson:
            return self.lesson.action
        if len(legal := self.state.legal()) == 1:
            return self.game.actions[legal[0]]
        adviser = "search" if "search" in house_bots(self.game.name) else anchor_of(self.game.name)
        _, ask = self._take_up(len(self.actions))
        (advice,) = self._house_reply(opponents, adviser, ask).packed().answers
        if advice.error:
            raise GameFault(f"a house bot failed: {advice.error}")
        return advice.action

    def reasons(self, step: int) -> Reasons | None:
        """Why a bot made that step's move, if it can say. They may name cards that it holds."""
        bot = self._explainer(self._stops[step].actor) if step <= self.step else None
        if bot is None or bot.explain is None:
            return None
        played = self._stops[step].played - 1
        referee, ask = self._take_up(played)
        turn = TurnReader(self._start(ask.entrant, played)).read(ask.turns[0])
        why = bot.explain(turn)
        summaries = {name: each.summary for name, each in house_behaviours(self.game.name).items()}
        summaries["policy"] = "What its quick rule of thumb would play."
        moves = scene_for(referee.position(_TABLE)[0], ask.entrant, self.names).moves
        labels = {move.action: move.label for move in moves}
        votes = []
        for vote in why.votes:
            summary, move = summaries.get(vote.behaviour, _SAMPLED), vote.action
            votes.append(Backing(vote.behaviour, summary, labels.get(move, move), vote.weight))
        return Reasons(labels.get(why.action, why.action), votes)

    def actor_at(self, step: int) -> int:
        return self._stops[step].actor

    def round_is_over(self, step: int) -> bool:
        return self.state.over or self.state.round > self._stops[step].round_before

    def _follow(self, actions: Sequence[int]) -> None:
        state = self.state
        with guarding() as watch:
            for action in actions:
                actor, told, round_before = state.seat, len(state.log), state.round
                watch.progress += 1
                state.apply(action)
                self.actions.append(action)
                if len(state.log) > told or self.seat in (actor, state.seat) or state.over:
                    self._stops.append(_Stop(len(self.actions), told, round_before, actor))

    def _moment(self, step: int, state: State, played_before: int) -> Moment:
        stop = self._stops[step]
        lines = state.log[stop.told_before :]
        news = [as_told(state, each, self.seat, self.names) for each in lines]
        if news and self._explainer(stop.actor):
            news[0].explained = True
        # A forfeit's reason may list the bot's legal actions, and so its cards.
        phrase = "{} forfeits ({}). The house plays on."
        events = [
            Told(phrase.format(self.names[each.position], each.kind.replace("_", " ")), "forfeit")
            for each in self.forfeits
            if played_before <= each.at_action < stop.played
        ] + news
        closing = closing_events(state, stop.round_before, [event.kind for event in events])
        return Moment(step, self.seat, self.names, events, closing, state.copy(), stop.told_before)

    def _bot_at(self, seat: int) -> str:
        forfeited = any(each.position == seat for each in self.forfeits)
        return PREFIX + anchor_of(self.game.name) if forfeited else self.bots[seat]

    def _explainer(self, seat: int) -> HouseBot | None:
        if seat == NOBODY or not self.bots[seat].startswith(PREFIX):
            return None
        bot = house_bot(self.game.name, self.bots[seat].removeprefix(PREFIX))
        return bot if bot.explain else None

    def _house_reply(self, opponents: Opponents, name: str, ask: Ask) -> Reply:
        with opponents.house(name) as player:
            player.start(self._start(ask.entrant, len(self.actions)))
            return put_to(player, ask)

    def _start(self, seat: int, played: int, clock: Clock | None = None) -> MatchStart:
        """The same for the same turn, so that a bot's reasons can be worked out again."""
        secret = derived_secret(self.secret, f"turn {played}")
        return MatchTerms("person", self.game, clock, secret).start_for(seat, tables=1)

    def _take_up(self, played: int, clock: Clock | None = None) -> tuple[Referee, Ask]:
        seats, so_far = range(self.game.seats), self.actions[:played]
        plan = TablePlan(table=_TABLE, secret=self.secret, seating=seats, played=so_far)
        entrants = [Entrant(clock, house=not self.is_guest(seat)) for seat in seats]
        referee = Referee(self.game, entrants, [plan], on_show=True)
        return referee, _asks_of(referee.step([]))[0]


def _asks_of(step: Step) -> Sequence[Ask]:
    for void in step.voids:
        fault = GameFault(f"the game's own code failed: {void.reason}")
        fault.add_note(void.traceback)
        raise fault
    return step.asks
