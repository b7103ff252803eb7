"""Finished tables as arrays to learn from."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from cardarena.errors import BadInput
from cardarena.files import writing
from cardarena.match.replay import Replay
from cardarena.rl import encode
from cardarena.rl.observing import Observer


def save_examples(replays: Iterable[Replay], player: str | None, file: Path) -> int:
    """Write an .npz with a row for each decision, if there are any, and say how many."""
    rows: list[tuple[int, int, int, int, float]] = []
    observers: dict[str, Observer] = {}
    # On disk, as a ladder's history can outgrow memory.
    with TemporaryFile() as observations, TemporaryFile() as masks:
        for table, replay in enumerate(replays):
            game = replay.game
            observer = observers.get(game.name) or observers.setdefault(game.name, Observer(game))
            if len(observers) > 1:
                raise BadInput(f"arrays hold one game, and the input has {' and '.join(observers)}")
            for position, _, state, action in replay.decisions(player):
                if replay.secret:
                    observations.write(observer.observation(state, state.seat).data)
                else:
                    observations.write(encode(state.view(state.seat)).data)
                masks.write(observer.mask(state, state.seat).data)
                result = replay.places[position], game.points(replay.scores[position])
                rows.append((table, state.seat, observer.places.nearest(action, state), *result))
        if rows:
            names = ("tables", "seats", "actions", "places", "scores")
            arrays: dict[str, Any] = dict(zip(names, zip(*rows, strict=True), strict=True))
            arrays["scores"] = np.array(arrays["scores"], np.float32)
            arrays["observations"] = np.memmap(observations, np.float32).reshape(len(rows), -1)
            arrays["masks"] = np.memmap(masks, np.int8).reshape(len(rows), -1)
            # As `savez_compressed` would, but for its level, which takes longer than all the rest.
            with writing(file) as out, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as packed:
                for name, array in arrays.items():
                    with packed.open(f"{name}.npy", "w", force_zip64=True) as member:
                        np.save(member, array)
    return len(rows)
