"""Shenzhen Solitaire, and the files that hold its deals."""

from cardarena.games.shenzhen.deals import Deal, parse_deal, read_deal
from cardarena.games.shenzhen.game import Shenzhen
from cardarena.games.shenzhen.rules import ShenzhenState
from cardarena.v1.games.shenzhen_pb2 import ShenzhenView

__all__ = ["Deal", "Shenzhen", "ShenzhenState", "ShenzhenView", "parse_deal", "read_deal"]
