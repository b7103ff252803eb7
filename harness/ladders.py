"""Ladders whose tables are short, so that a test sees many matches."""

from harness.stack import only_ladders

LADDER = "gostop"
SHORT_TABLES = f"""{only_ladders(LADDER)}
[ladders.{LADDER}]
seats = 2
options = {{ rules = "standard", hands = 1 }}
"""
"""One table in 40 is won at the deal, before anyone has a turn."""
QUICK_HOUSE = f'{SHORT_TABLES}house_bots = ["steady", "random"]\n'
"""With no searching bot, whose matches take as long as the machine is busy."""
WITH_A_QUIET_LADDER = f'{SHORT_TABLES}[ladders.quiet]\ngame = "{LADDER}"\n'
"""Pause it, and a bot there is sent nothing."""
