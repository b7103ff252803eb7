"""`bot.py@depth=3`."""

import io
from zipfile import ZipFile

import pytest

from cardarena import BadInput
from cardarena.sdk.bot.contents import version_of
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import find_bot, with_params
from cardarena.sdk.process.players import house_bot_of
from tests.sdk.playing import ACT, LINES, play, write

CONSTANTS = """
import os
DEPTH = 2
NODES = 2**DEPTH
greed: float = 1
BOLD, NAME = False, "7"
if os.name:
    WEIGHTS = (1, 2)
PAUSE = float(os.environ.get("NO_SUCH_VARIABLE", 2))
def show(depth=DEPTH):
    print([depth, NODES, greed, BOLD, NAME, WEIGHTS, PAUSE])
show()
"""


@pytest.fixture
def bot(tmp_path):
    return write(tmp_path, {"bot.py": CONSTANTS + ACT}) / "bot.py"


def test_a_parameter_replaces_a_constant_before_anything_is_worked_out_from_it(bot):
    given = "depth=3,GREED=0.5, Bold=on,name=12@a,b,weights=[3,4],pause=1"
    assert play(f"{bot}@{given}") == ("", "[3, 8, 0.5, True, '12@a,b', (3, 4), 1.0]\n")


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("dept=3", "'dept': choose from greed, DEPTH, NODES, BOLD, NAME, WEIGHTS, PAUSE"),
        ("depth=deep", "DEPTH is a number, not 'deep'"),
        ("depth=", "DEPTH is a number, not ''"),
        ("pause=long", "PAUSE is a number, not 'long'"),
        ("name=a\u200bb", r"name holds the invisible '\\u200b'"),
        ("bold=2", "BOLD is true or false"),
        ("weights=3", "WEIGHTS is a tuple"),
        ("depth", "a parameter is NAME=VALUE"),
        ("depth=1,DEPTH=2", "given twice"),
        ("max-depth=1", "cannot name a parameter"),
    ],
)
def test_a_bad_parameter_is_refused(bot, given, reason):
    with pytest.raises(BadInput, match=reason):
        play(f"{bot}@{given}")


def test_another_language_gets_variables_with_the_manifests_as_defaults(tmp_path):
    shown = "import os; print(*(os.environ['CARDARENA_PARAM_' + n] for n in ('A', 'B', 'C')))\n"
    manifest = 'command = "python lines.py"\n[params]\na = 1\nB = true'
    write(tmp_path, {"lines.py": shown + LINES, "bot.toml": manifest})
    assert play(f"{tmp_path}@a=2,c=x y") == ("", "2 true x y\n")


def test_a_path_that_exists_and_a_command_are_never_split(tmp_path):
    write(tmp_path, {"me@work/v@depth=1.py": "DEPTH = 0", "me@work/v": ""})
    path = tmp_path / "me@work/v@depth=1.py"
    assert (find_bot(str(path)).file, find_bot(str(path)).params) == (path, ())
    assert find_bot(f"{path}@depth=2").params == (("depth", "2"),)
    assert find_bot("cmd:node bot.js@depth=2").command == ("node", "bot.js@depth=2")


def test_parameters_are_part_of_a_version_however_they_are_typed(bot):
    def identity(given):
        with ZipFile(io.BytesIO(pack(f"{bot}{given}"))) as packed:
            files = frozenset((name, packed.read(name)) for name in packed.namelist())
        return version_of(find_bot(f"{bot}{given}")), files

    versions = [identity(given) for given in ("", "@depth=3", "@depth=4", "@depth=3,greed=1")]
    assert [len(set(each)) for each in zip(*versions, strict=True)] == [4, 4]
    assert identity("@GREED=1,depth=3") == versions[-1]


def test_the_house_search_has_parameters_and_the_other_house_bots_none():
    search = house_bot_of(with_params(find_bot("house:search@caution=2"), {"playouts": 7}), "kadi")
    assert (search.act.__self__.playouts, search.act.__self__.caution) == (7, 2)
    with pytest.raises(BadInput, match="'depth': there are none"):
        house_bot_of(find_bot("house:steady@depth=1"), "kadi")
