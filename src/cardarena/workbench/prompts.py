"""What a language model would be sent at a game, from the house's own play of it."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from statistics import fmean
from typing import Any

from cardarena.errors import GameFault
from cardarena.house import anchor_of, house_bot
from cardarena.kit.game import Game
from cardarena.kit.watchdog import guarding
from cardarena.sdk.bot.source import BotSource
from cardarena.text import one_line
from cardarena.turn import RECENT_EVENTS, Turn
from cardarena.turn_text import CHARACTERS_A_TOKEN, HOW_TO_ANSWER
from cardarena.workbench.keeping import lasting_name, model_settings

_MOST_TABLES, _ENOUGH_MOVES, _MOVES_A_PROMPT = 20, 1000, 40
_LARGE_RUN_REQUESTS = 200


class Prompts:
    def __init__(self, game: Game[Any, Any]) -> None:
        bot, texts, moves, tables = house_bot(game.name, anchor_of(game.name)), list[str](), 0, 0
        while tables < _MOST_TABLES and moves < _ENOUGH_MOVES:
            rng, tables = Random(tables), tables + 1
            with (
                suppress(GameFault),
                guarding() as watch,
            ):  # The run itself reports a game's faults.
                state = game.new(tables)
                while not state.over and watch.progress < game.max_actions:
                    turn, watch.progress = Turn.at(state, rng), watch.progress + 1
                    moves += len(turn.legal) > 1
                    if moves >= len(texts) * _MOVES_A_PROMPT:
                        turn.recent = state.events(state.seat)[-RECENT_EVENTS:]
                        texts.append(f"{turn.describe()}\n\n{HOW_TO_ANSWER}")
                    state.apply(game.action_ids[bot.act(turn) if turn.legal[1:] else turn.legal[0]])
        self.digest = hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
        self._requests_a_seat = moves / tables / game.seats
        self._tokens = fmean(map(len, texts or [""])) / CHARACTERS_A_TOKEN

    def tell_cost(self, bots: Sequence[BotSource], seats_each: float) -> None:
        """Of a large run, in which each bot takes so many seats in all."""
        requests = self._requests_a_seat * seats_each
        for bot in filter(model_settings, bots if requests >= _LARGE_RUN_REQUESTS else ()):
            settings, tokens = model_settings(bot), requests * self._tokens
            cost_in, cost_out = (
                count * float(settings.get(price) or 0) / 1e6
                for price, count in (("price_in", tokens), ("price_out", requests * 1000))
            )
            news = (
                f"The whole run would send {lasting_name(bot)} about {requests:,.0f} requests "
                f"and {float(f'{tokens:.2g}'):,.0f} tokens"
            )
            cost = f", costing {cost_in:,.2f}, and {cost_out:,.2f} more if it writes 1,000 a move"
            print(one_line(f"{news}{cost * bool(cost_in + cost_out)}.", 1000), file=sys.stderr)
