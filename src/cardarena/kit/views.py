"""Views that are plain data. They travel as JSON, so they read the same with or without a game."""

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from cardarena.errors import BadInput
from cardarena.kit.message_data import data_of

JSON_VIEW = "json"
"""As `MatchStart.view_type`."""


class PlainView(dict[str, Any]):
    """A dict or dataclass as its reader gets it: `view["hand"]` and `view.hand` both work."""

    _game = ""
    """Whose view it is, for finding its encoding."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"the view has no {name!r}, only {', '.join(self)}")

    def __missing__(self, key: object) -> Any:
        """JSON turns a key that is a number, such as a seat, into text."""
        if isinstance(key, int) and str(key) in self:
            return self[str(key)]
        raise KeyError(key)


def pack_view(view: object) -> bytes:
    if not isinstance(view, dict) and not is_dataclass(view):
        raise TypeError(f"a view is a dict or a dataclass, not a {type(view).__name__}")
    return _encode(view).encode()


def read_view(game: str, packed: bytes) -> PlainView:
    view: PlainView = _decode(packed.decode())
    view._game = game
    return view


def as_json(message: Any) -> dict[str, Any]:
    """A view or any protobuf message, with its own field names, zeros and empty lists."""
    if isinstance(message, PlainView):
        return message
    data: dict[str, Any] = data_of(message)
    return data


def from_json(data: dict[str, Any], view_type: Any, game: str) -> Any:
    """Undoes `as_json`."""
    if view_type is PlainView:
        return read_view(game, pack_view(data))
    from google.protobuf.json_format import ParseDict, ParseError

    try:
        return ParseDict(data, view_type())
    except ParseError as error:
        raise BadInput(f"this is not a view of {game}: {str(error).splitlines()[0]}") from None


def _as_data(value: Any) -> object:
    if is_dataclass(value):
        data = {field.name: getattr(value, field.name) for field in fields(value)}
        if taken := data.keys() & _DICT_METHODS:
            raise TypeError(
                f"a view's field cannot be called {min(taken)!r}, as a dict's method is"
            )
        return data
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a view holds text, numbers, lists, dicts and dataclasses, not {value!r:.60}")


_DICT_METHODS = frozenset(dir(dict))
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_as_data).encode
_decode = json.JSONDecoder(object_pairs_hook=PlainView).decode
