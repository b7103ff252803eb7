"""Hands in from PHH, and out to it."""

import gzip
import io
import json
import tomllib
from random import Random

import pokerkit
import pytest

import cardarena
from cardarena.games.holdem import replay_phh
from cardarena.match.notations import notation_named, record_of, replay_from
from cardarena.match.replay import Replay

HAND = """\
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [50, 200, 200]
actions = [
  "d dh p1 AsAd", "d dh p2 ????", "d dh p3 KsKd",
  "p3 cbr 6", "p1 cbr 50 # all in", "p2 cc", "p3 cc", "",
  "d db 2c7d9h", "p2 cc", "p3 cbr 20", "p2 cc",
  "d db Jc", "p2 cc", "p3 cc", "d db 3s", "p2 cc", "p3 cc",
  "p1 sm -", "p3 sm KsKd", "p2 sm",
]
players = ["Ann", "Bo", "Cy"]
"""


def test_the_published_hands_end_with_their_stacks(cases):
    with gzip.open(cases / "poker/pluribus.jsonl.gz", "rt") as lines:
        hands = [json.loads(line) for line in lines]
    assert len(hands) == 9000
    for hand in hands:
        ending = tomllib.loads(hand["phh"].rpartition("\n")[2])["finishing_stacks"]
        for score, stack in zip(replay_phh(hand["phh"]).scores(), ending, strict=True):
            assert abs(10_000 + score - stack) == stack % 1, hand["id"]


def test_a_final_table_with_a_big_blind_ante_ends_with_its_stacks(cases):
    texts = [path.read_text() for path in (cases / "poker/wsop").glob("*.phh")]
    assert len(texts) >= 6
    for text in texts:
        fields = tomllib.loads(text)
        ends = map(sum, zip(fields["starting_stacks"], replay_phh(text).scores(), strict=True))
        assert list(ends) == fields["finishing_stacks"]


def shaped(actions, stacks="[200, 200, 200]", blinds="[1, 2, 0]", antes="[0, 0, 0]", holes=None):
    holes = enumerate(holes or ("AsAh", "KsKh", "QsQh"), 1)
    lines = [f"d dh p{at} {hole}" for at, hole in holes] + actions.split(", ")
    fields = f"antes = {antes}\nblinds_or_straddles = {blinds}\nstarting_stacks = {stacks}"
    return f"variant = 'NT'\nmin_bet = 2\n{fields}\nactions = {lines}\n"


BOARD = "d db 2c7d9h, d db 3c, d db 4d"
CHECKED = "p3 f, p1 cc, p2 cc, " + BOARD.replace(",", ", p1 cc, p2 cc,") + ", p1 cc, p2 cc"


@pytest.mark.filterwarnings("ignore::UserWarning:pokerkit")
@pytest.mark.parametrize(
    "text",
    [
        shaped("p3 cbr 500, p1 cc, p2 f, d db 2c7d9h, p1 cbr 900, p3 f", "[inf, inf, inf]"),
        shaped("p3 cbr 4.75, p1 cc, p2 f, d db 2c7d9h, p1 cbr 2.5, p3 f", "[200.5, 20, 31.01]"),
        shaped("p3 f, p1 cc, p2 cc, d db 2c7d9h, p1 f"),
        shaped("p3 cc, p1 f, p2 cc, d db 2c7d9h, p2 cbr 2, p3 f", blinds="[1, 2, -2]"),
        shaped("p1 cc, p2 f, p3 cbr 12, p1 f", blinds="[1, 2, 4]"),
        shaped("p3 cbr 4, p1 f, p2 f", blinds="[0, 2, 0]"),
        shaped(
            f"p3 cbr 9, p1 cc, p2 cc, p3 sm -, p1 sm -, p2 sm -, {BOARD}",
            "[3, 14, 9]",
            antes="[0, 5, 0]",
        ),
        shaped(f"{CHECKED}, p1 sm ????, p2 sm KsKh"),
        shaped(f"{CHECKED}, p1 sm 9s??, p2 sm 5hJh", holes=["????"] * 3),
    ],
    ids=[
        *("unknown stacks", "cents", "a free fold", "a post", "a straddle", "no small blind"),
        *("an ante that a short stack wins whole", "known cards not shown", "one card shown"),
    ],
)
def test_the_shapes_of_real_logs_are_paid_as_in_pokerkit(text):
    *_, theirs = pokerkit.HandHistory.loads(text)
    ours = replay_phh(text)
    assert not theirs.status and any(ours.scores())
    assert list(map(ours.game.points, ours.scores())) == list(map(float, theirs.payoffs))


def test_other_finishing_stacks_are_pointed_out():
    with pytest.warns(UserWarning, match="p1 ends with 150 here, and with 147.5 in the file"):
        state = replay_phh(HAND + "finishing_stacks = [147.5, 130, 170]")
    told = state.game.narrate(state.events(None)[-1], ["Ann", "Bo", "Cy"])
    assert told == "Ann ends with 150 here, and with 147.5 in the file."


def test_a_hand_that_stops_early_is_a_position_but_no_replay():
    (read,) = notation_named("phh").read(shaped("p1 cc", blinds="[1, 2, 4]"))
    game, secret, actions, _ = record = read()
    state = game.new(secret)
    state.apply(*actions)
    view = state.view(state.seat)
    assert (view.seat, view.hand, view.to_call, view.pot) == (1, ["KS", "KH"], 2, 10)
    assert cardarena.load("holdem", 3).sample(view, 1).view(1).to_call == 2
    with pytest.raises(cardarena.BadInput, match="stop before the end: it is p2's turn"):
        replay_from(record)


def test_side_pots_mucks_and_unknown_cards():
    assert replay_phh(HAND).scores() == [100, -70, -30]
    assert replay_phh(HAND.replace('"p2 sm"', '"p2 sm 9s9d"')).scores() == [-50, 120, -70]
    assert replay_phh("\ufeff" + HAND.replace("\n", "\r\n")).scores() == [100, -70, -30]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"NT"', '"PO"', "'PO' is not played here"),
        ("[1, 2, 0]", "[1, 2]", "blinds_or_straddles needs a number for each of the 3"),
        ("[50,", "[nan,", "starting_stacks must be an amount"),
        ("[50,", "[0,", "starting_stacks must be above 0"),
        ("[0, 0, 0]", "[0, -1, 0]", "antes must be an amount"),
        ("min_bet = 2", "", "needs the field 'min_bet'"),
        ("p3 cbr 6", "p3 cbr 3", "action 4, 'p3 cbr 3': raise takes an amount from 4 to 200"),
        ("p3 cbr 6", "p1 cbr 6", "action 4, 'p1 cbr 6': it is p3's turn"),
        ("p3 cbr 6", "p3 sd", "action 4, 'p3 sd': hold'em has only"),
        ("d db Jc", "d db As", "action 13, 'd db As': As is dealt twice"),
        ('"d db Jc", ', "", "action 13, 'p2 cc': this round of betting is over"),
        ("p3 sm KsKd", "p3 sm QsQd", "p3 was dealt KsKd"),
        ('"d db 3s", "p2 cc", "p3 cc",\n  "p1 sm -", "p3 sm KsKd", "p2 sm",', "", "stop before"),
        ("]\nplayers", "\nplayers", "not valid TOML"),
    ],
)
def test_a_hand_that_we_cannot_play_is_refused_with_the_reason(old, new, cause):
    with pytest.raises(cardarena.BadInput, match=cause):
        replay_phh(HAND.replace(old, new))


def played(seats, **options):
    game, rng, actions = cardarena.load("holdem", seats, hands=12, **options), Random(1), []
    state = game.new(bytes(16))
    while not state.over:
        legal = state.legal()
        actions.append(rng.choice(legal if rng.random() < 0.3 else legal[1:2] or legal))
        state.apply(actions[-1])
    names = [f'bot "{seat}" 🂡' for seat in range(seats)]
    return Replay(game, bytes(16), [actions], names, state.places(), state.scores(), [])


@pytest.mark.filterwarnings("ignore:A card being dealt", "ignore:The field")
@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (2, {}),
        (6, {"ante": 1, "betting": "pot_limit"}),
        (3, {"betting": "limit"}),
        (5, {"carry_stacks": True}),
        (2, {"ante": 3, "big_blind_ante": True}),
        (4, {"ante": 2, "big_blind_ante": True, "carry_stacks": True, "level_hands": 3}),
    ],
)
def test_pokerkit_and_we_read_back_what_we_export(seats, options):
    replay, phh = played(seats, **options), notation_named("phh")
    text = "".join(phh.write([record_of(replay)]))
    totals = dict.fromkeys(replay.players, 0)
    histories = pokerkit.HandHistory.load_all(io.BytesIO(text.encode()))
    for history, read in zip(histories, phh.read(text), strict=True):
        *_, end = history
        assert not end.status and end.stacks == history.finishing_stacks
        assert read().game.ending.scores() == end.payoffs
        for player, won in zip(history.players, end.payoffs, strict=True):
            totals[player] += won
    assert list(totals.values()) == replay.scores


def test_the_commands_read_and_write_it(laptop):
    laptop.write("hand.PHH", HAND)
    told = laptop.ok("replay", "hand.PHH")
    assert "Bo [1] is dealt 2 cards." in told and "Cy [2] wins 40 from the side pot." in told
    replay = played(2)
    replay.save(laptop.folder / "table.json")
    laptop.write("all.phhs", laptop.ok("export", "table.json", "--format", "phh"))
    assert "1. bot" in laptop.ok("replay", "all.phhs", "--hand", 12)
    assert "holds 12" in laptop.refused("replay", "all.phhs", "--hand", 13, status=2)
