"""Bots' notes on their moves: how they are stored, and who may read them."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from cardarena.match.replay import Note
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.history import NamedEntrant
from cardarena_services.features.matches.models import PlayedTable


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
