"""A bot for any game that waits on a slow service, as one built on a language model does.

    cardarena match kadi examples/async_bot.py house:random house:random --tables 12

The turns of a batch run concurrently, so many tables take as long as one.
"""

import asyncio
import os
from typing import Any

from cardarena import Turn

MAX_TABLES = 50
"""The most calls that will be in flight from one process."""
MODEL_SECONDS = float(os.environ.get("MODEL_SECONDS", "0.02"))


async def ask_model(prompt: str) -> str:
    """Stands in for a model: it waits, then takes the first choice. Call your own here."""
    await asyncio.sleep(MODEL_SECONDS)
    return prompt.splitlines()[-1].split()[0]


async def act(turn: Turn[Any]) -> str:
    prompt = f"{turn.describe()}\nAnswer with one of these alone:\n{' '.join(turn.legal)}"
    # A model can be late or wrong. Either would forfeit, so have a move to fall back on.
    try:
        answer = (await asyncio.wait_for(ask_model(prompt), turn.time_left / 2)).strip()
    except TimeoutError:
        answer = ""
    return answer if answer in turn.legal else turn.rng.choice(turn.legal)
