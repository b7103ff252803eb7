"""What a bot is: its source, manifest, parameters, archive and build."""

from pathlib import Path

MODEL_BOT = Path(__file__).parents[2] / "llm" / "bot.py"
"""The file that plays for `llm:MODEL`."""
DEALER_BOT = Path(__file__).parents[2] / "dealers" / "bot.py"
"""The file that plays for a bot that speaks another contest's protocol."""
DEALT_VARIABLE = "CARDARENA_DEALT_TO"
"""Tells that file, in JSON, the protocol, the Python file or the command, and the parameters."""
