"""Kadi, the Kenyan shedding game. The rules are in rules.md."""

from cardarena.games.kadi.game import Kadi
from cardarena.v1.games.kadi_pb2 import KadiView

__all__ = ["Kadi", "KadiView"]
