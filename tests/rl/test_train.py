"""`cardarena train`."""

import numpy as np
import pytest

from cardarena.kit.network import Network
from tests.own_games import AUCTION

SMALL = ("--width", 32, "--seed", 1)


@pytest.mark.long
def test_self_play_from_nothing_beats_random_and_would_be_hosted(laptop):
    laptop.ok("train", "oogaah", "my bot", "--millions", 0.2, "--option", "rounds=1", *SMALL)
    assert laptop.beats_random("oogaah", "my bot", rivals=3, tables=12)
    laptop.ok("check", "oogaah", "my bot")
    assert "already holds a bot" in laptop.refused("train", "oogaah", "my bot", status=2)


def test_a_seed_remakes_the_network_that_copies_a_teacher(laptop):
    game = laptop.write("auction.py", AUCTION)
    teacher = laptop.write("passes.py", "act = lambda turn: 'pass'")
    for folder in "ab":
        arguments = ("--imitate", teacher, "--imitate-millions", 0.004, "--millions", 0)
        laptop.ok("train", game, folder, *arguments, *SMALL)
    first, second = (Network.load(laptop.folder / folder / "network.npz") for folder in "ab")
    assert all(map(np.array_equal, first.weights, second.weights))
    report = laptop.match(game, "a", teacher, teacher, "--replays", "saved")
    assert [bot["faults"] for bot in report["bots"]] == [0, 0, 0]
    assert '"action":"bid' not in laptop.ok("export", "saved", "--game", game)


def test_a_saved_network_judges_nearly_as_it_did(tmp_path):
    rng = np.random.default_rng(1)
    weights = [rng.standard_normal(shape, np.float32) for shape in ((20, 8), (8, 4))]
    network = Network(weights, [np.ones(8, np.float32), np.zeros(4, np.float32)])
    network.save(tmp_path / "network.npz")
    seen, masks = rng.random((50, 20), np.float32), np.tile([1, 0, 1], (50, 1))
    loaded = Network.load(tmp_path / "network.npz")
    for before, after in zip(network.judge(seen, masks), loaded.judge(seen, masks), strict=True):
        assert after == pytest.approx(before, abs=0.3)
    assert set(loaded.best(seen, masks)) <= {0, 2}
