"""`evaluate`, ranges, and equity against them."""

import pytest

from cardarena import BadInput
from cardarena.games.holdem import Range, equity, evaluate


def test_hands_compare_and_are_named():
    royal = evaluate("AsKs Qs Js Ts 2c 2d")
    assert (royal.category, royal.description) == ("straight flush", "a royal flush")
    assert royal > evaluate(["2C", "2D", "2H", "2S", "AS"]) > evaluate("Ah2c3d4s5s")
    assert evaluate("AsKd Qc Jh 9s 3c 2d") == evaluate("AhKc Qd Js 9h")
    for cards, cause in (("AsKs", "five cards or more"), ("AsAs2c3c4c", "AS is given twice")):
        with pytest.raises(BadInput, match=cause):
            evaluate(cards)


@pytest.mark.parametrize(
    ("text", "same", "count"),
    [
        ("QQ+", "AA KK QQ", 18),
        ("ak", "AKs,KAo", 16),
        ("KTs+", "KTs KJs KQs", 12),
        ("55-33", "33 44 55", 18),
        ("A2s-A4s", "A2s A3s A4s", 12),
        ("T9o-87o", "109o 98o 87o", 36),
        ("AKs, AsKs:0", "AhKh KdAd AcKc", 3),
        ("", " , ", 0),
    ],
)
def test_a_range_reads_the_usual_notation(text, same, count):
    assert set(Range(text)) == set(Range(same)) and len(Range(text)) == count


def test_a_range_has_weights_and_knows_its_hands():
    hands = Range("TT+:0.5, AsAh")
    assert hands.weights["AH", "AS"] == 1 and hands.weights["KC", "KD"] == 0.5
    assert "ThTd" in hands and ["10D", "10H"] in hands and "9h9d" not in hands


@pytest.mark.parametrize(
    "text", ["A", "AAs", "AK-QT", "22-A2", "A2s-A5o", "AsAs", "AK:2", "AK:", "AK:nan", "XY+", ":1"]
)
def test_a_range_names_the_part_that_it_cannot_read(text):
    with pytest.raises(BadInput, match="is not hands such as") as refusal:
        Range(f"QQ+, {text}")
    assert repr(text) in str(refusal.value)


def test_equity_against_a_range_is_the_mean_over_the_hands_that_are_left():
    own, board, hands = "AhKh", "Qh Jh 2c", Range("QQ:0.5, AKs")
    left = {"QcQd": 0.5, "QcQs": 0.5, "QdQs": 0.5, "AcKc": 1, "AdKd": 1, "AsKs": 1}
    mean = sum(weight * equity(own, board, [hand]) for hand, weight in left.items()) / 4.5
    assert equity(own, board, [hands], samples=6000) == pytest.approx(mean)
    assert equity(own, board, hands, samples=3000) == pytest.approx(mean, abs=0.03)


def test_rivals_never_share_a_card():
    # Each of two ranges of aces needs two of them, so none is left for the board or the third.
    aces = [Range("AA"), Range("AA")]
    assert equity("KsKd", "Kh 7c 2d 9s", aces) == 1 == equity("KsKd", "Kh 7c 2d", aces, samples=200)
    assert equity("KsKd", "Kh 7c 2d 9s 4h", [*aces, ""], samples=200) == 1
    for rivals in ([*aces, Range("AA")], [Range("KsKh")], [Range("")]):
        with pytest.raises(BadInput, match="no hands that fit"):
            equity("KsKd", "", rivals, samples=50)
