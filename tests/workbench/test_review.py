"""`cardarena review`."""

import gzip
import json
import shlex
from random import Random

import pytest

import cardarena
from cardarena import BadInput, Turn
from cardarena.house import house_bot
from cardarena.workbench.review.habits import Cost, Trait, habits_among, traits_of
from cardarena.workbench.review.judging import choices_in
from cardarena.workbench.review.report import review_of
from cardarena.workbench.review.to_review import play_tables, read_tables, sample_of
from cardarena.workbench.setup import Clocks
from tests.own_games import AUCTION, KUHN

# It folds the best card to a bet, which always costs it.
TIMID = """
    def act(turn):
        return "fold" if "fold" in turn.legal else turn.legal[0]
"""


def test_a_bad_habit_comes_first_with_its_costliest_moves_and_commands_that_open_them(laptop):
    laptop.write("my kuhn.py", KUHN)
    bot = laptop.write("bot.py", TIMID)
    command = "review", "my kuhn.py", bot, "--tables", 120, "--seed", 1, "--top", 2, "--jobs", 2
    found = json.loads(laptop.ok(*command, "--json"))

    assert not found["caution"]
    assert found["habits"][0]["habit"] == "chooses fold when it should choose call"
    first, second = found["mistakes"]
    assert (first["played"], first["better"]) == ("fold", "call")
    assert first["loss"] >= second["loss"] > second["margin"]
    opened = laptop.ok(*shlex.split(first["command"])[1:])
    assert f"action {first['step']} of" in opened and f"as bot.py [{first['seat']}]" in opened
    assert first["position"].splitlines()[-1] in opened


def test_it_reads_a_history_and_judges_only_by_what_the_seat_could_see(tmp_path, own_game):
    game = own_game(KUHN)()
    bots = {"ada/a": "house:search", "b": "house:random"}
    cardarena.run_match(game, bots, tables=60, seed=1, jobs=1, replays=tmp_path / "kept")
    lines = b"".join(file.read_bytes() for file in sorted((tmp_path / "kept").iterdir()))
    (tmp_path / "history.gz").write_bytes(gzip.compress(lines))

    played = read_tables(game.name, "ADA/a", [tmp_path / "history.gz"], None)
    assert len(played) == len(read_tables(game.name, "b", [tmp_path / "kept"], None)) == 60
    assert len(read_tables(game.name, "b", [tmp_path / "kept", tmp_path], None)) == 60
    # With the rival's card in sight, many of the search's own choices would be mistakes.
    found = review_of(game, "ada/a", played, [], 1, 5, tmp_path / "out", 1)
    assert found.decisions >= 60 and not found.habits and found.loss < found.margin + 0.01

    with pytest.raises(BadInput, match=r"give one of (ada/a, b|b, ada/a)"):
        read_tables(game.name, "c", [tmp_path / "kept"], None)
    with pytest.raises(BadInput, match="no table of kadi"):
        read_tables("kadi", "b", [tmp_path / "kept"], None)


def test_a_bot_that_never_chose_is_not_called_faultless(laptop):
    game, bot = laptop.write("kuhn.py", KUHN), laptop.write("bot.py", "act = lambda turn: 1 / 0")
    said = laptop.ok("review", game, bot, "--tables", 2, "--jobs", 1)
    assert "nothing to judge" in said and "0.00" not in said and "No habit" not in said


def test_a_review_of_holdem_reads_the_betting_and_so_sees_what_loose_calls_cost(tmp_path):
    game = cardarena.load("holdem", hands=6)
    played, _ = play_tables(game, "house:caller", None, tables=30, seed=1, jobs=1, clocks=Clocks())
    found = review_of(game, "house:caller", played, [], 1, 0, tmp_path, 1)
    assert found.habits[0].habit == "calls when it should fold"
    assert found.loss > found.margin and not found.caution


def test_a_rare_kind_of_move_is_judged_every_time_and_a_sample_stands_for_the_rest():
    game = cardarena.load("gostop")
    played, _ = play_tables(game, "house:steady", None, tables=6, seed=1, jobs=1, clocks=Clocks())
    sample = sample_of(played, 200, seed=1)
    made = [(at, each) for at, table in enumerate(played) for each in choices_in(*table)]
    calls = [(at, d) for at, d in made if game.actions[d.action] in ("go", "stop")]
    assert calls and all(sample[at][d.position, d.step] == 1 for at, d in calls)
    assert sum(map(len, sample)) == 200 < len(made)
    assert sum(sum(each.values()) for each in sample) == pytest.approx(len(made))


def test_a_game_without_a_search_is_refused(laptop):
    game = laptop.write("auction.py", AUCTION)
    assert "no house:search" in laptop.refused("review", game, "house:random", status=2)


def test_losses_that_cancel_make_no_habit():
    rng, lazy, rash = Random(1), [Trait("lazy")], [Trait("rash")]
    noise = [Cost(lazy, at % 10, rng.gauss(0, 0.1)) for at in range(400)]
    real = [Cost(rash, at % 10, rng.gauss(0.1, 0.1)) for at in range(50)]
    (habit,) = habits_among(noise + real, tables=10)
    assert (habit.habit, habit.times, habit.loss) == ("rash", 50, pytest.approx(5, abs=1.5))


def test_many_losses_at_one_table_are_one_piece_of_evidence():
    assert habits_among([Cost([Trait("rash")], at % 10, 1) for at in range(50)], tables=10)
    assert not habits_among([Cost([Trait("rash")], 0, 1) for _ in range(50)], tables=10)


@pytest.mark.parametrize("name", cardarena.game_names())
def test_any_two_moves_can_be_put_into_words(name):
    state, rng, said = cardarena.load(name).new(1), Random(1), set()
    for _ in range(60):
        if state.over:
            break
        turn = Turn.at(state, rng)
        if len(turn.legal) > 1:
            said |= {trait.words for trait in traits_of(state, *rng.sample(turn.legal, 2))}
        state.apply(state.game.action_ids[house_bot(name, "steady").act(turn)])
    assert len(said) > 1 and all(words[0].islower() and len(words) < 70 for words in said)
