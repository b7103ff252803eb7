"""Kaboom, a game of memory and low cards. The rules are in rules.md."""

from cardarena.games.kaboom.game import Kaboom
from cardarena.v1.games.kaboom_pb2 import KaboomView

__all__ = ["Kaboom", "KaboomView"]
