import csv
import io
import json
from collections import Counter
from datetime import timedelta
from zipfile import ZipFile

import pytest
from sqlalchemy import update

from cardarena.kit.views import as_json
from cardarena.match.replay import Replay
from cardarena_services.db.database import now
from cardarena_services.features.ratings.models import Ranking
from harness.dashboard import serving
from harness.support import ROOT
from tests.web.site import LOG, MARKUP, History

BOT = "/api/v1/ladders/kadi/bots/ada/first"
MINE = "/api/v1/me/bots/kadi/first"


def get(web, path, **query):
    return web.get(path, params=query).raise_for_status().json()


def every_row(web, path, **query):
    page = get(web, path, **query)
    more = page["next_cursor"] is not None
    rest = every_row(web, path, **query | {"cursor": page["next_cursor"]}) if more else []
    return page["rows"] + rest


def bearer(history, owner):
    return {"Authorization": f"Bearer {history.tokens[owner]}"}


def test_a_bots_results_agree_with_its_tables_on_both_databases(database):
    match = History(database, ["kadi"]).matches["kadi"]
    with serving(database) as web:
        tables = get(web, f"/api/v1/matches/{match}/tables")["rows"]
        places = [
            [p for _, p in sorted(zip(t["entrants"], t["places"], strict=True))] for t in tables
        ]
        won = [(own < other) + (own == other) / 2 for own, *others in places for other in others]
        [record] = get(web, f"{BOT}/opponents")["rows"]
        assert (record["games"], record["share"]) == (6, pytest.approx(sum(won) / 6))
        matrix = get(web, "/api/v1/ladders/kadi/head-to-head")
        own = [bot["owner"] for bot in matrix["bots"]].index("ada")
        assert matrix["scores"][own][1 - own]["share"] == pytest.approx(record["share"])
        [fault] = get(web, f"{BOT}/faults")["rows"]
        assert (fault["match"], fault["table"], fault["kind"]) == (match, 0, "illegal_action")
        assert get(web, f"{BOT}/faults", version=1)["rows"] == []
        profile = get(web, BOT)
        assert profile["shown"]["fault_rate"] == pytest.approx(1 / 3)
        assert {point["version"] for point in profile["history"]} == {1, 2}
        rows = get(web, "/api/v1/ladders/kadi", older=True)["rows"]
        assert [row["rank"] for row in rows if row["status"] == "active"] == [1, 2]
        assert [row["version"] for row in rows if row["rank"] is None] == [1]


def test_cursors_give_every_row_once(web, history):
    match = f"/api/v1/matches/{history.matches['kadi']}"
    for path, query in [
        ("/api/v1/ladders/kadi", {"older": True}),
        ("/api/v1/matches", {}),
        ("/api/v1/ladders/kadi/bots/house/house:steady/matches", {}),
        ("/api/v1/ladders/kadi/bots/house/house:steady/opponents", {}),
        (f"{match}/tables", {}),
        (f"{match}/tables/0/frames", {"seat": 1}),
    ]:
        whole = get(web, path, **query)["rows"]
        assert len(whole) > 1
        assert every_row(web, path, **query, limit=1 + len(whole) // 5) == whole


def test_the_csv_holds_the_ladder(web):
    saved = csv.DictReader(io.StringIO(web.get("/api/v1/ladders/kadi/standings.csv").text))
    rows = get(web, "/api/v1/ladders/kadi")["rows"]
    assert [(r["bot"], float(r["low"])) for r in saved] == [(r["bot"], r["low"]) for r in rows]


def test_history_streams_replays_and_can_be_narrowed(web, history):
    def lines(**query):
        answer = web.get("/api/v1/ladders/kadi/history.jsonl", params=query).raise_for_status()
        return [json.loads(line) for line in answer.text.splitlines()]

    everything = lines()
    assert len(everything) == 6
    assert all("ada/first" in Replay.from_json(line).players for line in everything)
    assert lines(since=everything[-1]["finished_at"]) == everything[3:]
    assert lines(bot="ada/first") == everything
    assert lines(bot="house:random") == []
    standings = get(web, "/api/v1/ladders/kadi", older=True)["rows"]
    played = Counter(
        each
        for line in everything
        if line["rated"] and line["purpose"] == "ladder"
        for each in set(zip(line["players"], line["versions"], strict=True))
    )
    own = {
        ("ada/first", row["version"]): row["tables"] for row in standings if row["owner"] == "ada"
    }
    assert len(own) == 2 and own.items() <= played.items()
    too_early = {"since": "0001-01-01T00:00:00+14:00"}
    assert web.get("/api/v1/ladders/kadi/history.jsonl", params=too_early).status_code == 422


def test_a_seats_frames_are_that_seats_scenes(web, history):
    table = f"/api/v1/matches/{history.matches['kaboom']}/tables/1"
    replay = Replay.from_json(get(web, f"{table}/replay"))
    scenes = [as_json(state.scene(2)) for state in replay.positions()]
    frames = every_row(web, f"{table}/frames", seat=2)
    assert all(frame["scene"] == scenes[frame["step"]] for frame in frames)
    assert frames[-1]["step"] == len(scenes) - 1
    *_, end = replay.positions()
    assert sum(len(frame["events"]) for frame in frames) == len(end.log)


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
@pytest.mark.parametrize(
    ("path", "status", "advice"),
    [
        ("/ladders/chess", 404, "choose from kadi"),
        ("/ladders/%00%3Cb%3E", 404, "choose from kadi"),
        ("/ladders/kadi?cursor=x", 422, "valid integer"),
        ("/ladders/kadi/bots/ada/none", 404, "has no bot ada/none"),
        ("/ladders/kadi/bots/ada/first?version=9", 404, "choose from 2, 1"),
        ("/ladders/kadi/seasons/fall", 404, "choose from spring"),
        ("/matches/999", 404, "no match 999"),
        (f"/matches/{10**30}", 422, "less than"),
        ("/nowhere", 404, "nothing at"),
    ],
)
def test_a_bad_address_is_explained(web, prefix, path, status, advice):
    answer = web.get(prefix + path)
    assert (answer.status_code, advice in answer.text) == (status, True), answer.text
    assert answer.headers["content-type"].startswith("application/json" if prefix else "text/html")
    assert "default-src 'none'" in answer.headers["content-security-policy"]


def test_a_table_seat_or_step_that_is_not_there_is_explained(web):
    assert "has tables 0 to 2" in web.get("/matches/1/tables/3").text
    assert "choose from 0 to 2" in web.get("/api/v1/matches/1/tables/0/frames?seat=3").text
    assert "past the end" in web.get("/matches/1/tables/0?step=99999").text


def test_only_its_owner_reads_a_log_or_retires_a_bot(web, history):
    assert web.get(f"{MINE}/logs", headers=bearer(history, "ada")).json()["rows"][0]["log"] == LOG
    assert web.get(f"{MINE}/logs", headers=bearer(history, "bob")).status_code == 404
    assert web.get(f"{MINE}/logs").status_code == 401
    assert web.delete(MINE, headers=bearer(history, "bob")).status_code == 404
    names = {"ladder": "kadi", "game": "kadi", "owner": "ada", "bot": "first", "season": "spring"}
    for route, methods in get(web, "/openapi.json")["paths"].items():
        own = route.startswith(("/api/v1/me/", "/api/v1/play/"))
        absent_here = route.endswith(("/runtime", "/knockout"))
        if "get" in methods and route.startswith("/api") and not (own or absent_here):
            path = route.format(**names, match=history.matches["kadi"], table=0)
            text = web.get(path, headers=bearer(history, "ada")).raise_for_status().text
            assert not any(secret in text for secret in ("own notes", "token", "ca_")), path
            assert "was not offered" not in text, path


def test_retiring_twice_from_the_page_is_no_error(own_history):
    cookie = {"Cookie": f"cardarena_token={own_history.tokens['ada']}"}
    with serving(own_history.database) as web:
        for _ in range(2):
            answer = web.post("/me/bots/kadi/first/retire", headers=cookie | {"Origin": web.url})
            assert (answer.status_code, answer.headers["location"]) == (303, "/me")
        again = web.delete(MINE, headers=bearer(own_history, "ada"))
        assert (again.status_code, "nothing to retire" in again.text) == (409, True)


def test_a_match_in_play_shows_no_table_and_old_ratings_show_their_age(own_history):
    running = own_history.start("kadi", own_history.enter("kadi", "second")).id
    with serving(own_history.database) as web:
        assert get(web, f"/api/v1/matches/{running}/tables")["rows"] == []
        assert web.get(f"/api/v1/matches/{running}/tables/0/replay").status_code == 404
        assert f"/matches/{running}" in web.get("/").text
        watched = web.get("/ladders/kadi/watch").headers["location"]
        assert watched.startswith(f"/matches/{own_history.matches['kadi']}/")
        before = get(web, "/api/v1/ladders/kadi")
        own_history.play("kadi", own_history.enter("kadi", "third"), rate=False)
        with own_history.database.writing() as session:
            session.exec(update(Ranking).values(fitted_at=now() - timedelta(hours=2)))
        after = get(web, "/api/v1/ladders/kadi")
        assert (before["stale"], after["stale"]) == (False, True)
        assert [row["rating"] for row in after["rows"]] == [row["rating"] for row in before["rows"]]
        assert "2 hours ago" in web.get("/ladders/kadi").text


@pytest.mark.parametrize(
    "headers", [{}, {"Origin": "http://elsewhere.test"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_a_cookie_acts_only_from_the_arenas_own_pages(web, history, headers):
    cookie = {"Cookie": f"cardarena_token={history.tokens['ada']}"}
    assert web.post("/me/bots/kadi/first/retire", headers=cookie | headers).status_code == 403
    assert web.delete(MINE, headers=cookie | headers).status_code == 403
    assert web.post("/me/sign-out", headers=cookie | {"Origin": web.url}).status_code == 303


def test_behind_https_the_cookie_is_secure_and_the_plain_wheel_is_offered(history, tmp_path):
    for tag in ("py3-none-any", "cp311-cp311-linux_x86_64"):
        (tmp_path / f"cardarena-1.0-{tag}.whl").write_text(tag)
    with serving(history.database, public_url="https://arena.test", wheel_folder=tmp_path) as web:
        answer = web.post("/me/sign-in", data={"token": f" {history.tokens['bob']}\n"})
        flags = set(answer.headers["set-cookie"].lower().split("; "))
        assert {"secure", "httponly", "samesite=lax"} <= flags
        wheel = get(web, "/api/v1/arena")["wheel_url"]
        assert f"pip install {wheel}" in web.get("/").text
        assert web.get(wheel.removeprefix("https://arena.test")).text == "py3-none-any"


def test_a_large_body_is_refused_with_or_without_a_stated_length(web, history):
    stated = web.put(MINE, content=bytes(2**20 + 1), headers=bearer(history, "ada"))
    assert (stated.status_code, "limit of 1 MB" in stated.text) == (413, True)
    assert web.post("/api/v1/owners", content=iter([bytes(40_000)] * 2)).status_code == 413


def test_a_name_that_is_markup_is_refused_as_text(web):
    answer = web.post("/me/sign-up", data={"name": MARKUP})
    assert (answer.status_code, "&lt;img" in answer.text, MARKUP in answer.text) == (
        422,
        True,
        False,
    )


def test_the_contracts_rules_and_cards_are_served(web):
    source = (ROOT / "proto/cardarena/v1/arena.proto").read_bytes()
    assert web.get("/proto/cardarena/v1/arena.proto").content == source
    packed = ZipFile(io.BytesIO(web.get("/proto.zip").content))
    assert packed.read("proto/cardarena/v1/arena.proto") == source
    assert web.get("/proto/..%2Fpyproject.toml").status_code == 404
    assert (
        get(web, "/api/v1/games/kadi")["rules"]
        == (ROOT / "src/cardarena/games/kadi/rules.md").read_text()
    )
    assert "max-age" in web.get("/cards/kadi/classic/%3F.svg").headers["cache-control"]
    assert web.get("/cards/kadi/classic/1Z.svg").status_code == 404
