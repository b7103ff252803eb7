"""Puts positions to a bot, outside any table."""

from collections.abc import Iterable
from itertools import count, islice

from cardarena.errors import BadInput, CardarenaError
from cardarena.kit.state import State
from cardarena.match.batches import Ask, Choice, Question, amounts_at
from cardarena.match.driver import MatchTerms
from cardarena.match.plan import derived_secret
from cardarena.match.player import put_to
from cardarena.match.seat_replay import Recalled
from cardarena.match.spec import seconds
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.jobs import Job
from cardarena.sdk.process.players import check_loads
from cardarena.v1.play_pb2 import MatchEnd
from cardarena.workbench.planner import Planner

_MOST_AT_ONCE = 500


class Questioner:
    """The bot meets each position as the first turn of a new table, with all its events so far."""

    def __init__(self, job: Job, bot: BotSource, planner: Planner, name: str) -> None:
        if getattr(bot, "protocol", ""):
            raise BadInput(f"{bot.label} expects a dealer, so it can only play whole tables")
        (self._player,), self._planner = job.players([bot], planner.game.name, 0), planner
        self._matches = (f"{name} {number}" for number in count())
        self._wants_events = check_loads(self._player).wants_events

    def answers(self, positions: Iterable[State]) -> list[Choice]:
        """They must have the same legal actions, and may be one State that changes as it goes.

        Raises CardarenaError for anything that would forfeit a table.
        """
        planner, left, answers = self._planner, iter(positions), list[Choice]()
        while True:
            turns = []
            for table, state in enumerate(islice(left, planner.leg_size(_MOST_AT_ONCE))):
                if not table:
                    legal = [planner.game.actions[action] for action in state.legal()]
                    amounts = amounts_at(state)
                seen = isinstance(state, Recalled) and state.packed_view
                view = seen or planner.game.packed_view(state, state.seat)
                turns.append(turn := Question(table, 1, state.seat, view, legal))
                turn.amounts = amounts
                if self._wants_events:
                    turn.events = state.events(state.seat)
            if not turns:
                return answers
            answers += self._put(turns, state)

    def _put(self, turns: list[Question], state: State) -> list[Choice]:
        game, clock, match = self._planner.game, self._planner.clock, next(self._matches)
        terms = MatchTerms(match, game, clock, derived_secret(self._planner.secret, match))
        ask = Ask(0, match, turns, [])
        if clock:
            ask.time_left = seconds(clock.bank) + len(turns) * seconds(clock.increment)
        self._player.start(terms.start_for(0, len(turns)))
        reply = put_to(self._player, ask)
        self._player.finish(MatchEnd(match=match))
        choices = sorted(reply.choices, key=lambda choice: choice.table)
        if reply.fault or [choice.table for choice in choices] != list(range(len(turns))):
            why = reply.fault.reason if reply.fault else "it did not answer each turn once"
            raise CardarenaError(f"the bot failed: {why}")
        for action, choice in {choice.action: choice for choice in choices}.items():
            if not state.allows(game.action_ids.get(action, -1)):
                why = choice.whole.error if choice.whole else ""
                raise CardarenaError(f"the bot failed: {why or f'{action[:60]!r} is not legal'}")
        return choices
