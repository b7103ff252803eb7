from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardarena import BadInput
from cardarena_services.features.accounts.roster import MAX_BYTES, read_roster

PEOPLE = ["Student Á <a@example.org>", "Student B <b@example.org>"]
CLEAN = "name,email\nStudent Á,a@example.org\nStudent B,b@example.org\n"
ANN, BOB = "Ann Alpha <ann@example.edu>", "Bob Beta <bob@example.edu>"


def people(saved, **options):
    data = saved if isinstance(saved, bytes) else saved.encode()
    return list(map(str, read_roster(data, **options).people))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("Student B", '"Student\nB"'),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("Á", "A\N{COMBINING ACUTE ACCENT}"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Group 4, spring term,\n,\n" + CLEAN.replace("\n", "\n,\n\n"),
        "Student names and addresses\nTeacher,teacher@example.org\n" + CLEAN,
        CLEAN.replace("name,email", '"Full Name", "E-Mail"').replace("a@", "A@"),
        CLEAN.replace("name,email", "Όνομα,Ταχυδρομείο"),
        CLEAN.removeprefix("name,email\n"),
        "\n".join(PEOPLE),
        "Id,Last name,First name,Email address\n1,Á,Student,a@example.org\n"
        "2,B,Student,b@example.org\n",
        "Teacher's address,Address,Name,Section name\nt@example.org,a@example.org,Student Á,North\n"
        "t@example.org,b@example.org,Student B,South\n",
    ],
)
def test_a_roster_reads_alike_however_it_was_saved(saved):
    assert people(saved) == PEOPLE


@pytest.mark.parametrize(
    ("saved", "found"),
    [
        ('Name\nB, Student\n"C, Student"\n', ["B, Student", "C, Student"]),
        ("Student A\nStudent B\n", ["Student A", "Student B"]),
        ("Öğrenci\nStudent A\nStudent B\n", ["Student A", "Student B"]),
        ("Ad;Soyad;Eposta\nAnn;Alpha;ann@example.edu\nBob;Beta;bob@example.edu", [ANN, BOB]),
        (f"{CLEAN}Student C,\n", [*PEOPLE, "Student C"]),
        ("name\nA\nB\na\n", ["a", "B"]),
        ("id,name\n1,Student A\n2,Student A\n", ["Student A", "Student A"]),
        ("id,name\n5001,Student A\n5002,B\n5001,Respelt\n", ["Respelt", "B"]),
        ("name,email\nA,a@x.org\nA,b@x.org\n", ["A <a@x.org>", "A <b@x.org>"]),
    ],
)
def test_people_are_found_by_their_cells_and_each_only_once(saved, found):
    assert people(saved) == found


@pytest.mark.parametrize(
    ("file", "encoding", "found", "remark"),
    [
        ("canvas/early", "", ["Alpha, Ann", "Beta, Bob"], "line 2 (Points Possible"),
        ("canvas/roster", "", ["Alpha, Ann", "Beta, Bob"], "line 6 (Student, Test"),
        ("total-row/roster", "", [ANN, BOB, "Cy Gamma <cy@example.edu>"], "line 5 (Total"),
        ("form-twice/roster", "", [ANN, BOB], "same person as line 2"),
        ("form-twice/respelt", "", ["Ann B. Alpha <ann@example.edu>"], "same person as line 2"),
        ("headings/de-vorname-name", "", [ANN, BOB], ""),
        ("headings/moodle-de", "", ["Ann Älpha <ann@example.edu>"], ""),
        ("headings/questions", "", [ANN], ""),
        ("encodings/cp1250", "cp1250", ["Łucja Przykładowa <a@example.edu>"], ""),
        ("encodings/cp1251", "windows-1251", ["Анна Тестова <ann@example.edu>"], ""),
        ("encodings/gbk", "GBK", ["测试甲 <a@example.edu>"], ""),
        ("encodings/macroman", "mac-roman", ["José Müller-Test <a@example.edu>"], ""),
    ],
)
def test_real_shapes_of_export(cases, file, encoding, found, remark):
    data = (cases / f"inputs/roster-{file}.csv").read_bytes()
    roster = read_roster(data, encoding)
    assert list(map(str, roster.people)) == found
    assert remark in " ".join(roster.remarks) and bool(remark) == bool(roster.remarks)
    if encoding:
        assert people(data) == found


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Jiří Dvořák", "cp1250"), ("Işıl Doğan", "cp1254"), ("דנה כהן", "cp1255"), ("Zoë", "cp1252")],
)
def test_a_guess_is_named_and_the_right_names_are_among_the_choices(name, encoding):
    text = f"name,team\n{name},red\n"
    guessed = read_roster(text.encode(encoding))
    (remark,) = guessed.remarks
    assert f"a guess, which gives: {guessed.people[0]}." in remark and "--encoding" in remark
    assert (encoding, name) in [(each.encoding, each.names) for each in guessed.readings]
    assert people(text.encode(encoding), encoding=encoding) == [name]

    sure = read_roster(text.encode())
    assert (str(sure.people[0]), sure.remarks, sure.readings) == (name, [], [])


def test_a_column_of_groups_makes_teams_only_when_it_is_named():
    saved = b"Name,Groups\nStudent A,Monday\nStudent B,Monday\n"
    assert "--team-column" in read_roster(saved).remarks[0]
    for data, column in ((saved, "groups"), (saved.replace(b"Groups", b"Team name"), "")):
        found = read_roster(data, team_column=column).people
        assert [(each.name[-1], each.team) for each in found] == [("A", "Monday"), ("B", "Monday")]


@pytest.mark.parametrize(
    ("saved", "options", "words"),
    [
        ("name,email\n", {}, "nobody on it"),
        (f"{CLEAN}C, Student,c@example.org\n", {}, "line 4 has more columns"),
        ('name,email\n"A,a@example.org\nB,b@example.org\n', {}, "is not valid CSV"),
        (b"PK\x03\x04", {}, "save it as CSV"),
        (CLEAN, {"encoding": "klingon"}, "no encoding 'klingon'"),
        (CLEAN, {"encoding": "rot13"}, "no encoding 'rot13'"),
        (CLEAN, {"encoding": "ascii"}, "not text in ascii"),
        (CLEAN, {"team_column": "side"}, "choose from name, email"),
        pytest.param(b"a" * (MAX_BYTES + 1), {}, "over the limit", id="large"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(saved, options, words):
    with pytest.raises(BadInput, match=words):
        people(saved, **options)


PIECES = ["name", "id", "team", "a@b", "1", ",", ";", '"', "\n", "\0", "\x0b", "é", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_people_or_a_clear_error(pieces):
    with suppress(BadInput):
        assert all(person and person.isprintable() for person in people("".join(pieces)))
