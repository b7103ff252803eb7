"""Reads what a chat server sends back, in the shapes that the various servers give it."""

import json
import math
import re
from typing import Any, NamedTuple

CUT_OFF, REFUSED = "cut_off", "refused"
_ENDINGS = {
    CUT_OFF: "length|max_tokens|context_window",
    REFUSED: "filter|refusal|safety|recitation|prohibited|blocklist",
}
_FAILED = "error|abort|insufficient_system_resource"
_EXHAUSTED = "insufficient_quota|billing_error|billing_hard_limit|per-?day"
_OPENS, _CLOSES = r"<think(?:ing)?>|<thought>|\[THINK]", r"</think(?:ing)?>|</thought>|\[/THINK]"
# Some chat templates put the opening tag in the prompt.
_THINKING = re.compile(
    rf"(?s)(?:{_OPENS})(.*?)(?:{_CLOSES}|\Z)|\A((?:(?!{_OPENS}).)*?)(?:{_CLOSES})"
)


class Completion(NamedTuple):
    reply: str
    reasoning: str
    """Its thinking, which is never the answer."""
    failure: str
    """CUT_OFF, REFUSED or empty."""
    input_tokens: int
    output_tokens: int
    """With thinking. Each is 0 if the server does not say."""
    cost: float
    model_version: str
    fingerprint: str


class ServerTrouble(Exception):
    """No fault of the model's. It is `passing` if asking again may help."""

    def __init__(self, words: str, *, passing: bool = False, status: int = 0) -> None:
        super().__init__(words)
        self.passing, self.status = passing, status


def completion_in(body: Any, status: int) -> Completion:
    """Raises ServerTrouble for an error, which may come with any status."""
    body = _fields(body)
    choice = _fields(body.get("choices"))
    ending = str(choice.get("finish_reason") or "").lower()
    error = body.get("error") or choice.get("error") or (re.search(_FAILED, ending) and ending)
    if error or status >= 300 or body.get("object") == "error":
        raise _trouble(error or body, status)
    if "choices" not in body:
        raise ServerTrouble("the reply is not a chat completion: check the server's address")
    if not choice:
        raise ServerTrouble("the model's server sent no choices", passing=True)
    message, usage = _fields(choice.get("message")), _fields(body.get("usage"))
    content = message.get("content")
    text, refusal = _text(content), _text(message.get("refusal")) + _text(content, "refusal")
    thoughts = [
        _text(message.get("reasoning_content") or message.get("reasoning")),
        _text(content, "thinking"),
        *map("".join, _THINKING.findall(text)),
    ]
    failure = next((name for name, words in _ENDINGS.items() if re.search(words, ending)), "")
    tokens_in, written = (
        _number(usage.get("prompt_tokens")),
        _number(usage.get("completion_tokens")),
    )
    return Completion(
        _THINKING.sub("", text).strip() or refusal,
        "\n".join(filter(None, thoughts)).strip(),
        REFUSED if refusal else failure,
        int(tokens_in),
        int(max(written, _number(usage.get("total_tokens")) - tokens_in)),
        _number(usage.get("cost")),
        str(body.get("model") or ""),
        str(body.get("system_fingerprint") or ""),
    )


def _trouble(error: Any, status: int) -> ServerTrouble:
    fields, whole = _fields(error), json.dumps(error).lower()
    if status < 300:
        unnumbered = 400 if re.search("invalid|authentication|permission|not_found", whole) else 500
        status = code if 400 <= (code := int(_number(fields.get("code")))) < 600 else unnumbered
    passing = (status in (408, 409, 429) or status >= 500) and not re.search(_EXHAUSTED, whole)
    said = fields.get("message") or fields.get("text") or error or "no reason given"
    words = f"the model's server answered {status}: {said}"
    return ServerTrouble(words, passing=passing, status=status)


def _fields(value: Any) -> dict[str, Any]:
    """Of an object, or of the first in a list."""
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {"text": value} if value else {}


def _text(content: Any, kind: str = "text") -> str:
    """Content is text, or a list of parts, each of which may hold more parts."""
    if isinstance(content, list | dict):
        parts = map(_fields, content if isinstance(content, list) else [content])
        return "".join(_text(part.get(kind)) for part in parts if part.get("type", "text") == kind)
    return str(content or "") if kind == "text" else ""


def _number(value: Any) -> float:
    try:
        return number if math.isfinite(number := float(value)) and 0 < number < 1e9 else 0
    except (TypeError, ValueError, OverflowError):
        return 0
