"""The bot behind `llm:MODEL`. Its constants are that bot's parameters."""

from cardarena.llm import Model
from cardarena.sdk.process import python_bot

MODEL = ""
BUDGET = 0
RETRIES = 10
SCHEMA = False
TEMPERATURE = None
MAX_COMPLETION_TOKENS = None
REASONING_EFFORT = None
MAX_TABLES = python_bot.MODEL_TABLES
SECONDS_A_TURN = python_bot.MODEL_SECONDS

act = Model(
    MODEL,
    budget=BUDGET,
    retries=RETRIES,
    schema=SCHEMA,
    temperature=TEMPERATURE,
    max_completion_tokens=MAX_COMPLETION_TOKENS,
    reasoning_effort=REASONING_EFFORT,
).choose
