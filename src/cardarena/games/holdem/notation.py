"""Hold'em's tables to and from PHH, for `cardarena replay`, `cardarena export` and downloads."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from cardarena.errors import BadInput
from cardarena.games.holdem.game import Holdem
from cardarena.games.holdem.phh import hand_text, hands_in, read_hand
from cardarena.games.holdem.recorded import RecordedHand
from cardarena.kit.notation import Notation, Reader, Record


def _read(text: str) -> list[Reader]:
    return [partial(_record, fields) for fields in hands_in(text)]


def _record(fields: dict[str, Any]) -> Record:
    game = RecordedHand(read_hand(fields))
    return Record(game, b"", game.played, game.written.players)


def _write(tables: Iterable[Record]) -> Iterator[str]:
    written = 0
    for game, secret, actions, players in tables:
        if not isinstance(game, Holdem) or game.name != Holdem.name:
            raise BadInput(f"PHH has no variant for {game.name}")
        for number, hand in enumerate(game.hands_played(secret, actions), 1):
            written += 1
            yield f"[{written}]\n{hand_text(hand, number, players)}\n"


NOTATION = Notation("phh", (".phhs", ".phh"), _read, _write)
