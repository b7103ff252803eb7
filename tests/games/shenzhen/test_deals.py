import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardarena.errors import BadInput
from cardarena.games.shenzhen import Deal, Shenzhen, parse_deal, read_deal

GAME = Shenzhen()
SORTED = Path(__file__).parents[3] / "examples" / "deals" / "sorted.txt"
DEAL = read_deal(SORTED)
TEXT = str(DEAL)
ON_SCREEN = "\n".join(map(" ".join, zip(*DEAL.columns, strict=True)))


def respelled(text, **words):
    return re.sub(r"\w\w", lambda match: words.get(match[0], match[0]), text)


def as_tiles(code):
    return {"R": "D", "G": "B", "B": "C"}[code[0]] + code[1] if code[1].isdigit() else code


FORMS = {
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 without a mark": TEXT.encode("utf-16-be"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "lower case": TEXT.lower(),
    "commas": TEXT.replace(" ", ", "),
    "semicolons": TEXT.replace(" ", ";"),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines and comments": TEXT.replace("\n", " # R1 R1\n\n// G1\n"),
    "title": f"Café deal with R5 buried\n{TEXT}".encode("cp1252"),
    "header": f"c1,c2,c3,c4,c5\n{TEXT}",
    "labels": "".join(f"Column {n}: {row}\n" for n, row in enumerate(TEXT.splitlines(), 1)),
    "on screen": respelled(ON_SCREEN.lower(), rd="RR", gd="GG", bd="BB", fl="f1"),
    "dragon first": respelled(TEXT, RD="DR", GD="DG", BD="DB", FL="F"),
    "one line": ";" * 7 + ";".join(respelled(TEXT, FL="ff").replace(" ", "").split()),
    "tiles": respelled(json.dumps([list(map(as_tiles, c)) for c in DEAL.columns]), BD="WD"),
}


def test_the_example_is_read_a_column_to_a_row():
    assert DEAL.columns[3] == ("R4", "R3", "R2", "R1", "FL")
    assert GAME.audit(GAME.start(DEAL)) == []


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(form):
    assert parse_deal(FORMS[form]) == DEAL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("G7", "G0"), "line 2: unknown card 'G0'"),
        (TEXT.replace("R9", "X9"), "line 1: unknown card 'X9'"),
        (TEXT.replace("G7", "C7"), "line 2: unknown card 'C7'"),
        (TEXT.replace("B7", "R7"), "line 3: R7 is repeated.*line 1; missing: B7"),
        (TEXT.replace("FL", "BD"), "line 8: BD is repeated"),
        (TEXT.replace("B7", ""), "line 3 has only 4 cards: missing B7"),
        (ON_SCREEN.replace("B8", ""), "line 2 has only 7 cards: missing B8"),
        (TEXT.replace(" R5\n", "\nR5 "), "line 1 has 4 cards, not 5"),
        (TEXT.replace("\n", " "), "8 rows of 5 cards or 5 rows of 8"),
        ("", "no cards found"),
        (TEXT + " " * 65536, "at most 64 KB"),
    ],
    ids=range(11),
)
def test_mistakes_are_named(text, message):
    with pytest.raises(BadInput, match=message):
        parse_deal(text)


def test_a_file_error_names_the_file(tmp_path):
    with pytest.raises(BadInput, match=r"cannot read .*gone\.txt: no such file"):
        read_deal(tmp_path / "gone.txt")
    (tmp_path / "big.txt").write_bytes(bytes(100_000))
    with pytest.raises(BadInput, match=r"big\.txt is over the limit of 64 KB"):
        read_deal(tmp_path / "big.txt")


def test_missing_cards_of_a_partial_deal_count_as_collected():
    deal = parse_deal("R8 RD R9\n-\nRD RD G8 B9 RD\ncells: G9", partial=True)
    view = GAME.start(deal).view(0)
    assert (view.foundations, view.locks, view.collected) == ([7, 7, 8], ["", "GD", "BD"], 31)
    assert not view.columns[1].cards


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X9\nR1", "line 1: unknown card"),
        (ON_SCREEN.replace("B8", ""), "line 2 has 7 cards.*put - in each gap"),
        ("R9\ncells: G9", "line 2: no cell is left"),
        ("\n".join(f"R{rank}" for rank in range(1, 10)), "line 9 is a ninth column"),
    ],
    ids=range(4),
)
def test_a_partial_deal_is_still_checked(text, message):
    with pytest.raises(BadInput, match=message):
        parse_deal(text, partial=True)


@given(st.permutations(TEXT.split()), st.lists(st.integers(0, 40), min_size=8, max_size=8))
def test_any_position_survives_being_written(cards, cuts):
    ends = sorted(cuts)
    deal = Deal(tuple(tuple(cards[a:b]) for a, b in zip([0, *ends], ends, strict=False)))
    if ends[-1]:
        assert parse_deal(str(deal), partial=True) == deal


PIECES = st.sampled_from([*TEXT.split(), *"\n\n\n ,;:-[]#\x1b", "cells:", "c5", ";" * 7, "r1g2"])
JUMBLES = st.lists(PIECES, max_size=30).map(" ".join)
DAMAGED = st.builds(
    lambda at, cut, junk: TEXT[:at] + junk + TEXT[at + cut :],
    st.integers(0, len(TEXT)),
    st.integers(0, 6),
    st.text(max_size=3) | PIECES,
)


@pytest.mark.parametrize("contents", [st.binary() | st.text(), JUMBLES, DAMAGED], ids=range(3))
@given(data=st.data(), partial=st.booleans())
def test_anything_gives_a_table_or_one_clear_line(contents, data, partial):
    try:
        state = GAME.start(parse_deal(data.draw(contents), partial=partial))
    except BadInput as error:
        assert str(error).isprintable() and len(str(error)) < 300
    else:
        assert len(state.view(0).cells) == 3
        assert partial or GAME.audit(state) == []
