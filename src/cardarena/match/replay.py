"""A finished table, small enough to keep for good, and its JSON file."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardarena.errors import BadInput, GameFault, IllegalAction
from cardarena.files import read_text, write_text
from cardarena.games import GameType, UnknownGame, find_game, game_type
from cardarena.kit.game import Game
from cardarena.kit.sources import OPENSPIEL
from cardarena.kit.state import State
from cardarena.kit.watchdog import guarding
from cardarena.match.spec import fault_name, spec_of
from cardarena.match.table import final_places
from cardarena.text import one_line
from cardarena.v1.engine_pb2 import TableResult

FORMAT = "cardarena-replay"
FORMAT_VERSION = 1
SEAT_FORMAT_VERSION = 2
"""Of a file that holds one seat's views in place of the secret."""
MAX_FILE_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Forfeited:
    position: int
    kind: str
    reason: str
    at_action: int


class Decision(NamedTuple):
    position: int
    step: int
    """How many actions had been played on its board."""
    state: State
    """One State for each board, which the next decision changes."""
    action: int


@dataclass(frozen=True)
class Note:
    """What a bot said of the move that it made after `at_action` actions."""

    position: int
    at_action: int
    text: str


@dataclass(frozen=True)
class Replay:
    """`players`, `places` and `scores` go by seat; in a game of one seat, by board."""

    game: Game[Any, Any]
    secret: bytes
    boards: list[list[int]]
    """Action ids: one list, or in a game of one seat, one for each player."""
    players: list[str]
    places: list[int]
    scores: list[int]
    forfeits: list[Forfeited]
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def of(cls, game: Game[Any, Any], result: TableResult, names: Sequence[str]) -> "Replay":
        """`names` goes by entrant."""
        boards = [list(board.actions) for board in result.boards]
        players = [names[entrant] for entrant in result.plan.seating]
        places, scores = list(result.places), list(result.scores)
        forfeits, notes = forfeits_of(result), notes_of(result)
        return cls(game, result.plan.secret, boards, players, places, scores, forfeits, notes)

    def positions(self, board: int = 0) -> Iterator[State]:
        """The deal, then the table after each action. It is one State, changed as it goes."""
        state = self.game.new(self.secret)
        yield state
        for number, action in enumerate(self.boards[board], 1):
            try:
                state.apply(action)
            except IllegalAction as error:
                raise BadInput(f"action {number} does not fit the deal: {error}") from None
            yield state

    def position_on(self, board: int) -> int:
        """Whose it is, in a game of one seat."""
        return board

    def verify(self) -> None:
        """Raise BadInput unless the actions lead to the recorded result."""
        scores: list[int] = []
        for board in range(len(self.boards)):
            try:
                with guarding() as watch:
                    for last in self.positions(board):  # noqa: B007
                        watch.progress += 1
            except GameFault as error:
                raise BadInput(str(error)) from None
            if not last.over:
                raise BadInput("the actions stop before the table's end")
            scores += last.scores()
        places = final_places(self.game, scores, [each.position for each in self.forfeits])
        if (scores, places, len(scores)) != (self.scores, self.places, len(self.players)):
            raise BadInput("the actions do not lead to the recorded result")

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "game": self.game.name,
            "rules_version": self.game.rules_version,
            "seats": self.game.seats,
            "options": dict(sorted(spec_of(self.game).options.items())),
            "secret": self.secret.hex(),
            "players": self.players,
            "places": self.places,
            "scores": self.scores,
            "forfeits": [asdict(forfeit) for forfeit in self.forfeits],
            "boards": self.boards,
            **({"notes": [asdict(note) for note in self.notes]} if self.notes else {}),
        }

    @classmethod
    def from_json(cls, data: object) -> "Replay":
        """Checks every field, and that the actions lead to the result."""
        from cardarena.match.replay_file import checked_fields
        from cardarena.match.seat_replay import SeatReplay

        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise BadInput("this is not a cardarena replay")
        if isinstance(version := data.get("version"), int) and version > SEAT_FORMAT_VERSION:
            raise BadInput("a newer cardarena wrote this replay: upgrade to open it")
        one_seat = version == SEAT_FORMAT_VERSION
        file = checked_fields(data | {"secret": ""} if one_seat else data)
        game = _game_named(file.game)(file.seats, file.options, file.rules_version)
        if len(file.boards) > 1 and not game.solo:
            raise BadInput("'boards' must hold one list of actions")
        players = [one_line(name, 80) for name in file.players]
        forfeits = [Forfeited(**dict(each)) for each in file.forfeits]
        notes = [Note(**dict(each)) for each in file.notes]
        for what, items in (("forfeit", forfeits), ("note", notes)):
            for each in items:
                if not 0 <= each.position < len(players):
                    raise BadInput(f"a {what} names position {each.position}, which nobody holds")
        secret = bytes.fromhex(file.secret)
        replay = cls(game, secret, file.boards, players, file.places, file.scores, forfeits, notes)
        if one_seat:
            return SeatReplay.unpacked(replay, data.get("seat"))
        replay.verify()
        return replay

    def decisions(self, player: str | None = None) -> Iterator["Decision"]:
        """One player's or everyone's, bar what the house played for a bot that had forfeited."""
        forfeited_at = {forfeit.position: forfeit.at_action for forfeit in self.forfeits}
        for board, actions in enumerate(self.boards):
            played = zip(actions, self.positions(board), strict=False)
            for step, (action, state) in enumerate(played):
                position = self.position_on(board) if self.game.solo else state.seat
                is_wanted = player is None or player.lower() == self.players[position].lower()
                if is_wanted and step < forfeited_at.get(position, len(actions)):
                    yield Decision(position, step, state, action)

    def to_text(self) -> str:
        return json.dumps(self.to_json(), separators=(",", ":")) + "\n"

    def save(self, path: Path) -> None:
        write_text(path, self.to_text())

    @classmethod
    def load(cls, path: Path) -> "Replay":
        text = read_text(path, MAX_FILE_BYTES)
        try:
            return cls.from_json(json.loads(text))
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path} is not a replay, as it is not JSON: {error}") from None


def _game_named(name: str) -> GameType:
    """A file is anybody's text: it selects among our names, or OpenSpiel's, and is never a path."""
    try:
        return find_game(name) if re.fullmatch(OPENSPIEL + r"\w+", name) else game_type(name)
    except UnknownGame as error:
        raise BadInput(f"{error}, or give its file with --game") from None


def notes_of(result: TableResult) -> list[Note]:
    return [Note(each.position, each.at_action, each.text) for each in result.notes]


def forfeits_of(result: TableResult) -> list[Forfeited]:
    return [
        Forfeited(each.position, fault_name(each.fault.kind), each.fault.reason, each.at_action)
        for each in result.forfeits
    ]
