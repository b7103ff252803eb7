"""A model's server: where it is, its key, and asking it until it answers."""

import asyncio
import json
import os
import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import openai

from cardarena.errors import BadInput
from cardarena.llm.completion import Completion, ServerTrouble, completion_in
from cardarena.text import one_line

_USUAL_KEY, _USUAL_ADDRESS = "OPENAI_API_KEY", "OPENAI_BASE_URL"
_SHORTEST_SECRET = 8
"""A local server's key may be a word such as "none", which is no secret."""


class Server:
    def __init__(self, base_url: str, key_env: str, retries: int, options: dict[str, Any]) -> None:
        """`options` are the client's own, for each request."""
        usual = os.environ.get(_USUAL_ADDRESS, "").strip().rstrip("/")
        address, self._retries, self._options = base_url.rstrip("/") or usual, retries, options
        self._longest_read = 0
        self._address_in = "base_url" if base_url else _USUAL_ADDRESS
        self._key_in = key_env or _USUAL_KEY * (address == usual)
        self._key = os.environ.get(self._key_in, "").strip()
        if key_env and not self._key:  # Not quoted, as it may be the key itself.
            raise BadInput("key_env must name a variable that is set, and that holds the key")
        if not address and self._key_in != _USUAL_KEY:
            raise BadInput(f"give base_url with key_env, or {key_env} would be sent to OpenAI")
        if not (self._key or address):
            raise BadInput(f"set {_USUAL_KEY}, or {_USUAL_ADDRESS} for a server that needs no key")
        if not (self._key.isascii() and self._key.isprintable()):
            raise BadInput(f"{self._key_in} holds a character that no key has")
        if address and not address.lower().startswith(("http://", "https://")):
            raise BadInput(
                f"{self._address_in} must be an address such as http://127.0.0.1:8080/v1"
            )
        if "@" in base_url or "?" in base_url:
            raise BadInput("reports show base_url, so it cannot hold a password: use key_env")
        # The client would add an account's headers from these, which are not for another server.
        hidden = [name for name in os.environ if name.startswith("OPENAI_") and address != usual]
        variables = {name: os.environ.pop(name) for name in hidden}
        try:
            self._client = openai.AsyncOpenAI(
                api_key=self._key or "none", base_url=address or None, max_retries=0
            )
        finally:
            os.environ.update(variables)

    async def ask(self, body: dict[str, Any], on_trouble: Callable[[str], None]) -> Completion:
        """Raises ServerTrouble once asking again is no use, or if it read only part of `body`."""
        said, (first, *rest) = await self._insist(body, on_trouble), body["messages"]
        length = sum(len(each["content"]) for each in body["messages"])
        is_ollama = said.fingerprint == "fp_ollama"
        # Ollama drops what passes its context, and says nothing. More words then count no more.
        suspect = said.input_tokens and (is_ollama or (said.input_tokens + 1) % 2048 < 2)
        if suspect and length > self._longest_read:
            padded = first | {"content": first["content"] + " Go on." * 4}
            probe = body | {"messages": [padded, *rest]}
            probe |= {"max_tokens": 1} if is_ollama else {}
            if (await self._insist(probe, on_trouble)).input_tokens == said.input_tokens:
                words = f"its server read only {said.input_tokens:,} tokens of a longer prompt"
                on_trouble(words)
                raise ServerTrouble(f"{words}: lengthen its context, as OLLAMA_CONTEXT_LENGTH does")
            self._longest_read = max(self._longest_read, length)
        return said

    async def _insist(self, body: dict[str, Any], on_trouble: Callable[[str], None]) -> Completion:
        failures = 0
        while True:
            pause_seconds = min(0.5 * 2.0 ** min(failures, 9), 8) * random.SystemRandom().uniform(
                0.75, 1
            )
            try:
                response = await self._send(body)
                with suppress(KeyError, ValueError):
                    pause_seconds = min(60, float(response.headers["retry-after"]))
                return completion_in(self._parsed(response.text), response.status_code)
            except ServerTrouble as trouble:
                words = one_line(str(trouble))
                if trouble.status == 401:  # Its words may quote part of the key.
                    words = (
                        f"the model's server refused {self._key_in or 'a request with no key_env'}"
                    )
                on_trouble(words)
                if (failures := failures + 1) > self._retries or not trouble.passing:
                    raise ServerTrouble(words) from None
            await asyncio.sleep(pause_seconds)

    async def _send(self, body: dict[str, Any]) -> Any:
        create = self._client.chat.completions.with_raw_response.create
        try:
            answer = await create(model="", messages=[], extra_body=body, **self._options)
        except openai.APIStatusError as error:
            return error.response
        except openai.APIError:
            words = f"the model's server could not be reached: check {self._address_in}"
            raise ServerTrouble(words, passing=True) from None
        return answer.http_response

    def _parsed(self, text: str) -> Any:
        """Without the key, which a server may repeat."""
        if len(self._key) >= _SHORTEST_SECRET:
            text = text.replace("\\/", "/").replace(self._key, "[key]")
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text
