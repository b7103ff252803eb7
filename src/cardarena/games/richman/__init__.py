"""Rich Man, also known as President or Daifugo. The rules are in rules.md."""

from cardarena.games.richman.game import RichMan
from cardarena.v1.games.richman_pb2 import RichManView

__all__ = ["RichMan", "RichManView"]
