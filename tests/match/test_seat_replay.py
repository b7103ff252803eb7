"""A table as one seat saw it, and as a spectator did."""

import json
from itertools import chain
from random import Random

import numpy as np
import pytest

import cardarena
from cardarena import BadInput, game_names
from cardarena.kit.chance import Chance
from cardarena.match.histories import training_rows
from cardarena.match.notations import record_of
from cardarena.match.replay import Note, Replay
from cardarena.match.seat_replay import SeatReplay
from cardarena.match.spectator import public_events, public_scene
from cardarena.rl.examples import save_examples
from cardarena.terminal.replay import ReplayPages
from cardarena.workbench.review.report import review_of
from cardarena.workbench.review.to_review import read_tables


def played(name, seed=1):
    game = cardarena.load(name, **{"hands": 6} if name == "holdem" else {})
    state, rng, actions = game.new(seed), Random(seed), []
    while not state.over:
        actions.append(rng.choice(state.legal()))
        state.apply(actions[-1])
    names = list("abcdef"[: game.seats])
    return Replay(game, state.secret, [actions], names, state.places(), state.scores(), [])


def downloaded(whole, position):
    return Replay.from_json(json.loads(SeatReplay.cut_from(whole, position).to_text()))


@pytest.mark.parametrize("name", game_names())
def test_a_seats_replay_has_no_secret_and_exports_and_steps_as_the_whole_does(name, tmp_path):
    whole = played(name)
    position = whole.game.seats - 1
    own, player = downloaded(whole, position), whole.players[position]

    assert whole.secret.hex() not in own.to_text()
    assert list(training_rows(own, 0, None)) == list(training_rows(whole, 0, player)) != []
    for label, replay in (("whole", whole), ("own", own)):
        save_examples([replay], player, tmp_path / f"{label}.npz")
    with np.load(tmp_path / "whole.npz") as theirs, np.load(tmp_path / "own.npz") as ours:
        assert all(np.array_equal(theirs[key], ours[key]) for key in theirs)

    pages, wholes = ReplayPages(own, None), ReplayPages(whole, position)
    assert [*chain(*pages.log().values())] == [*chain(*wholes.log().values())]
    assert f"{player} [{position}] chose" in pages.page(1)[1]
    assert pages.page(pages.last_step)[-8:] == wholes.page(wholes.last_step)[-8:]


def test_a_seats_replay_is_reviewed_and_keeps_only_its_own_notes(tmp_path):
    whole = played("holdem")
    whole.notes.extend(Note(each.position, each.step, "hm") for each in whole.decisions())
    own = downloaded(whole, 1)
    assert own.notes == [Note(1, step, "hm") for step in range(len(own.boards[0]))]
    own.save(tmp_path / "own.json")

    tables = read_tables("holdem", "b", [tmp_path / "own.json"] * 2, None)
    report = review_of(whole.game, "b", tables, [], 1, 1, tmp_path / "listed", 1)

    assert (report.tables, report.decisions) == (1, len(own.boards[0]))
    with pytest.raises(BadInput, match="only what seat 1 saw"):
        ReplayPages(own, 0)
    with pytest.raises(BadInput, match="needs whole deals"):
        record_of(own)


@pytest.mark.parametrize(
    "damage",
    [None, {"position": 7}, {"turns": []}, {"turns": [[0, "/w=="]]}, {"ending": 3}, {"turns": 1}],
)
def test_a_damaged_seat_is_refused(damage):
    data = downloaded(played("kadi"), 0).to_json()
    with pytest.raises(BadInput, match="damaged"):
        Replay.from_json(data | {"seat": damage and data["seat"] | damage})


@pytest.mark.parametrize("name", game_names())
def test_a_spectator_is_shown_nothing_that_any_seat_cannot_know(name):
    whole, faces = played(name), 0
    game = whole.game
    for step, state in enumerate(whole.positions()):
        if step % 7 or step > 300:
            continue
        scene = public_scene(state)
        zones = (public_scene(state, closing=True) or scene).zones
        faces += sum(card not in ("?", "") for zone in zones for card in zone.cards)
        assert not scene.moves and not scene.prompt
        for seat in range(game.seats) if game.has("disguise") else ():
            twin = game.disguise(state, seat, Chance(bytes(16), "spectator", step))
            assert public_scene(twin) == scene, (step, seat)
    assert faces
    for event, line in zip(public_events(state, 0), state.log, strict=True):
        private = any(not line.seen_by >> seat & 1 for seat in range(game.seats))
        assert set(event.cards) <= {"?"} or not private
