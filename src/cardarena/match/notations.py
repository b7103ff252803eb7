"""Replays to and from the formats in which other programs keep a game's tables."""

from collections.abc import Sequence
from pathlib import Path

from cardarena.errors import BadInput, unknown
from cardarena.files import read_text
from cardarena.games import game_names, game_type
from cardarena.kit.notation import Notation, Reader, Record
from cardarena.match.replay import Replay

_MAX_FILE_BYTES = 16 * 1024 * 1024


def notations() -> dict[str, Notation]:
    parts = (game_type(name).parts for name in game_names())
    found = [each.module("notation").NOTATION for each in parts if each.notation]
    return {notation.name: notation for notation in found}


def notation_named(name: str) -> Notation:
    if name.lower() not in (known := notations()):
        raise unknown("format", name, ["json", *known])
    return known[name.lower()]


def record_of(replay: Replay) -> Record:
    if not replay.secret:
        raise BadInput("that format needs whole deals, which a season gives out once it has closed")
    return Record(replay.game, replay.secret, replay.boards[0], replay.players)


def tables_in(path: Path) -> Sequence[Reader] | None:
    """None unless the file's name says that it is in one of these formats."""
    for notation in notations().values() if path.suffix.lower() != ".json" else ():
        if path.suffix.lower() in notation.suffixes:
            text = read_text(path, _MAX_FILE_BYTES)
            try:
                return notation.read(text)
            except BadInput as error:
                raise BadInput(f"{path}: {error}") from None
    return None


def replay_from(record: Record) -> Replay:
    game, secret, actions, players = record
    state = game.new(secret)
    for action in actions:
        state.apply(action)
    if not state.over:
        raise BadInput(f"the actions stop before the end: it is {players[state.seat]}'s turn")
    return Replay(game, secret, [list(actions)], list(players), state.places(), state.scores(), [])
