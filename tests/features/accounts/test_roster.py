from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardarena import BadInput
from cardarena_services.features.accounts.roster import MAX_BYTES, read_roster

PEOPLE = ["Student Á <a@example.org>", "Student B <b@example.org>"]
CLEAN = "name,email\nStudent Á,a@example.org\nStudent B,b@example.org\n"
ANN, BOB = "Ann Alpha <ann@example.edu>", "Bob Beta <bob@example.edu>"


def read(saved, *answers, encoding=""):
    return read_roster(saved if isinstance(saved, bytes) else saved.encode(), encoding, answers)


def people(saved, *answers, **options):
    roster = read(saved, *answers, **options)
    assert not roster.answers.open
    return list(map(str, roster.people))


def teams(saved, *answers):
    roster = read(saved, *answers)
    assert not roster.answers.open
    return [each.team for each in roster.people]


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
        ("Ad;Soyad;Eposta\nAnn;Alpha;ann@example.edu\nBob;Beta;bob@example.edu", [ANN, BOB]),
        (f"{CLEAN}Student C,\n", [*PEOPLE, "Student C"]),
        ("id,name\n1,Student A\n2,Student A\n", ["Student A", "Student A"]),
        ("name,email\nA,a@x.org\nA,b@x.org\n", ["A <a@x.org>", "A <b@x.org>"]),
    ],
)
def test_people_are_found_by_their_cells_and_each_only_once(saved, found):
    assert people(saved) == found


@pytest.mark.parametrize(
    ("file", "encoding", "found", "remark"),
    [
        ("canvas/early", "", ["Alpha, Ann", "Beta, Bob"], "Line 2 (Points Possible"),
        ("canvas/roster", "", ["Alpha, Ann", "Beta, Bob"], "Line 6 (Student, Test"),
        ("total-row/roster", "", [ANN, BOB, "Cy Gamma <cy@example.edu>"], "Line 5 (Total"),
        ("form-twice/roster", "", [ANN, BOB], "is like line 2"),
        ("form-twice/respelt", "", ["Ann B. Alpha <ann@example.edu>"], "Taken as: the same person"),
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
    said = " ".join([*roster.remarks, *map(str, roster.answers.questions.values())])
    assert remark in said and bool(remark) == bool(said) and not roster.answers.open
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
    for data, column in (
        (saved, "team-column groups"),
        (saved.replace(b"Groups", b"Team name"), ""),
    ):
        found = read(data, column).people
        assert [(each.name[-1], each.team) for each in found] == [("A", "Monday"), ("B", "Monday")]


@pytest.mark.parametrize(
    ("saved", "options", "words"),
    [
        (f"{CLEAN}C, Student,c@example.org\n", {}, "line 4 has more columns"),
        ('name,email\n"A,a@example.org\nB,b@example.org\n', {}, "is not valid CSV"),
        (b"PK\x03\x04", {}, "save it as CSV"),
        (CLEAN, {"encoding": "klingon"}, "no encoding 'klingon'"),
        (CLEAN, {"encoding": "rot13"}, "no encoding 'rot13'"),
        (CLEAN, {"encoding": "ascii"}, "not text in ascii"),
        pytest.param(b"a" * (MAX_BYTES + 1), {}, "over the limit", id="large"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(saved, options, words):
    with pytest.raises(BadInput, match=words):
        people(saved, **options)


@pytest.mark.parametrize(
    ("saved", "outcomes"),
    [
        ("name\nA\nB\na\n", {"same 4": ["a", "B"], "keep 4": ["A", "B", "a"]}),
        ("id,name\n5001,A\n5001,B\n5002,C", {"same 3": ["B", "C"], "keep 3": ["A", "B", "C"]}),
        (
            "name,email\nAa Cc,c@x\nBb Cc,c@x\n",
            {"same 3": ["Bb Cc <c@x>"], "keep 3": ["Aa Cc <c@x>", "Bb Cc <c@x>"]},
        ),
        (
            "name,id,email\nA,5001,a@x\nA,5002,a@x\n",
            {"same 3": ["A <a@x>"], "keep 3": ["A <a@x>"] * 2},
        ),
        (
            "name,id\nAa,5001\nBb,\nCc,5003\n",
            {"skip 3": ["Aa", "Cc"], "keep 3": ["Aa", "Bb", "Cc"]},
        ),
        (
            "Zed\nA A\nB B\n",
            {"heading-line 1": ["A A", "B B"], "heading-line 0": ["Zed", "A A", "B B"]},
        ),
    ],
)
def test_nobody_is_merged_or_left_out_on_a_guess(saved, outcomes):
    (question,) = read(saved).answers.open
    assert list(question.options) == list(outcomes)
    for answer, found in outcomes.items():
        assert f"--{answer}" in str(question) and people(saved, answer) == found


@pytest.mark.parametrize(
    ("file", "answer", "found"),
    [
        ("no-team", "", ["Team 1", "Team 1", "", "", "", "", "Team 2"]),
        ("no-team", "one-team n/a", ["Team 1", "Team 1", "", "", "N/A", "N/A", "Team 2"]),
        ("sections", "section-column Section", ["A 1", "A 1", "B 1", "B 1"]),
        ("sections", "section-column none", ["1"] * 4),
        ("shared-address", "", [""] * 4),
        ("namesakes", "", ["Owls", "Owls", "Foxes", "Foxes"]),
        ("short-utf8", "", ["red"]),
    ],
)
def test_equal_text_alone_makes_no_team_and_no_person(cases, file, answer, found):
    data = (cases / f"inputs/roster-teams/{file}.csv").read_bytes()
    assert teams(data, answer) == found
    assert bool(read(data).answers.open) == (file == "sections")


@pytest.mark.parametrize(
    ("heading", "cells", "answer", "found"),
    [
        ("Team", ["a", "a", "b", "b", *["Looking"] * 5], "no-team looking", [*"aabb", *[""] * 5]),
        (
            "Team,Día",
            ["1,x", "1,x", "1,y", "1,y"],
            "section-column Día",
            ["x 1", "x 1", "y 1", "y 1"],
        ),
        ("Old team,New team", ["a,c", "a,d"], "team-column New team", ["c", "d"]),
    ],
)
def test_doubtful_teams_are_asked_about(heading, cells, answer, found):
    saved = f"Email,{heading}\n" + "".join(f"p{at}@x,{cell}\n" for at, cell in enumerate(cells))
    (question,) = read(saved).answers.open
    assert answer.casefold() in map(str.casefold, question.options)
    assert teams(saved, answer) == found


def test_the_organiser_says_which_column_is_which():
    saved = "Name,Email,Who,Reach,No.\nTutor T,t@x,Aa,a@x,7\nTutor U,u@x,Bb,b@x,8\n"
    said = "name-column who", "email-column Reach", "id-column none"
    assert people(saved, *said) == ["Aa <a@x>", "Bb <b@x>"]
    with pytest.raises(BadInput, match="choose from"):
        read(saved, "team-column side")


PIECES = ["name", "id", "team", "a@b", "1", ",", ";", '"', "\n", "\0", "\x0b", "é", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_people_or_a_clear_error(pieces):
    with suppress(BadInput):
        assert all(str(each) and str(each).isprintable() for each in read("".join(pieces)).people)
