"""How `house:search` is set up for Go-Stop."""

from cardarena.house.gostop.playout import playout
from cardarena.house.search import Search

SEARCH = Search(playout, 150)
