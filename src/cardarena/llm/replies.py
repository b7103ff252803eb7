"""Finds the action, and the reasoning, in what a model wrote."""

import json
import re
from typing import Any, NamedTuple

from cardarena.text import one_line
from cardarena.turn import Turn

_CHARACTERS_READ = 20_000
"""From the end of a reply."""


class Reading(NamedTuple):
    action: str
    """If there is a `mistake`, whatever the model named in its place."""
    reasoning: str
    mistake: str = ""


def read_reply(reply: str, turn: Turn[Any]) -> Reading:
    text = reply[-_CHARACTERS_READ:]
    start, said = _last_object(text)
    fields = {key.lower(): value for key, value in said.items()}
    words = re.sub(r"```\w*|</?think>", "", text[:start]).strip()
    reasoning = str(fields.get("reason") or words)
    if not isinstance(fields.get("action"), str | int):
        return Reading("nothing readable", reasoning, "it has no JSON object with an action")
    named = one_line(str(fields["action"]), 200)
    kind, _, amount = named.lower().partition(":")
    if named in turn.legal:
        return Reading(named, reasoning)
    if re.fullmatch("[0-9]{1,18}", amount) and int(amount) in turn.amounts.get(kind, ()):
        return Reading(f"{kind}:{int(amount)}", reasoning)
    if len(alike := [each for each in turn.legal if each.lower() == named.lower()]) == 1:
        return Reading(alike[0], reasoning)
    return Reading(named, reasoning, f"{json.dumps(named)} is not a legal action")


def _last_object(text: str) -> tuple[int, dict[str, Any]]:
    """With where it starts. One that lies inside another does not count."""
    found: tuple[int, dict[str, Any]] = len(text), {}
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() >= end:
            try:
                said, end = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            found = opening.start(), said
    return found
