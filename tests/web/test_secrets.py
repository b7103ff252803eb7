"""Every route and gRPC call, as a stranger and as a rival, in each state of a season.

They are read from the app and the contract, so a new one is walked too. A parameter that is not
in `Arena.values` fails the test until it is given a value there.
"""

import json
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import timedelta

import grpc
import httpx
import pytest
from fastapi.routing import iter_route_contexts
from google.protobuf.message_factory import GetMessageClass
from sqlalchemy import update
from sqlmodel import select

from cardarena.house.bot import HouseBot
from cardarena.match.histories import training_rows
from cardarena.match.replay import Replay
from cardarena.match.spec import game_of
from cardarena.v1 import arena_pb2
from cardarena_services.db.database import Database, now
from cardarena_services.db.schema import migrate
from cardarena_services.features.accounts.members import issue_token
from cardarena_services.features.accounts.models import Member
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.matches.models import BotLog, Entrant, Match, PlayedTable
from cardarena_services.features.organising import people, seasons
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.ratings.models import Ranking, Rating, RatingPoint
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.seasons.models import Season, SeasonEntry
from cardarena_services.runtime.peers import is_serving
from cardarena_services.runtime.settings import Settings
from cardarena_services.web.service import create_app
from harness.dashboard import serving
from harness.played import add_bot, add_match, house_version
from harness.support import CARDARENA, free_port, wait_until
from tests.features.seasons.contest import Contest

PASSWORD = "twenty-four characters or more"
OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}
FOLDS = HouseBot(lambda turn: turn.legal[0], "No card of its table is ever shown.")
CALLS = arena_pb2.DESCRIPTOR.services_by_name["ArenaService"].methods
QUERIES = ("", "?seat=0", "?seat=1", "?format=phh")
NAME_EVERY_CARD = ("/api/v1/games/", "/rules/")
RATING, LUCK, LOG = 4321.0, 8765.0, "for its owner's eyes"


class Arena:
    """o0 is watched by a stranger, and by o1, who sat at its table."""

    def __init__(self, folder):
        self.file = folder / "arena.db"
        self.database = Database(f"sqlite:///{self.file}")
        migrate(self.database)
        ladder = 'game = "holdem"\noptions = { hands = 1 }\nseats = 2\n'
        ladder += '[ladders.backroom]\ngame = "kadi"'
        self.contest = Contest(self.database, folder, [FOLDS] * 3, 24, ladder=ladder)
        self.routes = list(iter_route_contexts(create_app(Settings(), self.database).routes))
        self.organiser = Organiser(self.database, "a test")
        watched, rival, _ = self.contest.ids
        live = add_bot(self.database, "o1", "live", BotKind.CONNECTED, "cup")
        steady = house_version(self.database, "steady", "cup")
        add_match(self.database, {live: FOLDS, steady: FOLDS}, 1, seed=2, ladder="cup")
        self.match = add_match(self.database, {watched: FOLDS, rival: FOLDS}, 1, 1, "cup")
        with self.database.writing() as session:
            session.exec(
                update(Season).values(closes_at=now() + timedelta(1), admits_connected=False)
            )
            session.exec(update(Match).values(rotated=False))
            session.add(BotLog(version_id=watched, match_id=self.match, text=LOG))
            member = session.exec(select(Member.id).where(Member.name == "o1")).one()
            self.token = issue_token(session, member)
            fingerprint = session.get(BotVersion, live).fingerprint
            ranking_id = session.get(Match, self.match).ranking_id
            table = session.get(PlayedTable, (self.match, 0))
        Refitter(self.database).refit(ranking_id)
        game = game_of(self.contest.ladder.spec())
        hole = game.new(table.secret).hand.holes[table.seating.index(0)]
        self.cards = [game.cards[card] for card in hole]
        self.values = {"ladder": "cup", "name": "cup", "season": "spring", "owner": "o0"}
        self.values |= {"bot": "bot", "member": "o0", "opponent": "o0/bot", "game": "holdem"}
        self.values |= {"table": 0, "number": 1, "person": 1, "style": "plain", "code": "2C"}
        self.hello = {"ladder": "cup", "bot": "live", "fingerprint": fingerprint, "table_limit": 0}

    def plant(self):
        """Figures that can be told wherever they show."""
        rated = dict.fromkeys(("rating", "low", "high"), RATING)
        with self.database.writing() as session:
            for model in (Rating, RatingPoint, SeasonEntry):
                session.exec(update(model).values(rated))
            session.exec(update(Ranking).values(fitted_revision=Ranking.revision))
            session.exec(update(PlayedTable).values(luck=[LUCK, LUCK]))
            session.exec(
                update(Entrant).where(Entrant.match_id == self.match).values(winnings=LUCK)
            )
            secrets = [
                s for of in (PlayedTable, Match) for s in session.exec(select(of.secret)) if s
            ]
            newest = session.exec(select(Match.id).where(Match.status == "finished")).all()
        self.matches = {self.match, max(newest)}
        self.signs = {
            "a secret": "|".join(each.hex() for each in secrets),
            "luck": r"(?<![\w.])876\d\b|\b8,765\b",
            "its cards": "|".join(f'"{card.code}"|{card.name}' for card in self.cards),
            "a rating": r"(?<![\w.:])4,?321\b",
            "its log": "for its owner.{1,5}s eyes",
            "the ladders": "backroom",
        }

    def shown(self, answers):
        """Each kind of thing that shows, with one place where it does."""
        self.plant()
        found, self.answers = {}, {}
        with closing(sqlite3.connect(self.file)) as live, closing(sqlite3.connect("")) as kept:
            live.backup(kept)
            for place, text, may_have_written in answers:
                self.answers[place] = text
                if may_have_written:
                    kept.backup(live)
                for kind, sign in self.signs.items():
                    if re.search(sign, text) and not (kind == "its cards" and self._other(place)):
                        found.setdefault(kind, place)
        return found

    def _other(self, place):
        """Whether the same cards may be there in their own right."""
        other_matches = (f"/matches/{each}/" for each in self.matches - {self.match})
        return any(part in place for part in (*NAME_EVERY_CARD, *other_matches))

    def pages(self, client, methods=("GET", "POST", "PUT", "DELETE")):
        for route in self.routes:
            for method in (route.methods or set()) & set(methods):
                for path in self._paths(route.path_format):
                    answer = client.request(method, path)
                    assert answer.status_code != 500, path
                    wrote = method != "GET" and answer.status_code < 400
                    yield f"{method} {path}", answer.text + _views_in(answer.text), wrote

    def _paths(self, pattern):
        filled = {pattern.format(**self.values, match=match) for match in self.matches}
        return [
            path + query
            for path in filled
            for query in QUERIES[: None if "{table}" in pattern else 1]
        ]

    def calls(self, server, token):
        metadata = [("authorization", f"Bearer {token}")] * bool(token)
        with grpc.insecure_channel(server, [("grpc.enable_http_proxy", 0)]) as channel:
            for method in CALLS:
                values = self.values | {"match_id": self.match, "hello": self.hello}
                own = values.keys() & method.input_type.fields_by_name.keys()
                request = GetMessageClass(method.input_type)(**{key: values[key] for key in own})
                call = channel.stream_stream(
                    f"/{method.containing_service.full_name}/{method.name}",
                    type(request).SerializeToString,
                    GetMessageClass(method.output_type).FromString,
                )
                told = []
                try:
                    told.extend(map(str, call(_held_open(request, method), 30, metadata)))
                except grpc.RpcError as error:
                    assert error.code() != grpc.StatusCode.UNKNOWN, error
                    told.append(error.details())
                yield method.name, "".join(told), True


def _held_open(request, method):
    """A stream that is answered by a stream must stay open to be heard out."""
    yield request
    if method.server_streaming:
        for _ in range(100):
            time.sleep(0.05)
            yield type(request)(heartbeat={})


def _views_in(text):
    """What a download holds, unpacked."""
    lines = [line for line in text.splitlines() if '"format":"cardarena-replay"' in line]
    replays = (Replay.from_json(json.loads(line)) for line in lines)
    return "".join(
        json.dumps(list(training_rows(each, 0, None)))
        + "".join(str(s.scene(None)) for s in each.positions())
        for each in replays
    )


@pytest.fixture
def arena(tmp_path):
    arena = Arena(tmp_path)
    arena.server, nowhere = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    settings = {
        "DATABASE_URL": f"sqlite:///{arena.file}",
        "SECRET": os.urandom(16).hex(),
        "LISTEN": arena.server,
        "RELAY_LISTEN": f"127.0.0.1:{free_port()}",
        "RUNNER_ADDRESS": nowhere,
        "MATCHMAKING_ADDRESS": nowhere,
    }
    environment = os.environ | {f"CARDARENA_{name}": value for name, value in settings.items()}
    with (
        serving(arena.database, organiser_password=PASSWORD) as arena.web,
        subprocess.Popen([CARDARENA, "serve", "gateway"], env=environment) as gateway,
    ):
        try:
            wait_until(lambda: is_serving(arena.server), "the Gateway to serve")
            yield arena
        finally:
            gateway.kill()


def test_nothing_hidden_shows_on_any_route_or_call_in_any_state_of_a_season(arena):
    def client(**headers):
        return httpx.Client(base_url=arena.web.url, trust_env=False, headers=OWN_PAGE | headers)

    def check(*, stranger, rival=None):
        """Exactly these show, which also proves that the walk would find each."""
        for token, allowed in (("", stranger), (arena.token, rival or stranger)):
            signed = {"Authorization": f"Bearer {token}", "Cookie": f"cardarena_token={token}"}
            with client(**signed if token else {}) as caller:
                found = arena.shown(arena.pages(caller))
            found = arena.shown(arena.calls(arena.server, token)) | found
            assert found.keys() == allowed, found

    contest, organiser = arena.contest, arena.organiser
    ladders, deals = {"the ladders"}, {"a secret", "luck", "its cards"}
    with client() as own:
        own.post("/organiser/sign-in", data={"password": PASSWORD})
        assert arena.shown(arena.pages(own, ["GET"])).keys() == arena.signs.keys()

    check(stranger=ladders | {"a rating"})
    people.set_audience(organiser, members_only=True)
    check(stranger=set(), rival=ladders | {"a rating"})
    people.set_audience(organiser, members_only=False)

    seasons.hide(organiser, "cup", None)
    check(stranger=ladders)
    assert "only the house and your own bots" in arena.answers["Challenge"]

    seasons.freeze(organiser, "cup")
    contest.play(contest.schedule()[0])
    assert contest.result().status == "final"
    check(stranger=ladders)
    seasons.unhide(organiser, "cup")
    check(stranger=ladders | {"a rating"})
    seasons.hide(organiser, "cup", None)

    contest.play_out()
    seasons.begin_knockout(organiser, "cup", "spring", 3, 4)
    for _ in range(5):
        for each in contest.schedule():
            contest.play(each)
    seasons.reveal(organiser, "cup", "spring")
    check(stranger=ladders | deals)

    seasons.unhide(organiser, "cup")
    check(stranger=ladders | deals | {"a rating"})
