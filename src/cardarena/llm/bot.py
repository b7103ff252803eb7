"""The bot behind `llm:MODEL`. Its constants are that bot's parameters."""

from typing import Any

from cardarena.llm import Model
from cardarena.sdk.process import python_bot

MODEL = BASE_URL = KEY_ENV = ""
PRICE_IN = PRICE_OUT = MAX_COST = 0.0
BUDGET = 0
RETRIES = 10
SCHEMA = False
MAX_TABLES = python_bot.MODEL_TABLES
SECONDS_A_TURN = python_bot.MODEL_SECONDS
other_params: dict[str, Any]

act = Model(
    MODEL,
    base_url=BASE_URL,
    key_env=KEY_ENV,
    price_in=PRICE_IN,
    price_out=PRICE_OUT,
    max_cost=MAX_COST,
    budget=BUDGET,
    retries=RETRIES,
    schema=SCHEMA,
    **other_params,  # noqa: F821
).choose
