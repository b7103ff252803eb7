"""Whoever fills the seats that the learner does not."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardarena.errors import BadInput
from cardarena.house.bot import HouseBot
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.match.absent import match_start
from cardarena.match.batches import Ask, Question, amounts_at
from cardarena.match.house_player import HousePlayer
from cardarena.match.player import Player, put_to
from cardarena.rl.observing import Observer
from cardarena.sdk.bot.source import BotSource, find_bot
from cardarena.sdk.process.players import check_loads, player_for
from cardarena.text import one_line
from cardarena.turn import Turn
from cardarena.v1.play_pb2 import TableEnd


@dataclass(frozen=True)
class Policy:
    """An opponent that plays as the learner does: from observations and masks to actions."""

    act: Callable[[NDArray[np.float32], NDArray[np.int8]], ArrayLike]


Opponent = str | os.PathLike[str] | Callable[[Turn[Any]], str] | Policy
Found = BotSource | Callable[[Turn[Any]], str] | Policy


def found(opponents: Opponent | Sequence[Opponent]) -> list[Found]:
    several = isinstance(opponents, Sequence) and not isinstance(opponents, str)
    listed: Any = opponents if several else [opponents]
    if not listed:
        raise BadInput("opponents is empty: give a bot, or None for self-play")
    for each in listed:
        if not isinstance(each, str | os.PathLike | Policy) and not callable(each):
            advice = "give a name, a path, act(turn) or a Policy"
            raise BadInput(f"{one_line(repr(each), 60)} is not an opponent: {advice}")
    return [find_bot(os.fspath(e)) if isinstance(e, str | os.PathLike) else e for e in listed]


@dataclass
class _Seat:
    number: int
    """What its bot is told is the table's, so that one process can hold several seats there."""
    rival: int
    turns: int = 0
    events_told: int = 0


class Rivals:
    """At each deal, each seat draws its own from `pool`."""

    def __init__(self, game: Game[Any, Any], pool: list[Found], most_tables: int) -> None:
        self._game, self._pool, self._observer = game, pool, Observer(game)
        self._players: dict[int, Player] = {}
        self._wants_events: dict[int, bool] = {}
        self._seats: dict[int, tuple[State, dict[int, _Seat]]] = {}
        self._untold: dict[int, list[TableEnd]] = defaultdict(list)
        try:
            for rival, each in enumerate(pool):
                if not isinstance(each, Policy):
                    self._load(rival, each, most_tables * (game.seats - 1))
        except BaseException:
            self.close()
            raise

    def start(self, secret: bytes) -> None:
        self._seats.clear()
        self._untold.clear()
        for rival, player in self._players.items():
            seed = Chance(secret, "rival", rival).below(2**31)
            start = match_start(self._game, match="training", seed=seed)
            self._wants_events[rival] = player.start(start).wants_events

    @property
    def needs_logs(self) -> bool:
        """For a bot's events, or for an organiser's game, which may build its views from them."""
        return self._observer.makes_views or any(self._wants_events.values())

    def answer(self, asked: list[tuple[int, int, State]]) -> list[int]:
        """An action for each table's place, the number of its deal among all, and its state."""
        seats = [self._seat_to_act(*each) for each in asked]
        actions = [0] * len(asked)
        for rival, each in enumerate(self._pool):
            if rows := [row for row, seat in enumerate(seats) if seat.rival == rival]:
                states = [asked[row][2] for row in rows]
                if isinstance(each, Policy):
                    chosen = self._ask_policy(each, states)
                else:
                    chosen = self._ask_bot(rival, [seats[row] for row in rows], states)
                for row, state, action in zip(rows, states, chosen, strict=True):
                    if not state.allows(action):
                        refusal = self._game.refusal(state, action)
                        raise BadInput(f"{self._label(rival)} chose wrongly: {refusal}")
                    actions[row] = action
        return actions

    def go_on_with(self, at: int, state: State) -> None:
        """`state` is an equal of the table that they were last asked of at that place."""
        if at in self._seats:
            self._seats[at] = state, self._seats[at][1]

    def close(self) -> None:
        for player in self._players.values():
            player.close()

    def _load(self, rival: int, bot: Any, seats: int) -> None:
        player = self._players[rival] = (
            HousePlayer(HouseBot(bot, "")) if callable(bot) else player_for(bot, self._game.name)
        )
        if 0 < (most := check_loads(player).max_tables) < seats:
            raise BadInput(f"{self._label(rival)} takes {most} tables at once, not {seats}")

    def _label(self, rival: int) -> str:
        bot = self._pool[rival]
        return f"the opponent {getattr(bot, 'label', getattr(bot, '__name__', 'policy'))}"

    def _seat_to_act(self, at: int, deal: int, state: State) -> _Seat:
        earlier, seats = self._seats.get(at, (state, {}))
        if earlier is not state:
            places, scores = earlier.places(), earlier.scores()
            for seat, held in seats.items():
                if held.rival in self._players:
                    end = TableEnd(table=held.number, place=places[seat], score=scores[seat])
                    self._untold[held.rival].append(end)
            seats = {}
        self._seats[at] = state, seats
        if state.seat not in seats:
            rival = Chance(state.secret, "rival", state.seat).below(len(self._pool))
            seats[state.seat] = _Seat((deal * self._game.seats + state.seat) % 2**32, rival)
        return seats[state.seat]

    def _ask_policy(self, policy: Policy, states: list[State]) -> list[int]:
        observer = self._observer
        observations = np.empty((len(states), observer.size), np.float32)
        masks = np.empty((len(states), observer.places.size), np.int8)
        rows = observer.rows()
        for row, state in enumerate(states):
            rows.add(row, state)
        observer.write(rows, states, observations, masks)
        places = np.asarray(policy.act(observations, masks))
        if places.shape != (len(states),) or places.dtype.kind not in "iu":
            raise BadInput("a Policy must return one whole number for each row")
        return list(map(observer.places.action_at, places.tolist(), states))

    def _ask_bot(self, rival: int, seats: list[_Seat], states: list[State]) -> list[int]:
        game = self._game
        ask = Ask(rival, "training", [], self._untold.pop(rival, []))
        for seat, state in zip(seats, states, strict=True):
            seat.turns += 1
            legal = [str(game.actions[action]) for action in state.legal()]
            view = game.packed_view(state, state.seat)
            ask.turns.append(turn := Question(seat.number, seat.turns, state.seat, view, legal))
            turn.amounts = amounts_at(state)
            if self._wants_events[rival]:
                turn.events = state.events(state.seat, seat.events_told)
                seat.events_told = len(state.log)
        reply = put_to(self._players[rival], ask)
        choices = {choice.table: choice for choice in reply.choices}
        actions = []
        for seat in seats:
            choice = choices.get(seat.number)
            if choice is None or (action := game.action_ids.get(choice.action)) is None:
                why = reply.fault.reason if reply.fault else "it left a turn unanswered"
                if choice is not None:
                    error = choice.whole and choice.whole.error
                    why = error or f"{choice.action!r} is not an action"
                raise BadInput(f"{self._label(rival)} failed: {why}")
            actions.append(action)
        return actions
