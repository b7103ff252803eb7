"""What an author does with bots: compare them, tune one, and learn why it loses.

Each function here gives a report, which the command of the same name prints.
"""

from cardarena.workbench.duel import run_duel
from cardarena.workbench.match import run_match
from cardarena.workbench.showing import Interrupted
from cardarena.workbench.tournament import run_tournament

__all__ = ["Interrupted", "run_duel", "run_match", "run_tournament"]
