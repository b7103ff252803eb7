"""Between the referee's results, the stored rows and replays, with who may read their notes."""

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

from cardarena.kit.game import Game
from cardarena.match.replay import Forfeited, Note, Replay, forfeits_of, notes_of
from cardarena.v1.engine_pb2 import TableResult
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.history import NamedEntrant
from cardarena_services.features.matches.models import Match, PlayedTable
from cardarena_services.features.refusals import NotFound

_END_OF_BOARD = 0xFFFF
_WIDE = 0xFFFE

_IN_PUBLIC = {
    "crash": "it raised an error, or its process ended",
    "illegal_action": "its answer was not a legal action",
    "over_limit": "it went past a limit on memory, files or output",
}


def pack_actions(boards: Sequence[Sequence[int]]) -> bytes:
    """Little-endian 16-bit words, through zlib: action ids, and 0xFFFF after each board.

    A larger id, as an amount has, is 0xFFFE and then its high and low words.
    """
    words: list[int] = []
    for board in boards:
        for action in board:
            words += (action,) if action < _WIDE else (_WIDE, *divmod(action, 1 << 16))
        words.append(_END_OF_BOARD)
    return zlib.compress(struct.pack(f"<{len(words)}H", *words))


def unpack_actions(packed: bytes) -> list[list[int]]:
    boards: list[list[int]] = [[]]
    words = (word for (word,) in struct.iter_unpack("<H", zlib.decompress(packed)))
    for word in words:
        if word == _END_OF_BOARD:
            boards.append([])
        else:
            boards[-1].append(next(words) << 16 | next(words) if word == _WIDE else word)
    return boards[:-1]


def table_row(match_id: int, number: int, result: TableResult) -> PlayedTable:
    return PlayedTable(
        match_id=match_id,
        number=number,
        deal=result.plan.deal,
        seating=bytes(result.plan.seating),
        places=bytes(result.places),
        scores=result.scores[:],
        luck=[round(each, 3) for each in result.luck] or None,
        forfeits=[asdict(forfeit) for forfeit in forfeits_of(result)] or None,
        secret=result.plan.secret,
        actions=pack_actions([board.actions[:] for board in result.boards]),
        notes=pack_notes(notes_of(result)),
    )


def public_reason(kind: str, reason: str) -> str:
    """A reason that can quote a bot would let it publish any text, so only its owner sees that."""
    return _IN_PUBLIC.get(kind, reason)


def public_forfeits(stored: Sequence[dict[str, Any]]) -> list[Forfeited]:
    forfeits = (Forfeited(**each) for each in stored)
    return [replace(each, reason=public_reason(each.kind, each.reason)) for each in forfeits]


def replay_of(
    game: Game[Any, Any], table: PlayedTable, names: Sequence[str], notes: Sequence[Note] = ()
) -> Replay:
    """`names` goes by entrant."""
    if table.secret is None or table.actions is None:
        raise NotFound("this table's replay has been pruned; only its result is kept")
    return Replay(
        game=game,
        secret=table.secret,
        boards=unpack_actions(table.actions),
        players=[names[entrant] for entrant in table.seating],
        places=list(table.places),
        scores=table.scores,
        forfeits=public_forfeits(table.forfeits or ()),
        notes=list(notes),
    )


def pack_notes(notes: Sequence[Note]) -> bytes | None:
    return zlib.compress(json.dumps(list(map(astuple, notes))).encode()) if notes else None


@dataclass(frozen=True)
class NoteReader:
    owner_id: int | None
    organiser: bool

    def notes_at(
        self, ladder: Ladder, lineup: Sequence[NamedEntrant], table: PlayedTable
    ) -> list[Note]:
        """Those of their own bots, or all if they are the organiser or the ladder's are public."""
        if table.notes is None:
            return []
        notes = [Note(*fields) for fields in json.loads(zlib.decompress(table.notes))]
        if self.organiser or ladder.public_notes:
            return notes
        owners = [lineup[entrant].owner.id for entrant in table.seating]
        return [note for note in notes if owners[note.position] == self.owner_id]

    def own_positions(
        self, match: Match, lineup: Sequence[NamedEntrant], table: PlayedTable
    ) -> list[int]:
        """Those whose cards they may see in a season. Of a shared deal, a rival held them too."""
        owners = [lineup[entrant].owner.id for entrant in table.seating]
        players = {each.owner.id for each in lineup if each.version.kind != BotKind.HOUSE}
        if match.secret or (match.rotated and match.seats > 1 and len(players) > 1):
            return []
        return [position for position, owner in enumerate(owners) if owner == self.owner_id]
