"""The example of a variant."""

import cardarena
from cardarena.kit.conformance import check_table
from harness.support import ROOT

PINEAPPLE = ROOT / "examples/pineapple.py"


def test_pineapple_keeps_the_rules_the_table_the_correction_and_the_bots():
    for seats in (2, 9):
        check_table(cardarena.load(PINEAPPLE, seats, hands=3), seats, None)
    scene = cardarena.load(PINEAPPLE).new(1).scene(0)
    assert scene.ring and [len(move.cards) for move in scene.moves] == [1, 1, 1]
    bots = ["house:steady", "house:caller"]
    report = cardarena.run_match(PINEAPPLE, bots, tables=8, options={"hands": 20}, seed=1, jobs=1)
    steady = report.bots[0]
    assert steady.faults == 0 and 0 < steady.rating != steady.raw
