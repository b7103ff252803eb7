"""Runs the bot author's pages as a newcomer would type them.

Every `sh` block of writing-a-bot.md runs, in order, in one folder and against a real
arena. A new block needs nothing here; add to SAYS to check what it prints.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness.support import CARDARENA, ROOT

SAYS = {
    "cardarena new": "Wrote mybot/bot.py",
    "cardarena match kadi mybot": "60 tables",
    "cardarena replay": "is dealt 4 cards",
    "cardarena duel": "mybot is not better than oldbot",
    "cardarena signup": "You are ada",
    "cardarena connect": "30 tables played · rating",
    "cardarena check": "in the sandbox without a fault",
    "cardarena submit": "It passed its trial",
    "cardarena status": "active, hosted",
    "cardarena logs": "second has forfeited nothing",
    "cardarena challenge": "unrated, 30 tables",
    "cardarena retire": "second has left kadi",
    "cardarena rotate-token": "You are ada, and your token is",
}


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_every_command_works(arena):
    user = arena.user(signed_up=False)
    (user.folder / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([str(Path(CARDARENA).parent), os.environ["PATH"]])
    unchecked = dict(SAYS)
    for command in "".join(blocks("writing-a-bot.md", "sh")).splitlines():
        done = subprocess.run(
            ["sh", "-ec", command],
            cwd=user.folder,
            env=user.environment | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        for start in [start for start in unchecked if command.startswith(start)]:
            assert unchecked.pop(start) in done.stdout
    assert not unchecked


@pytest.mark.parametrize("page", ["writing-a-bot.md", "reinforcement-learning.md", "python-api.md"])
def test_every_python_block_runs(page):
    assert blocks(page, "python")
    for code in blocks(page, "python"):
        exec(code, {})
