"""Go-Stop: the plain `godori` rules for three, and the `standard` rules for two or three."""

from cardarena.games.gostop.game import Gostop, score
from cardarena.games.gostop.rules import GostopState
from cardarena.v1.games.gostop_pb2 import GostopView

__all__ = ["Gostop", "GostopState", "GostopView", "score"]
