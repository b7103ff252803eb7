"""`llm:MODEL` and `cardarena.llm.Model`, against a stand-in server."""

import asyncio
import json
import threading
from itertools import count
from random import Random

import pytest

import cardarena
from cardarena import Abandon, BadInput, Turn
from cardarena.llm import Model
from cardarena.match.replay import Replay
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import find_bot
from tests.llm.stand_in import KEY, TOKENS_IN, TOKENS_OUT, first_legal, legal_in, stand_in
from tests.own_games import AUCTION, KUHN


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with stand_in() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def kuhn(own_game, tmp_path):
    """Its tables take a turn or two."""
    own_game(KUHN)
    return tmp_path / "kuhn.py"


def chosen(server, *replies, turn=None, prompt=None, **settings):
    """The action and the turn, when the model says these things one after another."""
    said = iter(replies)
    server.reply = lambda prompt: next(said)
    turn = turn or Turn.at(cardarena.load("kadi").new(1), Random(0))
    return asyncio.run(Model("tiny", **settings).choose(turn, prompt)), turn


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ('I wait.\n```json\n{"action": "draw"}\n```', "I wait."),
        ('Not {"action": "AC"} but {"Action": " DRAW "}.', 'Not {"action": "AC"} but'),
        ('{"reason": "safe", "else": {"action": "AC"}, "action": "draw"}', "safe"),
        ('{"' * 50_000 + ' {"action": "draw"}', None),
        (f'With {KEY}: {{"action": "draw"}}', "With [key]:"),
    ],
    ids=["fenced", "the last", "nested", "endless", "the key"],
)
def test_the_last_object_is_the_answer_and_the_rest_is_the_note(server, reply, note):
    action, turn = chosen(server, reply)
    assert (action, turn.model_use.illegal_replies) == ("draw", 0)
    assert note in (None, turn.note)


def test_a_bad_answer_gets_one_more_try_with_the_reason(server):
    action, turn = chosen(server, '{"action": "fly"}', '{"action": "draw"}')
    assert (action, turn.model_use.replies, turn.model_use.illegal_replies) == ("draw", 2, 1)
    assert '"fly" is not a legal action' in server.prompts[1]
    assert legal_in(server.prompts[0]) == legal_in(server.prompts[1]) == turn.legal

    action, turn = chosen(server, "Hmm.", "")
    assert action not in turn.legal and turn.model_use.illegal_replies == 2
    assert len(server.prompts) == 4 and "no JSON object" in server.prompts[3]


def test_any_amount_in_range_is_legal(server, own_game):
    turn = Turn.at(own_game(AUCTION, "auction")().new(1), Random(0))
    replies = '{"action": "bid:100001"}', '{"action": "bid:17"}'
    assert chosen(server, *replies, turn=turn)[0] == "bid:17"


def test_an_authors_prompt_and_settings_are_sent(server):
    settings = {"temperature": 0, "schema": True, "top_k": 20, "extra_body": {"min_p": 0.1}}
    _, turn = chosen(server, '{"action": "draw"}', prompt="Mine.", **settings)
    (request,) = server.requests
    assert (request["model"], request["temperature"]) == ("tiny", 0)
    assert (request["top_k"], request["min_p"]) == (20, 0.1)
    assert server.prompts[0].startswith("Mine.\n")
    shape = request["response_format"]["json_schema"]["schema"]
    assert shape["properties"]["action"]["enum"] == turn.legal


def test_rate_limits_and_outages_are_retried_until_they_last(server):
    assert chosen(server, 429, 503, '{"action": "draw"}', retries=2)[0] == "draw"
    with pytest.raises(Abandon, match=r"answered 503: no, Bearer \[key\]"):
        chosen(server, 429, 503, retries=1)


def test_it_abandons_a_table_before_its_clock_runs_out(server):
    turn, released = Turn.at(cardarena.load("kadi").new(1), Random(0)), threading.Event()
    turn.time_left, server.reply = 0.1, lambda prompt: released.wait() and 500
    with pytest.raises(Abandon, match="clock"):
        asyncio.run(Model("tiny").choose(turn))
    released.set()


def test_a_wrong_key_or_address_is_named_and_not_shown(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-key\r\n")
    with pytest.raises(Abandon, match=r"refused OPENAI_API_KEY$"):
        chosen(server)
    monkeypatch.setenv("OPENAI_BASE_URL", f"127.0.0.1:{server.server_port}")
    with pytest.raises(BadInput, match="OPENAI_BASE_URL must be"):
        Model("tiny")


def test_a_match_asks_of_many_tables_at_once_and_reports_tokens_and_notes(server, laptop, kuhn):
    together, asked = threading.Barrier(4), count()

    def reply(prompt):
        if (number := next(asked)) < together.parties:
            together.wait(60)
        return "Dunno." if number == 0 else first_legal(prompt)

    server.reply = reply
    laptop.environment |= server.variables
    report = laptop.match(kuhn, "llm:org/tiny:1b", "house:random", "--replays", "kept", tables=8)
    model, house = report["bots"]
    replays = [Replay.load(path) for path in (laptop.folder / "kept").iterdir()]

    replies = len(server.requests)
    assert (report["tables"], model["faults"], together.broken) == (8, 0, False)
    assert (model["tokens"], house["tokens"]) == (replies * (TOKENS_IN + TOKENS_OUT), 0)
    assert model["illegal_share"] == 1 / replies
    notes = [note.text for replay in replays for note in replay.notes]
    assert notes == ["The first will do."] * (replies - 1)
    assert {request["model"] for request in server.requests} == {"org/tiny:1b"}
    assert any("# Recent play" in prompt for prompt in server.prompts)


def test_a_budget_is_shared_by_a_bots_processes_and_ends_the_match(server, kuhn):
    model = Model("tiny", budget=1500)

    async def act(turn):
        return await model.choose(turn)

    report = cardarena.run_match(kuhn, [act, "house:random"], tables=96, seed=1)

    # Requests that are under way, one for each of a leg's 8 tables, may pass it.
    assert 1500 <= report.bots[0].tokens < 1500 + 8 * (TOKENS_IN + TOKENS_OUT)
    assert 8 <= report.tables < 24 and report.abandoned_tables and not report.bots[0].faults
    assert "its budget of 1,500 tokens is spent" in repr(report)


def test_the_candidates_of_a_tuning_share_one_budget(server, laptop, kuhn):
    command = "tune", kuhn, "llm:tiny@budget=2000", "--param", "temperature=0.0:1", "--tables", 100
    done = laptop.run(*command, **server.variables)
    assert len({request["temperature"] for request in server.requests}) > 1
    assert 20 <= len(server.requests) < 20 + 16 and "2,000 tokens is spent" in done.stderr


def test_an_outage_abandons_tables_and_the_report_says_so(server, laptop, kuhn):
    server.reply = lambda prompt: 500
    bots = "llm:tiny@retries=1", "house:random"
    done = laptop.run("match", kuhn, *bots, "--tables", 200, "--json", **server.variables)
    report = json.loads(done.stdout)

    assert (done.returncode, report["tables"], report["bots"][0]["faults"]) == (1, 0, 0)
    assert len(server.requests) == 2 * report["abandoned_tables"] == 2 * 16
    assert "abandoned 16 tables: the model's server answered 500" in done.stderr
    assert KEY not in done.stdout + done.stderr and "Traceback" not in done.stderr


def test_a_missing_server_is_told_in_a_line(laptop):
    unset = {"OPENAI_BASE_URL": "", "OPENAI_API_KEY": ""}
    done = laptop.run("match", "kadi", "llm:tiny", "house:random", **unset)
    assert done.returncode == 2 and done.stderr.startswith("error: set OPENAI_API_KEY, or ")


def test_mistakes_in_naming_a_model_are_refused():
    for refused, reason in (
        (lambda: find_bot("llm:"), "the model's name"),
        (lambda: find_bot("llm:tiny@budgit=1"), "BUDGET"),
        (lambda: pack("llm:tiny"), "cardarena connect"),
    ):
        with pytest.raises(BadInput, match=reason):
            refused()
