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
from tests.llm.stand_in import (
    KEY,
    TOKENS_IN,
    TOKENS_OUT,
    completion,
    first_legal,
    legal_in,
    stand_in,
)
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
        ('Safe. {"action": "draw"} {"confidence": 0.9}', "Safe."),
        ("a" * 900 + ' so I draw. {"action": "draw"}', "…" + "a" * 488 + " so I draw."),
        (f'With {KEY}: {{"action": "draw"}}', "With [key]:"),
    ],
    ids=["fenced", "the last", "nested", "endless", "more JSON", "long", "the key"],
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


DRAW, REJECTED = '{"action": "draw"}', 'Maybe {"action": "draw"}, but no. Better would be'


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (completion(f"<think>{REJECTED}", "length"), "cut_off", "token limit"),
        (completion(REJECTED, "model_length"), "cut_off", "token limit"),
        (completion(None, "length", reasoning_content=REJECTED), "cut_off", "token limit"),
        (completion(None, refusal="I do not gamble."), "refused", "refusal"),
        (completion([{"type": "refusal", "refusal": "No."}]), "refused", "refusal"),
        ({"choices": [{"finish_reason": "content_filter: SAFETY"}]}, "refused", "refusal"),
        (completion("", reasoning=DRAW), "illegal", "no JSON"),
        (completion(f"<think>{DRAW}</think>Hmm."), "illegal", "no JSON"),
        (completion(f"{DRAW}</think>Hmm."), "illegal", "no JSON"),
        (completion(f"<thought>{DRAW}"), "illegal", "no JSON"),
        (completion(f"[THINK]{DRAW}[/THINK]"), "illegal", "no JSON"),
        (completion([{"type": "thinking", "thinking": DRAW}]), "illegal", "no JSON"),
    ],
)
def test_thinking_is_never_the_answer_and_each_failure_is_named(server, body, kind, words):
    action, turn = chosen(server, body, body)
    use = turn.model_use
    counts = {each: getattr(use, f"{each}_replies") for each in ("cut_off", "refused", "illegal")}
    assert action not in turn.legal and counts == dict.fromkeys(counts, 0) | {kind: 2}
    assert words in use.failure and words in server.prompts[1]


def test_a_reply_that_is_cut_off_twice_forfeits_for_that_reason(server, kuhn):
    server.reply = lambda prompt: completion(first_legal(prompt), "length")
    report = cardarena.run_match(kuhn, ["llm:tiny@max_tokens=9", "house:random"], tables=2, seed=1)
    assert report.bots[0].fault_reasons == {
        "illegal_action: its reply was no use, as it was cut off at the token limit": 2
    }
    assert (report.abandoned_tables, report.bots[0].cut_off_replies) == (0, 4)
    assert server.requests[0]["max_tokens"] == 9


def test_content_may_come_in_parts(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Nothing fits."}]}
    action, turn = chosen(server, completion([thought, {"type": "text", "text": DRAW}]))
    assert (action, turn.note) == ("draw", "Nothing fits.")


@pytest.mark.parametrize(
    ("usage", "counted"),
    [
        ({"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 1000}, (90, 910)),
        ({"prompt_tokens": "90", "completion_tokens": 10.0, "total_tokens": None}, (90, 10)),
        ({"prompt_tokens": 90, "completion_tokens": {"text": 1}}, (90, len(DRAW) // 3)),
        ({"prompt_tokens": 90, "completion_tokens": -1, "total_tokens": 1e99}, (90, 6)),
    ],
)
def test_usage_includes_thinking_and_is_priced(server, usage, counted):
    use = chosen(server, completion(DRAW, usage=usage), price_in=2, price_out=8)[1].model_use
    assert (use.input_tokens, use.output_tokens) == counted
    assert use.cost == pytest.approx((2 * counted[0] + 8 * counted[1]) / 1e6)


@pytest.mark.parametrize("game", ["holdem", "openspiel:kuhn_poker"])
def test_the_label_that_the_prompt_gave_names_its_action(server, game):
    state = cardarena.load(game).new(1)
    move, turn = state.scene(state.seat).moves[-1], Turn.at(state, Random(0))
    assert move.label in turn.describe() and move.label.lower() != move.action
    assert chosen(server, json.dumps({"action": move.label}), turn=turn)[0] == move.action


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 429, "message": "slow down"}},
        {"choices": [{"error": {"code": "502"}, "message": {"content": REJECTED}}]},
        completion(REJECTED, "error"),
        {"type": "error", "error": {"type": "overloaded_error"}},
        (429, [{"error": {"message": "You exceeded your current quota, check your billing"}}]),
        {"choices": []},
    ],
)
def test_an_error_that_may_pass_is_retried_and_is_no_reply(server, body):
    action, turn = chosen(server, body, DRAW)
    assert (action, turn.model_use.replies, server.prompts[0]) == ("draw", 1, server.prompts[1])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ((429, {"error": {"code": "insufficient_quota", "message": "no quota"}}), "429: no quota"),
        ((429, [{"error": {"message": "done", "details": ["RequestsPerDay"]}}]), "429: done"),
        ({"error": {"code": 402, "message": "no credit"}}, "402: no credit"),
        ({"object": "error", "code": 400, "message": "too long"}, "400: too long"),
        ((404, {"error": "no such model"}), "404: no such model"),
        ((200, "<html>"), "not a chat completion"),
    ],
)
def test_an_error_that_will_not_pass_is_not_retried(server, body, words):
    with pytest.raises(Abandon, match=words):
        chosen(server, body, DRAW)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("context", "mark"), [(1500, "fp_ollama"), (2048, ""), (9000, "fp_ollama")]
)
def test_a_server_that_drops_part_of_the_prompt_is_found_out(server, context, mark):
    def reply(prompt):
        usage = {"prompt_tokens": min(len(prompt) // 2, context)}
        return completion(DRAW, usage=usage) | {"system_fingerprint": mark}

    server.reply, turn = reply, Turn.at(cardarena.load("kadi").new(1), Random(0))
    choosing = Model("tiny").choose(turn, "word " * 1000)
    if context == 9000:
        assert asyncio.run(choosing) == "draw" and turn.model_use.replies == 1
    else:
        with pytest.raises(Abandon, match=f"read only {context:,} tokens"):
            asyncio.run(choosing)


def test_a_key_goes_only_to_its_own_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OTHER_KEY", "sk-other-0123456789")
    with stand_in(lambda prompt: DRAW, "sk-other-0123456789") as other:
        assert chosen(server, base_url=other.address, key_env="OTHER_KEY")[0] == "draw"
        with pytest.raises(Abandon, match="refused a request with no key_env"):
            chosen(server, base_url=other.address)
    assert not server.requests and len(other.headers) == 2
    assert not any(KEY in each or "org-private" in each for each in other.headers)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"key_env": "sk-pasted-by-mistake"}, "must name a variable"),
        ({"api_key": "sk-pasted-by-mistake"}, "give key_env"),
        ({"base_url": "http://me:sk-pasted-by-mistake@127.0.0.1/v1"}, "password"),
        ({"budgit": 1}, "did you mean budget"),
        ({"max_cost": 1}, "needs price_in"),
        ({"price_in": -1}, "from 0 up"),
    ],
)
def test_settings_that_would_leak_or_overspend_are_refused(settings, reason):
    with pytest.raises(BadInput, match=reason) as refusal:
        Model("tiny", **settings)
    assert "sk-pasted" not in str(refusal.value)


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


def test_a_budget_is_shared_by_a_bots_processes_and_ends_the_match(server, kuhn, capsys):
    model = Model("tiny", budget=1500)

    async def act(turn):
        return await model.choose(turn)

    report = cardarena.run_match(kuhn, [act, "house:random"], tables=96, seed=1)

    # A table takes one or two replies.
    assert 1500 - 2 * (TOKENS_IN + TOKENS_OUT) < report.bots[0].tokens <= 1500
    assert 7 <= report.tables < 24 and not report.abandoned_tables and not report.bots[0].faults
    assert "budget of 1,500 tokens cannot finish another table" in capsys.readouterr().err


def test_the_candidates_of_a_tuning_share_one_budget(server, laptop, kuhn):
    command = "tune", kuhn, "llm:tiny@budget=2000", "--param", "temperature=0.0:1", "--tables", 100
    done = laptop.run(*command, **server.variables)
    assert len({request["temperature"] for request in server.requests}) > 1
    assert 18 <= len(server.requests) <= 20 and "budget of 2,000 tokens" in done.stderr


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
        (lambda: find_bot("llm:tiny@budget=lots"), "BUDGET"),
        (lambda: pack("llm:tiny"), "cardarena connect"),
    ):
        with pytest.raises(BadInput, match=reason):
            refused()
