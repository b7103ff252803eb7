"""What a bot is: its source, manifest, parameters, archive and build."""

from pathlib import Path

MODEL_BOT = Path(__file__).parents[2] / "llm" / "bot.py"
"""The file that plays for `llm:MODEL`."""
