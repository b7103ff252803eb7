"""What was written against a release, and the files that it wrote, work on today's code."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from cardarena import load
from harness.programs import run
from harness.support import ROOT
from tests.releases.recorded import (
    RELEASES,
    decisions,
    json_keys,
    losses,
    read,
    read_json,
    seal_of,
)
from tests.releases.surface import surface

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def each_file(folder):
    files = [file for release in RELEASES for file in sorted((release / folder).iterdir())]
    return pytest.mark.parametrize("file", files, ids=lambda f: f"{f.parents[1].name}-{f.stem}")


def test_each_release_in_the_changelog_is_recorded():
    listed = re.findall(r"^## (\d[\d.]*)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert sorted(listed) == [release.name for release in RELEASES]


@each_release
def test_a_set_is_as_it_was_recorded(release):
    assert seal_of(release) == (release / "SEAL").read_text(), "mend the code, never the set"


def test_no_command_flag_setting_route_or_field_of_the_latest_release_has_gone():
    assert set(read(RELEASES[-1] / "surface.txt.gz").decode().splitlines()) - surface() == set()


@each_release
def test_the_protos_break_no_client(release):
    buf = Path(sys.executable).with_name("buf")
    run(buf, "breaking", "--against", release / "protos.binpb.gz", cwd=ROOT)


@each_release
def test_commands_print_every_key_that_they_did(release, laptop):
    shutil.copy(release / "deal.txt", laptop.folder)
    for command, keys in read_json(release / "laptop.json")["json"].items():
        assert set(keys) <= set(json_keys(laptop, *command.split())), command


@each_file("bots")
def test_a_starter_or_example_plays_without_a_fault(file, laptop):
    game = file.name.partition(".")[0]
    rivals = ["house:steady"] * (load(game).seats - 1)
    report = laptop.match(game, laptop.write("bot.py", file.read_text()), *rivals, tables=1)
    assert report["bots"][0]["faults"] == 0, report["stderr"]


@each_file("replays")
def test_a_replay_opens(file, laptop):
    shown = laptop.ok("replay", file)
    assert all(player in shown for player in read_json(file)["players"])


@each_release
def test_replays_hold_the_same_decisions(release, laptop):
    files = sorted((release / "replays").iterdir())
    assert decisions(laptop, *files) == read_json(release / "laptop.json")["replays"]


def test_a_loss_is_anything_gone_or_changed_but_nothing_added():
    old = {"rows": [{"bot": "a", "places": [1, 2]}], "at": 1}
    grown = {"rows": [{"bot": "b"}, {"bot": "a", "places": [1, 2], "unit": "elo"}], "at": 2}
    assert losses(old, grown, ignored=["at"]) == []
    assert losses(old, grown) == [".at was 1, and is 2"]
    assert losses(old, old | {"rows": [{"bot": "a"}]}) == [".rows[0].places has gone"]
    assert losses(old, old | {"rows": [{"bot": "a", "places": [2, 1]}]})
    assert losses(old, old | {"rows": []})
