"""Tells copies by their play. With the same deals, dice and rivals, a copy makes the same moves."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from cardarena.house import PREFIX, house_bots
from cardarena.house.bot import HouseBot
from cardarena.kit.game import Game
from cardarena.kit.usual_texts import starter_of
from cardarena.match.answering import table_dice
from cardarena.match.plan import bot_seed, plan_match
from cardarena.ranking.final import FEWEST_TABLES
from cardarena.turn import Turn

SAMPLE_TABLES = 64
_SEARCHES = 200
"""A bot that searches is too slow to try at more moves than this."""

Play = dict[int, list[int]]
"""Every action at each table, by deal."""


def agree(one: Play, other: Play) -> bool:
    """A slow bot may not have had time for every table."""
    shared = one.keys() & other.keys()
    return len(shared) >= FEWEST_TABLES and all(one[deal] == other[deal] for deal in shared)


class Sample:
    """The tables that a final's entries all play, for trying our own bots at."""

    def __init__(self, game: Game[Any, Any], secret: bytes) -> None:
        self._game, self._seed = game, bot_seed(secret, 0)
        (self.plans,) = plan_match(game, max(game.seats, 2), SAMPLE_TABLES, secret, rotate=False)
        self._known = {PREFIX + name: bot for name, bot in house_bots(game.name).items()}
        starter: dict[str, Any] = {"__name__": "starter"}
        exec(starter_of(type(game)), starter)
        if "act" in starter:
            self._known["the starter"] = HouseBot(starter["act"], "")

    def known_to_play(self, play: Play) -> list[str]:
        return [
            name
            for name, bot in self._known.items()
            if all(islice(self.same_moves(bot.act, play), _SEARCHES if bot.searches else None))
        ]

    def same_moves(self, act: Callable[[Turn[Any]], str], play: Play) -> Iterator[bool]:
        """Whether it would have made each of the entry's, which is never asked a forced one."""
        for deal, actions in play.items():
            plan, dice = self.plans[deal], table_dice(self._seed, deal)
            state = self._game.new(plan.secret)
            for action in actions:
                if plan.seating[state.seat] == 0 and len((turn := Turn.at(state, dice)).legal) > 1:
                    yield self._game.action_ids.get(act(turn)) == action
                state.apply(action)
