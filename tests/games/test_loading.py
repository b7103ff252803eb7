import subprocess
import sys


def test_loading_games_loads_none_of_their_parts():
    code = """
import sys, cardarena
for name in cardarena.game_names():
    cardarena.load(name).new(1)
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cardarena.games.kadi.rules" in loaded
    unwanted = {"house", "art", "standard_art", "encoding", "tutorial"}
    ours = [name for name in loaded if name.startswith("cardarena.")]
    assert [name for name in ours if unwanted & set(name.split("."))] == []
    assert "numpy" not in loaded
