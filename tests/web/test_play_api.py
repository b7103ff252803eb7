"""People's tables through the API: resuming, refusals, caps and secrecy."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from cardarena.games import game_names, game_type, tutorial_of
from cardarena.kit.tutorial import LEARNER
from cardarena.match.replay import Replay
from cardarena.match.spec import game_of
from cardarena_services.db.database import now
from cardarena_services.features.people.models import PersonsTableRow
from harness.dashboard import serving
from tests.web.playing import Person


@pytest.fixture
def person(site):
    return Person(site.url)


def refused(response, status):
    assert response.status_code == status, response.text
    return response.json()["detail"]


def test_another_web_takes_up_the_same_table(site, empty_database, person):
    person.sit("richman").wait_for_turn().move(person.legal[-1])
    with serving(empty_database) as other:
        person.client.base_url = other.url
        assert person.client.get(person.url).json()["frames"] == person.frames
        result = person.play_out()
    replay = Replay.from_json(site.get(f"{person.url}/replay").json())
    assert (replay.places, replay.scores) == (result["places"], result["scores"])


def test_stale_repeated_and_illegal_moves_change_nothing(person):
    person.sit("kadi", tutorial=True)
    before = person.client.get(person.url).json()
    assert "spades" in refused(person.post("moves", action="3H"), 422)
    assert "no action" in refused(person.post("moves", action="win"), 422)
    assert "lesson" in refused(person.post("moves", action="draw"), 422)
    refused(person.post("moves", action="QS", step=1), 409)
    refused(person.post("moves", action="QS", step=-1), 422)
    refused(person.post("stand-in"), 409)
    assert person.client.get(person.url).json() == before

    person.move("QS")
    assert "moved on" in refused(person.post("moves", action="4S", step=0), 409)
    person.move("4S")
    person.move("end")
    assert "not your turn" in refused(person.post("moves", action="4H"), 409)
    refused(person.client.get(f"{person.url}/hint", params={"step": person.step}), 409)


def test_only_one_of_racing_moves_is_kept(database):
    with serving(database) as site, ThreadPoolExecutor(6) as pool:
        person = Person(site.url).sit("shenzhen")
        answers = pool.map(lambda _: person.post("moves", action=person.legal[0]), range(6))
        assert sorted(answer.status_code for answer in answers) == [200, *[409] * 5]
        assert len(person.client.get(person.url).json()["frames"]) == 2


def test_nobody_else_can_see_or_act_at_a_table(site, person):
    person.sit("kadi")
    stranger = Person(site.url).sit("kadi")
    own_key = {"Cookie": f"cardarena_table={stranger.client.cookies['cardarena_table']}"}
    for headers in ({}, own_key):
        for route in ("", "/hint?step=0", "/why?step=0", "/why-not?step=0&card=AS"):
            refused(stranger.client.get(person.url + route, headers=headers), 403)
        for route in ("moves", "advance", "stand-in"):
            body = {"step": 0, "action": "draw"}
            refused(stranger.client.post(f"{person.url}/{route}", json=body, headers=headers), 403)
        refused(stranger.client.delete(person.url, headers=headers), 403)
    forged = {"Sec-Fetch-Site": "cross-site"}
    body = {"step": 0, "action": "draw"}
    refused(person.client.post(f"{person.url}/moves", json=body, headers=forged), 403)
    for route in ("replay", "frames"):
        refused(person.client.get(f"{person.url}/{route}"), 409)
    assert "HttpOnly" in person.order("kadi").headers["set-cookie"]


@pytest.mark.parametrize(
    ("game", "bots", "more", "status", "words"),
    [
        ("chess", [], {}, 422, "chess"),
        ("kadi", [], {}, 422, "seats 2 to 5"),
        ("kadi", ["house:nobody"], {}, 422, "nobody"),
        ("kadi", ["kadi/ada/first"], {}, 404, "ada/first is not here to play"),
        ("kadi", ["house:steady"], {"seat": 2}, 422, "no seat 2"),
        ("kadi", ["house:steady"], {"options": {"hand_size": "9"}}, 422, "hand_size"),
        ("kadi", ["house:steady"], {"you": {"avatar": "../x"}}, 422, "avatar"),
        ("richman", ["house:tempo=0+combo=0"] * 3, {}, 422, "above 0"),
    ],
)
def test_a_bad_order_is_explained(person, game, bots, more, status, words):
    assert words in refused(person.order(game, bots, **more), status)


def test_open_tables_are_capped_and_freed(database):
    with serving(database, open_tables=3, tables_an_address=2, behind_proxy=True) as site:
        ada, bob = Person(site.url), Person(site.url)
        bob.client.headers["X-Forwarded-For"] = "bob's address"
        ada.sit("kadi").sit("shenzhen")
        assert "one address" in refused(ada.order("kadi"), 429)
        bob.sit("kadi")
        assert "every table" in refused(bob.order("kadi"), 429)

        assert bob.client.delete(bob.url).status_code == 204
        bob.sit("kadi")
        ada.move("resign")
        finished = ada.url
        ada.sit("kadi")

        with database.writing() as session:
            session.exec(update(PersonsTableRow).values(played_at=now() - timedelta(hours=2)))
        bob.sit("kadi").sit("kadi")
        refused(ada.client.get(ada.url), 404)
        assert site.get(f"{finished}/replay").status_code == 200


@pytest.mark.parametrize("game", ["kadi", "kaboom", "gostop", "richman"])
def test_the_browser_gets_only_cards_that_the_rules_showed_its_seat(empty_database, person, game):
    """The oracle is the rules' own note of who saw what, and no scene, event or view."""
    person.sit(game, seat=1)
    checked, some_were_hidden = 0, False
    while True:
        person.wait_for_turn()
        with empty_database.reading() as session:
            row = session.get_one(PersonsTableRow, person.id)
        state = game_of(row.spec()).new(row.secret)
        for action in row.actions:
            state.apply(action)
        codes = [card.code for card in state.game.cards]
        seen = {codes[c] for line in state.log if line.seen_by & 0b10 for c in line.cards or ()}
        sent = json.dumps(person.frames[checked:])
        assert set(re.findall(r'"(\w+)"', sent)) & set(codes) <= seen
        assert row.secret.hex() not in sent
        checked, some_were_hidden = len(person.frames), some_were_hidden or seen < set(codes)
        if state.over:
            break
        person.move("kaboom" if "kaboom" in person.legal else person.legal[0])
    assert some_were_hidden


def test_a_move_of_several_cards_is_one_frame_to_others(person):
    person.sit("kadi", tutorial=True)
    for lesson in tutorial_of("kadi").lessons[:6]:
        person.wait_for_turn().move(lesson.action)
    (frame,) = person.wait_for_turn().progress["frames"]
    assert frame["events"][0]["cards"] == ["8H", "QH", "9H"]
    assert frame["step"] == person.frames[-2]["step"] + 1


def test_reasons_wait_for_the_rounds_end_or_a_peek(person):
    person.sit("richman", ["house:tempo=2+combo=1+beginner=1"] * 3, options={"rounds": "2"})
    person.wait_for_turn().move(person.legal[-1])
    person.wait_for_turn()
    frame = next(each for each in person.frames if each["events"][0]["explained"])
    why = f"{person.url}/why?step={frame['step']}"
    assert "hidden" in refused(person.client.get(why), 409)
    reasons = person.client.get(f"{why}&peek=true").json()
    assert (reasons["move"] == "Pass") == (frame["events"][0]["kind"] == "pass")
    assert [vote["behaviour"] for vote in reasons["votes"]] == ["tempo", "combo", "beginner"]

    while not any(each["scores"] for each in person.wait_for_turn().frames):
        person.move(person.legal[-1])
    assert person.client.get(why).json() == reasons
    refused(person.client.get(f"{person.url}/why?step=0"), 404)


@pytest.mark.parametrize("game", game_names())
def test_a_tutorials_script_gives_the_learner_just_its_lessons(person, game):
    tutorial = tutorial_of(game)
    person.sit(game, tutorial=True)
    assert person.progress["order"]["seat"] == LEARNER
    for lesson in tutorial.lessons:
        assert person.wait_for_turn().progress["coaching"]["text"] == lesson.text
        person.move(lesson.action)
    assert person.wait_for_turn().progress["coaching"]["text"] == tutorial.closing


@pytest.mark.parametrize("game", ["kaboom", "gostop", "richman", "oogaah"])
def test_a_searching_bot_gives_its_reasons(person, game):
    person.sit(game, ["house:search", *["house:steady"] * (game_type(game).ladder_seats - 2)])
    for _ in range(4):
        person.wait_for_turn().move(person.legal[0])
    frame = next(f for f in person.frames if any(e["explained"] for e in f["events"]))
    why = f"{person.url}/why?step={frame['step']}&peek=true"
    reasons = person.client.get(why).raise_for_status().json()
    assert all(vote["summary"] for vote in reasons["votes"])
    assert reasons["move"] in [vote["move"] for vote in reasons["votes"]]


def test_a_search_in_another_process_is_worked_out_again_exactly(person):
    person.sit("gostop", ["house:search"] * 2).play_out()
    names = {card.code: card.name for card in game_type("gostop").cards}
    plays = [f for f in person.frames if f["events"][0]["explained"]]
    for frame in [each for each in plays if each["events"][0]["kind"] == "play"]:
        reasons = person.client.get(f"{person.url}/why?step={frame['step']}").json()
        assert names[frame["events"][0]["cards"][0]] in reasons["move"]
    assert len(plays) > 4


def test_a_move_is_taken_back_only_in_a_game_of_one_seat(database):
    with serving(database, tables_an_address=2) as site:
        person = Person(site.url).sit("shenzhen")
        assert "no move" in refused(person.post("undo"), 409)
        person.move("resign")
        ended, other = person.step, Person(site.url).sit("kadi")
        other.move("draw")
        refused(other.post("undo"), 409)
        spare = Person(site.url).sit("kadi")
        assert "one address" in refused(person.post("undo"), 429)
        spare.client.delete(spare.url)
        assert person.post("undo").json()["frames"] == person.frames[:1]
        refused(person.post("undo", step=ended), 409)
        refused(site.get(f"{person.url}/replay"), 409)


def test_like_names_are_told_apart_and_still_make_a_rematch(person):
    twin = {"name": "x" * 20, "bot": "house:steady"}
    view = person.sit("kadi", opponents=[twin, twin]).progress
    assert len({player["name"] for player in view["players"]}) == 3
    assert person.order(**view["order"]).status_code == 201
