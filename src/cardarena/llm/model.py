"""Asks a model for a turn's action."""

import asyncio
import hashlib
import json
import math
import os
import time
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput
from cardarena.llm.completion import CUT_OFF, REFUSED, Completion, ServerTrouble
from cardarena.llm.replies import read_reply
from cardarena.llm.server import Server
from cardarena.match.remarks import LONGEST_NOTE
from cardarena.sdk.process import transcripts
from cardarena.sdk.process.budget import Budget
from cardarena.turn import Abandon, Turn
from cardarena.turn_text import CHARACTERS_A_TOKEN, HOW_TO_ANSWER, legal_actions
from cardarena.v1.play_pb2 import ModelUse

_TRIES = 2
_SHARE_OF_THE_CLOCK = 0.9
"""It gives up this soon, as running out of time would forfeit every open table."""
_NUMBERS = ("budget", "retries", "max_cost", "price_in", "price_out")
_OTHERS = ("schema", "base_url", "key_env", "max_tables", "seconds_a_turn")
_THE_CLIENTS = ("extra_headers", "extra_query", "timeout")


class Model:
    """A model at `base_url`. `request` is sent with each prompt, as `temperature=0` is.

    It starts no request once `budget` tokens or `max_cost` are spent. Prices are for a million
    tokens. `retries` is for each request that meets a rate limit or an outage. With `schema`, the
    server is asked to allow only listed actions.
    """

    def __init__(
        self,
        name: str,
        *,
        base_url: str = "",
        key_env: str = "",
        price_in: float = 0,
        price_out: float = 0,
        max_cost: float = 0,
        budget: int = 0,
        retries: int = 10,
        schema: bool = False,
        **request: Any,
    ) -> None:
        numbers = {key: value for key, value in locals().items() if key in _NUMBERS}
        _check(numbers, request)
        place: dict[str, Any] = {"base_url": base_url, "key_env": key_env, "schema": schema}
        self._again = partial(type(self), name, **numbers, **place, **request)
        options = {key: request.pop(key) for key in _THE_CLIENTS if key in request}
        self._server = Server(base_url.strip(), key_env.strip(), retries, options)
        given = {"model": name, **request.pop("extra_body", {}), **request}
        self._request = {key: value for key, value in given.items() if value is not None}
        self._schema, self._prices = schema, (price_in, price_out)
        # Whatever the request, or each candidate of a tuning would spend a budget of its own.
        limits = (budget, f"budget of {budget:,} tokens"), (max_cost, f"max_cost of {max_cost:g}")
        self._budgets = [Budget(name, *each) if each[0] else None for each in limits]
        self._bot = os.environ.get(transcripts.BOT_VARIABLE)
        self._file = Path(os.environ[transcripts.TRANSCRIPTS_VARIABLE]) if self._bot else None
        self._saved = {
            line["id"]: Completion(*map(line.__getitem__, Completion._fields))
            for line in (transcripts.lines_in(self._file) if self._file else ())
            if line["bot"] == self._bot and "reply" in line
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """A notebook's model goes to its bot's process without the key, which is read there."""
        return self._again, ()

    async def choose(self, turn: Turn[Any], prompt: str | None = None) -> str:
        """The action, with the end of the model's reasoning left in `turn.note`.

        `prompt` is `turn.describe()` unless given, and is followed by how to answer. A second
        useless answer is returned, and forfeits. Raises Abandon if the server gives no answer.
        """
        seconds = _SHARE_OF_THE_CLOCK * turn.time_left
        try:
            async with asyncio.timeout(seconds if math.isfinite(seconds) else None):
                return await self._choose(turn, turn.describe() if prompt is None else prompt)
        except TimeoutError:
            raise Abandon("the model had not answered when its clock was nearly out") from None
        except ServerTrouble as trouble:
            raise Abandon(str(trouble)) from None

    async def _choose(self, turn: Turn[Any], prompt: str) -> str:
        use = turn.model_use = turn.model_use or ModelUse()
        messages = [{"role": "user", "content": f"{prompt}\n\n{HOW_TO_ANSWER}"}]
        request = self._request | ({"response_format": _format_for(turn)} if self._schema else {})
        for _ in range(_TRIES):
            said = await self._ask(turn, use, request | {"messages": messages})
            reading = read_reply(said, turn)
            words = " ".join(reading.reasoning.split())
            turn.note = words if len(words) <= LONGEST_NOTE else "…" + words[1 - LONGEST_NOTE :]
            use.replies += 1
            use.failure = reading.mistake and f"its reply was no use, as {reading.mistake}"
            if not reading.mistake:
                break
            use.illegal_replies += not said.failure
            use.cut_off_replies += said.failure == CUT_OFF
            use.refused_replies += said.failure == REFUSED
            legal = legal_actions(turn.legal, turn.amounts)
            again = f"That reply is no use, as {reading.mistake}.\n\n{legal}"
            messages = [
                *messages,
                {"role": "assistant", "content": said.reply or "(nothing)"},
                {"role": "user", "content": f"{again}\n\n{HOW_TO_ANSWER}"},
            ]
        return reading.action

    async def _ask(self, turn: Turn[Any], use: ModelUse, request: dict[str, Any]) -> Completion:
        """A reply that an earlier command saved for this very move is not paid for again."""
        replay = transcripts.replay_path(turn.table)
        place = {"bot": self._bot, "replay": replay, "seat": turn.seat, "move": turn.move}
        # A bot may put one prompt several times in a move.
        asked = json.dumps([place, use.input_tokens, request], sort_keys=True)
        key, began = hashlib.sha256(asked.encode()).hexdigest()[:32], time.monotonic()

        def record(**outcome: object) -> None:
            when = {"at": datetime.now(UTC).isoformat(), "seconds": time.monotonic() - began}
            if self._file:
                line = {"id": key, **place, **when, **outcome, "request": request}
                transcripts.add_line(self._file, line)

        if not (said := self._saved.get(key)):
            for budget in self._budgets:
                if budget and budget.spent:
                    raise Abandon(f"its {budget.words} is spent")
            said = await self._server.ask(request, lambda why: record(error=why))
            said = self._priced(said, request)
            record(**said._asdict())
        use.input_tokens += said.input_tokens
        use.output_tokens += said.output_tokens
        use.cost += said.cost
        amounts = said.input_tokens + said.output_tokens, said.cost
        for budget, amount in zip(self._budgets, amounts, strict=True):
            if budget:
                budget.add(turn.table, amount, paid=key not in self._saved)
        return said

    def _priced(self, said: Completion, request: dict[str, Any]) -> Completion:
        """Where the server reports no usage it is guessed, so that a budget still ends."""
        sent = sum(len(each["content"]) for each in request["messages"])
        tokens_in = said.input_tokens or sent // CHARACTERS_A_TOKEN
        tokens_out = said.output_tokens or len(said.reply + said.reasoning) // CHARACTERS_A_TOKEN
        cost = (tokens_in * self._prices[0] + tokens_out * self._prices[1]) / 1e6 or said.cost
        return said._replace(input_tokens=tokens_in, output_tokens=tokens_out, cost=cost)


def _check(numbers: dict[str, Any], request: dict[str, Any]) -> None:
    for name, number in numbers.items():
        whole = name in ("budget", "retries")
        if not isinstance(number, int if whole else int | float) or not 0 <= number < math.inf:
            raise BadInput(f"{name} must be a {'whole ' * whole}number from 0 up, not {number!r}")
    if numbers["max_cost"] and not (numbers["price_in"] or numbers["price_out"]):
        raise BadInput("max_cost needs price_in and price_out, each for a million tokens")
    for name in request:
        if name in ("key", "api_key", "apikey", "token"):
            raise BadInput(
                f"reports would show {name}: put it in a variable, and give key_env=NAME"
            )
        # A server may ignore it, and a misspelt budget would then be none.
        if meant := get_close_matches(name, _NUMBERS + _OTHERS, 1, 0.8):
            raise BadInput(f"there is no parameter {name}: did you mean {meant[0]}?")
    if request.get("stream"):
        raise BadInput("a reply is read whole, so leave out stream")


def _format_for(turn: Turn[Any]) -> dict[str, Any]:
    fields = {
        "reason": {"type": "string", "maxLength": 300},
        "action": {"type": "string", "enum": turn.legal},
    }
    shape = {"type": "object", "properties": fields, "required": list(fields)}
    schema = {"name": "move", "strict": True, "schema": shape | {"additionalProperties": False}}
    return {"type": "json_schema", "json_schema": schema}
