"""Finds the action, and the reasoning, in what a model wrote."""

import json
import re
from typing import Any, NamedTuple

from cardarena.llm.completion import CUT_OFF, REFUSED, Completion
from cardarena.text import one_line
from cardarena.turn import Turn
from cardarena.turn_text import labels_shown

_CHARACTERS_READ = 20_000
"""From the end of a reply."""
_NO_ANSWER = {
    CUT_OFF: "it was cut off at the token limit",
    REFUSED: "it is a refusal",
    "": "it has no JSON object with an action",
}


class Reading(NamedTuple):
    action: str
    """If there is a `mistake`, whatever the model named in its place."""
    reasoning: str
    mistake: str = ""


def read_reply(said: Completion, turn: Turn[Any]) -> Reading:
    text = said.reply[-_CHARACTERS_READ:]
    start, fields = _last_answer(text)
    words = re.sub(r"```\w*", "", text if said.failure else text[:start]).strip()
    reasoning = str(fields.get("reason") or words or said.reasoning)
    if said.failure or not fields:
        return Reading("nothing readable", reasoning, _NO_ANSWER[said.failure])
    named = one_line(str(fields["action"]), 200)
    kind, _, amount = named.lower().partition(":")
    if named in turn.legal:
        return Reading(named, reasoning)
    if re.fullmatch("[0-9]{1,18}", amount) and int(amount) in turn.amounts.get(kind, ()):
        return Reading(f"{kind}:{int(amount)}", reasoning)
    labels = labels_shown(turn.game, turn.seat, turn.view)
    for way in ("{}", "{1}", "{}: {}"):
        names = {each: one_line(way.format(each, labels.get(each, each))) for each in turn.legal}
        if len(alike := [each for each in names if names[each].lower() == named.lower()]) == 1:
            return Reading(alike[0], reasoning)
    return Reading(named, reasoning, f"{json.dumps(named)} is not a legal action")


def _last_answer(text: str) -> tuple[int, dict[str, Any]]:
    """The last object with an action, and where it starts. One inside another does not count."""
    found: tuple[int, dict[str, Any]] = len(text), {}
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() >= end:
            try:
                said, end = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            fields = {key.lower(): value for key, value in said.items()}
            if isinstance(fields.get("action"), str | int):
                found = opening.start(), fields
    return found
