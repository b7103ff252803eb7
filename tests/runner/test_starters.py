"""Each language's starter plays here and hosted. `make try-starters` tries every pairing."""

import io
from zipfile import ZipFile

import pytest

from cardarena import game_names, load
from cardarena.games import game_type
from cardarena.sdk.bot.packing import pack
from cardarena.starters import starter_files
from harness.programs import program
from tests.sdk.playing import write

TOOLS = {"javascript": "node", "java": "javac", "cpp": "c++", "rust": "cargo"}

AWKWARD = """
from cardarena import Amount, Rules

class Awkward(Rules):
    actions = ("passé", 'say"🂡\\\\', "bid:AMOUNT")

    def deal(self):
        self.bids = []

    def legal(self):
        return ['say"🂡\\\\', Amount("bid", 1, 9)] if len(self.bids) < 4 else []

    def apply(self, action):
        self.bids.append({"seat": self.seat, "words": [action], "share": len(self.bids) / 2})
        self.seat = 1 - self.seat

    def view(self, seat):
        last = self.bids[-1] if self.bids else None
        odd = {"9H": [1, "a", None, {}], "two words": 2, "grid": [[True], []]}
        return {"type": "é\\n🂡", "class": -3, "bids": self.bids, "last": last, "odd": odd, **odd}

    def scores(self):
        return [0, 7]
"""
# For each: where `act` begins, and a line that prints some of the typed view there.
SHOWING = {
    "javascript": ("function act(turn) {", "console.error(turn.view.type + turn.view.class);"),
    "java": (
        "act(Arena.Turn turn) {",
        "var shown = turn.view().type() + turn.view().class_() + '\\n';"
        "if (turn.view().grid().get(0).get(0)) System.err.writeBytes("
        "shown.getBytes(java.nio.charset.StandardCharsets.UTF_8));",
    ),
    "cpp": (
        "act(const Turn& turn) {",
        "if (turn.view.grid[0][0]) std::cerr << turn.view.type << turn.view.class_ << '\\n';",
    ),
    "rust": (
        "(turn: &Turn) -> String {",
        'if turn.view.grid[0][0] { eprintln!("{}{}", turn.view.type_, turn.view.class); }',
    ),
}
# For each: how it plays, and the same with a hook that prints some of each ending.
HEARING = {
    "javascript": (
        "play(act);",
        "play(act, (_, e) => "
        "console.error([e.round, e.view.class, e.scores[1], +e.last].join(' ')))",
    ),
    "java": (
        "play(Bot::act);",
        'play(Bot::act, (t, e) -> System.err.printf("%d %d %d %d%n", '
        "e.round(), e.view().class_(), e.scores().get(1), e.last() ? 1 : 0));",
    ),
    "cpp": (
        "play(act);",
        "play(act, [](const Turn&, const Ending& e) { std::cerr << e.round << ' ' << "
        "e.view.class_ << ' ' << e.scores[1] << ' ' << e.last << '\\n'; });",
    ),
    "rust": (
        "play(act);",
        'play_and_hear(act, |_, e| eprintln!("{} {} {} {}", '
        "e.round, e.view.class, e.scores[1], e.last as u8));",
    ),
}


@pytest.mark.parametrize("language", TOOLS)
def test_a_starter_beats_random_here_and_plays_hosted(laptop, runner, language):
    program(TOOLS[language])
    laptop.ok("new", "kadi", "my bot", "--language", language)
    assert laptop.beats_random("kadi", "my bot", rivals=1, tables=30)

    with ZipFile(io.BytesIO(pack(str(laptop.folder / "my bot")))) as packed:
        played = runner.play({name: packed.read(name) for name in packed.namelist()})
    assert (played.reasons, played.log) == ([], "")


@pytest.mark.parametrize("language", TOOLS)
def test_a_starter_has_a_typed_view_of_any_game_and_hears_endings(laptop, own_game, language):
    program(TOOLS[language])
    start, showing = SHOWING[language]
    files = starter_files(own_game(AWKWARD, "awkward"), language, "awkward.py")
    files["bot.toml"] += "endings = true\n"
    for name, text in files.items():
        files[name] = text.replace(start, start + showing).replace(*HEARING[language])
    write(laptop.folder / "mine", files)

    report = laptop.match("awkward.py", "mine", "house:random", tables=1)

    assert (report["bots"][0]["faults"], report["stderr"]) == (
        0,
        "Building mine\n" * (language != "javascript") + "é\n🂡-3\n" * 2 + "1 -3 7 1\n",
    )


@pytest.mark.parametrize("game", game_names())
def test_the_habits_that_every_language_starts_with_beat_random(laptop, game):
    program("node")
    write(laptop.folder / "mine", starter_files(game_type(game), "javascript", game))
    tables = {"shenzhen": 80, "holdem": 12}.get(game, 24)
    assert laptop.beats_random(game, "mine", max(1, load(game).seats - 1), tables)
