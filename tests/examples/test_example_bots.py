"""Everything in examples/ plays."""

import asyncio
import re
import runpy
import shutil
import subprocess
from random import Random

import pytest

import cardarena
from cardarena import Turn
from harness.programs import program
from harness.support import ROOT
from tests.arena.history import finished_parts

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("bot", ["javascript", "java", "batch_bot.py", "async_bot.py"])
def test_an_example_beats_random(laptop, bot):
    if needed := {"javascript": "node", "java": "javac"}.get(bot):
        program(needed)
    laptop.environment["MODEL_SECONDS"] = "0"
    assert laptop.beats_random("kadi", EXAMPLES / bot, rivals=1, tables=30)


def test_the_async_example_tells_its_model_of_fields_that_are_zero():
    bot, prompts = runpy.run_path(str(EXAMPLES / "async_bot.py"))["act"], []

    async def ask_model(prompt):
        prompts.append(prompt)
        return ""

    bot.__globals__["ask_model"] = ask_model
    turn = Turn.at(cardarena.load("kadi").new(1), Random(0))
    assert turn.view.feed == 0 and asyncio.run(bot(turn)) in turn.legal
    assert re.search(r"feed\W+0", prompts[0]) and f"You are in seat {turn.seat}" in prompts[0]


def test_the_node_bot_plays_over_grpc_from_the_proto_files(arena, user):
    folder = user.folder / "node-grpc"
    shutil.copytree(EXAMPLES / "node-grpc", folder, ignore=shutil.ignore_patterns("node_modules"))
    install = [
        program("npm"),
        "install",
        "--prefer-offline",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
    ]
    subprocess.run(install, cwd=folder, check=True)

    def run(token):
        variables = {"CARDARENA_TOKEN": token, "CARDARENA_PROTO": str(ROOT / "proto")}
        command, environment = (
            ["node", "bot.js", "kadi", "nodey", "6"],
            user.environment | variables,
        )
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
        )

    done = run(user.token)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("Played 6 tables.\n")
    assert {entrant.forfeits for _, entrant in finished_parts(arena, user.name)} == {0}
    refused = run("wrong")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
