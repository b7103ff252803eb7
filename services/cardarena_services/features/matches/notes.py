"""Bots' notes on their moves: how they are stored, and who may read them and see their cards."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from cardarena.match.replay import Note
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.history import NamedEntrant
from cardarena_services.features.matches.models import Match, PlayedTable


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
