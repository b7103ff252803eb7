"""Texas hold'em. The rules are in rules.md."""

from cardarena.games.holdem.game import Holdem
from cardarena.games.holdem.odds import equity, evaluate
from cardarena.games.holdem.ranges import Range
from cardarena.games.holdem.recorded import replay_phh
from cardarena.games.holdem.rules import HoldemState
from cardarena.v1.games.holdem_pb2 import HoldemView

__all__ = ["Holdem", "HoldemState", "HoldemView", "Range", "equity", "evaluate", "replay_phh"]
