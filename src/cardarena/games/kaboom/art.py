"""This game is played with the standard deck."""

from cardarena.kit.standard_art import face

__all__ = ["face"]
