"""A game whose code is not here: enough of it to read views, and to name it in a history."""

from functools import cache
from typing import Any, NoReturn

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from cardarena.errors import BadInput
from cardarena.games import GameType, UnknownGame, game_type
from cardarena.kit.game import Game
from cardarena.kit.options import OptionValue
from cardarena.kit.sources import VARIABLE
from cardarena.kit.views import JSON_VIEW, PlainView
from cardarena.match.spec import game_of, spec_of
from cardarena.v1.play_pb2 import GameSpec, MatchStart


class AbsentGame(Game[Any, Any]):
    summary = "This game is no longer installed."
    actions = ()

    def __init__(self, spec: GameSpec) -> None:
        self.seats, self.rules_version = spec.seats, spec.rules_version
        self.options = {name: _typed(text) for name, text in spec.options.items()}

    def __str__(self) -> str:
        return f"{self.name} seats={self.seats}"

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise BadInput(f"the rules of {self.name} are not installed here: see {VARIABLE}")

    deal = imagine = packed_view = _refuse


def type_or_absent(name: str) -> GameType:
    """For a name that the arena stored."""
    try:
        return game_type(name)
    except BadInput:
        return _absent(name, JSON_VIEW, b"")


def game_or_absent(
    spec: GameSpec, view_type: str = JSON_VIEW, descriptors: bytes = b""
) -> Game[Any, Any]:
    try:
        return game_of(spec)
    except UnknownGame:
        return _absent(spec.name, view_type, descriptors)(spec)


def game_to_read(start: MatchStart) -> Game[Any, Any]:
    return game_or_absent(start.game, start.view_type, start.view_descriptors)


def match_start(game: Game[Any, Any], **fields: Any) -> MatchStart:
    return MatchStart(game=spec_of(game), **_described(game.view_type), **fields)


@cache
def _described(view_type: Any) -> dict[str, Any]:
    """The fields of a MatchStart that say how to read a game's views."""
    if view_type is PlainView:
        return {"view_type": JSON_VIEW}
    files: dict[str, Any] = {}

    def add(file: Any) -> None:
        for imported in file.dependencies:
            add(imported)
        files[file.name] = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)

    add(view_type.DESCRIPTOR.file)
    descriptors = descriptor_pb2.FileDescriptorSet(file=files.values()).SerializeToString()
    return {"view_type": view_type.DESCRIPTOR.full_name, "view_descriptors": descriptors}


@cache
def _absent(name: str, view_type: str, descriptors: bytes) -> type[AbsentGame]:
    view: Any = PlainView
    if view_type != JSON_VIEW:
        pool = descriptor_pool.DescriptorPool()
        for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors).file:
            pool.Add(file)
        view = message_factory.GetMessageClass(pool.FindMessageTypeByName(view_type))
    return type("AbsentGame", (AbsentGame,), {"name": name, "title": name, "view_type": view})


def _typed(text: str) -> OptionValue:
    return {"on": True, "off": False}.get(text, int(text) if text.isdecimal() else text)
