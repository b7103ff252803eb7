from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardarena import BadInput
from cardarena.files import decode_text
from cardarena_services.features.accounts.roster import read_roster

PEOPLE = ["Student Á <a@example.org>", "Student B <b@example.org>"]
CLEAN = "name,email\nStudent Á,a@example.org\nStudent B,b@example.org\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("Á", "A\N{COMBINING ACUTE ACCENT}").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        ("Group 4, spring term,\n,\n" + CLEAN.replace("\n", "\n,\n\n")).encode(),
        CLEAN.replace("name,email", '"Full Name", "E-Mail"').replace("a@", "A@").encode(),
        "Id,Last name,First name,Email address\n1,Á,Student,a@example.org\n"
        "2,B,Student,b@example.org\n".encode(),
    ],
)
def test_a_roster_reads_alike_however_it_was_saved(saved):
    assert read_roster(decode_text(saved)) == PEOPLE


def test_one_column_keeps_the_comma_in_a_name():
    assert read_roster('Name\nB, Student\n"C, Student"\n') == ["B, Student", "C, Student"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Student A\nStudent B\n", "needs a row of headings"),
        ("name,email\n", "nobody under them"),
        ("name,email\nB, Student,b@example.org\n", "line 2 has more columns"),
        ("id,name\n1,A\n2,\n", "line 3 has no name or email"),
        ("name\nA\nB\na\n", "lines 2 and 4 are both"),
        ('name,email\n"A,a@example.org\nB,b@example.org\n', "is not valid CSV"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_line(text, words):
    with pytest.raises(BadInput, match=words):
        read_roster(text)


@given(st.lists(st.sampled_from(["name", "email", ",", ";", '"', "\n", "\0", "\x0b", "é", " "])))
def test_any_text_gives_people_or_a_clear_error(pieces):
    with suppress(BadInput):
        assert all(person.isprintable() for person in read_roster("".join(pieces)))
