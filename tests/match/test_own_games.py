"""The referee at an organiser's game: amounts, secret moves, and rules that fail."""

from random import Random

import pytest

import cardarena
from cardarena import IllegalAction
from cardarena.house import house_bot, house_bots
from cardarena.house.bot import HouseBot
from cardarena.match.answering import TurnReader
from cardarena.match.batches import Question
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.replay import Replay
from cardarena_services.features.matches.replays import pack_actions, unpack_actions
from tests.own_games import AUCTION, KUHN, edited

APPLY = "        self.seat = 1 - self.seat\n"


class Guest(HousePlayer):
    def __init__(self, act):
        super().__init__(HouseBot(act, ""))
        self.house, self.ended = False, []

    def send(self, batch):
        self.ended += batch.ended
        super().send(batch)

    def finish(self, end):
        self.ended += end.ended
        self.undealt = end.undealt_tables


def play(game, *players, tables=24):
    (leg,) = plan_match(game, len(players), tables, bytes(16), rotate=False)
    return play_leg(MatchTerms("m", game, None, bytes(16)), leg, players)


def anything(turn):
    return turn.rng.choice(turn.legal)


def test_any_amount_in_the_range_is_played_stored_and_replayed(own_game):
    game = own_game(AUCTION, "auction")()

    def odd(turn):
        assert turn.legal == ["pass", "bid:1", "bid:50000", "bid:100000"]
        return f"bid:{turn.amounts['bid'][76_542]}"

    (table,) = play(game, Guest(odd), Guest(lambda turn: "pass"), tables=1).tables
    replay = Replay.from_json(Replay.of(game, table, ["odd", "idle"]).to_json())
    assert {game.actions[action] for action in replay.boards[0]} == {"pass", "bid:76543"}
    boards = [replay.boards[0], [0, 0xFFFD, 0xFFFE, 0xFFFF, 2**31 - 1], []]
    assert unpack_actions(pack_actions(boards)) == boards


@pytest.mark.parametrize(
    "answer",
    [
        "bid:0",
        "bid:100001",
        "bid:-1",
        "bid:1.0",
        "bid:AMOUNT",
        "bid",
        "pass:1",
        "bid:٣",
        "bid:" + "9" * 5000,
    ],
)
def test_any_other_amount_forfeits_and_the_reason_gives_the_range(own_game, answer):
    game = own_game(AUCTION, "auction")()
    (table,) = play(game, Guest(lambda turn: answer), Guest(anything), tables=1).tables
    assert "bid with any amount from 1 to 100000" in table.forfeits[0].fault.reason


def test_a_refusal_names_the_range(own_game):
    game = own_game(AUCTION, "auction")()
    with pytest.raises(IllegalAction, match="from 1 to 100000 now, not 0"):
        game.new(1).apply(game.action_ids["bid:0"])


def test_a_secret_move_is_named_only_to_its_maker_and_the_open_view(own_game):
    game = own_game(AUCTION, "auction")()
    state = game.new(1)
    for name in ("bid:7", "bid:3"):
        state.apply(game.action_ids[name])

    def log(seat):
        return [game.narrate(event, ["Ann", "{0}"]) for event in state.events(seat)]

    assert log(1) == ["Ann moves.", "{0} plays bid:3.", "Ann buys it for 7."]
    assert log(None)[0] == log(0)[0] == "Ann plays bid:7."


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (APPLY, APPLY + "        1 / (action != 'fold')\n", "ZeroDivisionError"),
        (APPLY, APPLY + "        action == 'fold' and exit()\n", "SystemExit"),
        (
            "        self.history = []\n",
            "        self.history = []\n        assert 'KS' in self.hands\n",
            "Assert",
        ),
        (
            '"card": self.hands[seat]',
            '"card": {"JS": "JS", "QS": "QS"}[self.hands[seat]]',
            "KeyError",
        ),
        ("2 if", "None if", "TypeError"),
        ("    seats = 2\n", "    seats = max_actions = 2\n", "past its cap of 2 actions"),
    ],
    ids=["apply", "exit", "deal", "view", "scores", "no end"],
)
def test_a_games_failure_voids_that_table_alone_and_blames_no_bot(own_game, old, new, reason):
    bots = Guest(anything), Guest(anything)
    outcome = play(own_game(edited(KUHN, old, new))(), *bots)
    void = {each.plan.table for each in outcome.voids}
    assert void and outcome.tables
    assert sorted([*void, *(each.plan.table for each in outcome.tables)]) == list(range(24))
    assert not any(table.forfeits for table in outcome.tables)
    assert all(reason in each.reason for each in outcome.voids)
    assert "Traceback" in outcome.voids[0].traceback
    for bot in bots:
        assert (len(bot.ended), bot.undealt) == (24, 0)
        assert {end.table for end in bot.ended if end.void} == void


def test_a_rule_that_hangs_is_stopped_and_the_last_mover_is_noted(own_game, monkeypatch):
    monkeypatch.setenv("CARDARENA_RULE_SECONDS", "0.5")
    game = own_game(edited(KUHN, APPLY, APPLY + "        while action == 'bet': pass\n"))()
    checks = Guest(lambda turn: "check")
    once = Guest(lambda turn: "bet" if turn.table == "m/5" else "check")
    outcome = play(game, checks, once)
    (void,) = outcome.voids
    assert (void.plan.table, void.last_entrant, len(outcome.tables)) == (5, 1, 23)
    assert "while action" in void.traceback
    # Hundreds of hangs would take minutes, so the second ends the match.
    assert len(play(game, checks, Guest(lambda turn: "bet"), tables=400).voids) == 400


def test_a_house_bot_that_fails_voids_its_table(own_game):
    game = own_game(
        edited(KUHN, "        other = ", "        assert view.card != 'JS'\n        other = ")
    )()
    outcome = play(game, HousePlayer(house_bot("kuhn", "search")), Guest(anything), tables=6)
    assert outcome.tables and not any(table.forfeits for table in outcome.tables)
    assert "a house bot failed: AssertionError (kuhn.py, line" in outcome.voids[0].reason


def test_search_comes_with_imagine_and_its_lack_is_named(own_game):
    game = own_game(KUHN)()
    assert list(house_bots("kuhn")) == ["random", "search"]
    for seed in range(8):
        state = game.new(seed)
        state.apply(game.action_ids["bet"])
        turn = cardarena.Turn.at(state, Random(0))
        best = {"JS": "fold", "KS": "call"}.get(turn.view.card)
        assert best in (None, house_bot("kuhn", "search").act(turn))
    auction = own_game(AUCTION, "auction")()
    for lacking in (lambda: house_bot("auction", "search"), lambda: auction.sample({}, 1)):
        with pytest.raises(cardarena.BadInput, match="`imagine`"):
            lacking()


@pytest.mark.parametrize("name", ["auction", "kadi"])
def test_a_bot_without_the_games_code_reads_its_views(own_game, name):
    own_game(AUCTION, "auction")
    game = cardarena.load(name)
    state = game.new(1)
    start = MatchTerms("m", game, None, bytes(16)).start_for(0, 1)
    start.game.name = "not-installed"
    turn = TurnReader(start).read(Question(0, 1, 0, game.packed_view(state, 0), ["pass"]))
    assert list(turn.view.hand) == list(state.view(0).hand) != []
    assert (turn.game.seats, turn.game.options) == (game.seats, game.options)
    with pytest.raises(cardarena.BadInput, match="not installed here"):
        turn.game.sample(turn.view, 1)
