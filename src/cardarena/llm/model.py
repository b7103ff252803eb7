"""Asks a model for a turn's action."""

import asyncio
import inspect
import math
import os
import time
from functools import partial
from typing import Any

import openai

from cardarena.errors import BadInput
from cardarena.llm.budget import Budget
from cardarena.llm.replies import read_reply
from cardarena.text import one_line
from cardarena.turn import Abandon, Turn
from cardarena.turn_text import legal_actions
from cardarena.v1.play_pb2 import ModelUse

_HOW_TO_ANSWER = (
    "You are playing this game to win. Give your reasoning in a sentence or two, and end with "
    'a JSON object that names one legal action: {"action": "..."}'
)
_TRIES = 2
_SHARE_OF_THE_CLOCK = 0.9
"""It gives up this soon, as running out of time would forfeit every open table."""
_CHARACTERS_A_TOKEN = 3
"""For a server that reports no usage, so that a budget still ends."""
_SHORTEST_SECRET = 8
"""A local server's key may be a word such as "none", which is no secret."""


class Model:
    """A model at `OPENAI_BASE_URL`. `request` is sent with each prompt, as `temperature=0` is.

    It starts no request once `budget` tokens are used. `retries` is for each request that meets
    a rate limit or an outage. With `schema`, the server is asked to allow only listed actions.
    """

    def __init__(
        self, name: str, *, budget: int = 0, retries: int = 10, schema: bool = False, **request: Any
    ) -> None:
        for what, count in (("budget", budget), ("retries", retries)):
            if not isinstance(count, int) or count < 0:
                raise BadInput(f"{what} must be a whole number from 0 up, not {count!r}")
        self._name, self._schema = name, schema
        self._again = partial(
            type(self), name, budget=budget, retries=retries, schema=schema, **request
        )
        # Whatever the request, or each candidate of a tuning would spend a budget of its own.
        self._budget = Budget(f"{name} {budget}", budget)
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        address = os.environ.get("OPENAI_BASE_URL", "").strip()
        if not (self._key or address):
            raise BadInput("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key")
        if not (self._key.isascii() and self._key.isprintable()):
            raise BadInput("OPENAI_API_KEY holds a character that no key has")
        if address and not address.lower().startswith(("http://", "https://")):
            raise BadInput("OPENAI_BASE_URL must be an address such as http://127.0.0.1:8080/v1")
        self._client = openai.AsyncOpenAI(
            api_key=self._key or "none", base_url=address or None, max_retries=retries
        )
        given = {key: value for key, value in request.items() if value is not None}
        # The client refuses a setting that only other servers have, such as `top_k`.
        known = inspect.signature(self._client.chat.completions.create).parameters
        others = {key: given.pop(key) for key in given.keys() - known}
        self._request = given | {"extra_body": others | given.get("extra_body", {})}

    def __reduce__(self) -> tuple[Any, ...]:
        """A notebook's model goes to its bot's process without the key, which is read there."""
        return self._again, ()

    async def choose(self, turn: Turn[Any], prompt: str | None = None) -> str:
        """The action, with the model's reasoning left in `turn.note`.

        `prompt` is `turn.describe()` unless given, and is followed by how to answer. A second
        illegal answer is returned, and forfeits. Raises Abandon if the server gives no answer.
        """
        began = time.monotonic()
        if turn.model_use is None:
            turn.model_use = ModelUse()
        text = turn.describe() if prompt is None else prompt
        messages = [{"role": "user", "content": f"{text}\n\n{_HOW_TO_ANSWER}"}]
        for _ in range(_TRIES):
            seconds = _SHARE_OF_THE_CLOCK * turn.time_left - (time.monotonic() - began)
            reply, thoughts = await self._ask(messages, turn, turn.model_use, seconds)
            reading = read_reply(reply, turn)
            turn.note = reading.reasoning or thoughts
            if not reading.mistake:
                break
            turn.model_use.illegal_replies += 1
            legal = legal_actions(turn.legal, turn.amounts)
            again = f"That reply is no use, as {reading.mistake}.\n\n{legal}"
            messages += [
                {"role": "assistant", "content": reply or "(nothing)"},
                {"role": "user", "content": f"{again}\n\n{_HOW_TO_ANSWER}"},
            ]
        return reading.action

    async def _ask(
        self, messages: list[Any], turn: Turn[Any], use: ModelUse, seconds: float
    ) -> tuple[str, str]:
        """The reply, and any reasoning that the server gives apart from it."""
        if self._budget.spent:
            raise Abandon(f"its budget of {self._budget.limit:,} tokens is spent")
        request = dict(self._request)
        if self._schema:
            request["response_format"] = _format_for(turn)
        try:
            async with asyncio.timeout(seconds if math.isfinite(seconds) else None):
                completion = await self._client.chat.completions.create(
                    model=self._name, messages=messages, **request
                )
            message = completion.choices[0].message
        except TimeoutError:
            raise Abandon("the model had not answered when its clock was nearly out") from None
        except openai.APIError as error:
            raise Abandon(one_line(self._without_key(_trouble(error)))) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Abandon("the reply is not a chat completion: check OPENAI_BASE_URL") from None
        reply = str(message.content or "")
        sent = sum(len(each["content"]) for each in messages)
        tokens_in = getattr(completion.usage, "prompt_tokens", 0) or sent // _CHARACTERS_A_TOKEN
        tokens_out = getattr(completion.usage, "completion_tokens", 0)
        tokens_out = tokens_out or len(reply) // _CHARACTERS_A_TOKEN
        use.replies += 1
        use.input_tokens += tokens_in
        use.output_tokens += tokens_out
        self._budget.add(tokens_in + tokens_out)
        thoughts = getattr(message, "reasoning_content", "") or getattr(message, "reasoning", "")
        return self._without_key(reply), self._without_key(str(thoughts or ""))

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _trouble(error: openai.APIError) -> str:
    if not isinstance(error, openai.APIStatusError):
        return "the model's server could not be reached: check OPENAI_BASE_URL"
    if isinstance(error, openai.AuthenticationError):  # Its words may quote part of the key.
        return "the model's server refused OPENAI_API_KEY"
    said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    return f"the model's server answered {error.status_code}: {said or 'no reason given'}"


def _format_for(turn: Turn[Any]) -> dict[str, Any]:
    fields = {
        "reason": {"type": "string", "maxLength": 300},
        "action": {"type": "string", "enum": turn.legal},
    }
    shape = {"type": "object", "properties": fields, "required": list(fields)}
    schema = {"name": "move", "strict": True, "schema": shape | {"additionalProperties": False}}
    return {"type": "json_schema", "json_schema": schema}
