"""A tournament of models, kept in a folder and opened from it."""

import json
import subprocess
import threading
import zlib
from collections import Counter
from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import expect

from cardarena.match.replay import Replay
from harness.support import wait_until
from tests.llm.stand_in import completion, first_legal, legal_in, stand_in
from tests.web.browser import PHONE, fits_its_window

KEYS = {"KEY_A": "sk-first-0123456789", "KEY_B": "sk-second-0123456789"}
THINKING = "<img src=x onerror=alert(1)></script> " + "On and on. " * 60 + "So that is my move."


def by_its_prompt(key, prompt):
    legal = legal_in(prompt)
    action = json.dumps({"action": legal[zlib.crc32((key + prompt).encode()) % len(legal)]})
    cut_off = zlib.crc32(prompt.encode()) % 7 == 0 and "no use" not in prompt
    return completion(action, "length" if cut_off else "stop", reasoning=THINKING)


def lines_of(folder):
    file = folder / "transcripts.jsonl"
    return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []


def replies_in(folder):
    return [line for line in lines_of(folder) if "reply" in line]


def figures(report):
    bots = [bot | {"seconds_per_turn": 0} for bot in report["bots"]]
    return report["tables"], bots, report["head_to_head"]


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield [
            stack.enter_context(stand_in(partial(by_its_prompt, key), key)) for key in KEYS.values()
        ]


def test_a_tournament_that_is_killed_twice_ends_as_one_run_does_and_opens_from_disk(
    servers, laptop, browse
):
    first, second = (
        f"base_url={s.address},key_env={k}" for s, k in zip(servers, KEYS, strict=True)
    )
    bots = [
        f"llm:small@{first},price_in=1,price_out=2",
        f"llm:large@{first},price_in=5,price_out=20,temperature=0",
        f"llm:other@{second},price_in=3,price_out=3",
    ]
    command = ["tournament", "holdem", *bots, "--option", "hands=3", "--tables", 12, "--json"]
    laptop.environment |= KEYS | {"no_proxy": "127.0.0.1"}
    whole = json.loads(laptop.ok(*command, "--seed", 1, "--out", "whole"))
    needed, kept = len(lines_of(laptop.folder / "whole")), laptop.folder / "kept"
    assert needed == sum(len(each.requests) for each in servers) > 30

    for share in (3, 3):  # Each time, the servers answer so many more and then hang.
        answers, released = threading.Semaphore(needed // share), threading.Event()
        enough = len(replies_in(kept)) + needed // share

        def until_killed(key, prompt, answers=answers, released=released):
            in_time = answers.acquire(blocking=False)
            return by_its_prompt(key, prompt) if in_time else released.wait() and 400

        for server in servers:
            server.reply = partial(until_killed, server.key)
        arguments = map(str, [laptop.command, *command, "--seed", 1, "--out", kept])
        with subprocess.Popen(arguments, cwd=laptop.folder, env=laptop.environment) as running:
            try:
                wait_until(lambda enough=enough: len(replies_in(kept)) == enough, "its replies")
                assert "another command" in laptop.refused(*command, "--out", kept, status=2)
            finally:
                running.kill()
                released.set()
        for server in servers:
            server.reply = lambda prompt: 400

    for server in servers:
        server.reply = partial(by_its_prompt, server.key)
    saved = len(replies_in(kept))
    resumed = json.loads(laptop.ok(*command, "--out", kept))
    replies = replies_in(kept)

    assert (
        figures(resumed) == figures(whole)
        and whole["bots"][1]["cost"]
        and whole["bots"][2]["rating"]
    )
    assert saved == needed // 3 * 2 and len(replies) == needed
    assert Counter(line["id"] for line in replies).most_common(1)[0][1] == 1
    for line in replies:
        replay = Replay.load(kept / line["replay"])
        own = [each.action for each in replay.decisions() if each.position == line["seat"]]
        assert (
            replay.players[line["seat"]][:70] == line["bot"][:70] and line["reasoning"] == THINKING
        )
        played = replay.game.actions[own[line["move"]]]
        assert line["failure"] or played == json.loads(line["reply"])["action"]
    made = json.loads((kept / "result.json").read_text())["made_with"]
    assert (made["seed"], made["options"]["hands"], made["rules_version"]) == (1, 3, 1)
    assert made["bots"][1]["temperature"] == "0" and made["prompt_hash"] and made["version"]
    assert made["bots"][2]["model_versions"] == ["tiny-2027-01"]
    written = b"".join(file.read_bytes() for file in kept.rglob("*") if file.is_file())
    assert not any(key.encode() in written for key in KEYS.values())

    address = (kept / "index.html").as_uri()
    page = browse(address, viewport=PHONE, offline=True)
    page.goto(address)
    expect(page.locator("#results")).to_contain_text("head to head")
    expect(page.locator("#cost circle")).to_have_count(3)
    expect(page.locator("#failures")).to_contain_text("cut off at the token limit")
    expect(page.locator("#replays a")).to_have_count(12)
    assert fits_its_window(page)
    page.locator("#replays a").first.click()
    expect(page.locator("#counter")).to_contain_text("0 /")
    page.click("#forward")
    expect(page.locator("#caption .remark")).to_contain_text(THINKING)
    page.wait_for_function("() => document.querySelector('.near .card').naturalWidth > 0")
    assert page.locator("img:not(.card)").count() == 0 and fits_its_window(page)


def test_a_run_that_is_out_of_money_goes_on_with_more_and_a_large_one_is_priced_first(laptop):
    def play(cost, folder):
        bot = f"llm:tiny@price_in=1000,price_out=1000,max_cost={cost}"
        settings = "--option", "hands=2", "--tables", 120, "--seed", 1, "--json", "--out", folder
        done = laptop.run("match", "holdem", bot, "house:steady", *settings, **server.variables)
        return json.loads(done.stdout), done.stderr

    with stand_in(first_legal) as server:
        short, news = play(2, "kept")
        with (laptop.folder / "kept/transcripts.jsonl").open("a") as file:
            file.write('{"id": "as a full disk lea')
        rest, _ = play(500, "kept")

    assert news.startswith("The whole run would send llm:tiny@") and "costing" in news
    assert 0 < short["tables"] < 120 and short["bots"][0]["cost"] <= 2
    assert (rest["tables"], rest["abandoned_tables"]) == (120, 0)
    assert rest["bots"][0]["model_replies"] == len(server.requests)
    assert len(lines_of(laptop.folder / "kept")) == len(server.requests)
