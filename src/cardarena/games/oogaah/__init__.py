"""Oogaah, a climbing game with abilities. The rules are in rules.md."""

from cardarena.games.oogaah.game import Oogaah
from cardarena.v1.games.oogaah_pb2 import OogaahView

__all__ = ["Oogaah", "OogaahView"]
