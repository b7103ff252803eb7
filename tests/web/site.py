"""The dashboard alone, on a database of matches that were really played."""

import secrets

from sqlalchemy import update
from sqlmodel import select

from cardarena.house import house_bot
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.replay import Replay
from cardarena.match.spec import game_of
from cardarena.match.table import final_places
from cardarena.v1.play_pb2 import FAULT_KIND_ILLEGAL_ACTION
from cardarena_services.db.database import now
from cardarena_services.features.accounts.owners import find_owner, sign_up
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.bots.versions import activate, bot_named, find_bot, version_with
from cardarena_services.features.ladders.lookup import enabled_ladders, ladder_named
from cardarena_services.features.ladders.models import Rules
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Entrant, Match, Purpose, Queue
from cardarena_services.features.matches.results import record_result
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.features.seasons.models import Season, SeasonStatus
from harness.played import open_season
from harness.support import wait_until

MARKUP = '<img src=x onerror="alert(1)">'
LOG = f"ada's own notes {MARKUP}"


class History:
    """ada has a bot `first` on each ladder. At kadi it has two versions, and one forfeit."""

    def __init__(self, database, games=None):
        self.database = database
        with database.writing() as session:
            self.tokens = {name: sign_up(session, name)[1] for name in ("ada", "bob")}
            games = games or [ladder.name for ladder in enabled_ladders(session)]
        self.play("kadi", self.enter("kadi"))
        self.matches = {g: self.play(g, self.enter(g), faulty=g == "kadi") for g in games}
        with database.writing() as session:
            ladder = ladder_named(session, "kadi")
            open_season(session, ladder, "spring", table_budget=0, closes_at=now())
            advance_seasons(session, [])
            # Until it closes, its ladder's replays would be sealed.
            session.exec(
                update(Season).values(status=SeasonStatus.CLOSED, closed_at=now(), ending="budget")
            )

    def enter(self, ladder, name="first"):
        with self.database.writing() as session:
            ada = find_owner(session, "ada")
            bot = bot_named(session, ladder_named(session, ladder), ada, name)
            version, _ = version_with(session, bot, BotKind.HOSTED, secrets.token_hex())
            activate(session, version)
            return version.id

    def start(self, ladder_name, version_id):
        with self.database.writing() as session:
            ladder = ladder_named(session, ladder_name)
            steady = find_bot(session, ladder, "house", "house:steady")
            rival = session.exec(select(BotVersion.id).where(BotVersion.bot_id == steady.id)).one()
            lineup = [version_id, *[rival] * max(1, ladder.seats - 1)]
            match = Match(
                **ladder.model_dump(include=set(Rules.model_fields)),
                ladder_id=ladder.id,
                ranking_id=running_ranking(session, ladder.id).id,
                purpose=Purpose.LADDER,
                queue=Queue.HOUSE,
                tables=len(lineup),
                rotated=False,
            )
            session.add(match)
            session.flush()
            for number, version in enumerate(lineup):
                session.add(Entrant(match_id=match.id, number=number, version_id=version))
        with self.database.writing() as session:
            return leases.claim(session, match.id, "test", 600)

    def play(self, ladder, version_id, *, faulty=False, rate=True, note=None):
        match = self.start(ladder, version_id)
        game, secret = game_of(match.spec()), bytes([match.id]) * 16
        styles = ["beginner" if game.solo else "random", *["steady"] * (match.tables - 1)]
        players = [HousePlayer(house_bot(game.name, style)) for style in styles]
        [leg] = plan_match(game, len(players), match.tables, secret, rotate=False)
        outcome = play_leg(MatchTerms(str(match.id), game, None, secret), leg, players)
        for table in outcome.tables if note else ():
            _note_every_move(game, table, note)
        if faulty:
            _forfeit_first_table(game, outcome)
        with self.database.writing() as session:
            assert record_result(session, match, outcome, [LOG, *[""] * (len(players) - 1)])
        if rate:
            refitter = Refitter(self.database)
            wait_until(lambda: refitter.refit(match.ranking_id), "a fit")
        return match.id


def _note_every_move(game, table, note):
    """`note` takes an entrant's number."""
    for position, step, *_ in Replay.of(game, table, "abcdefghi").decisions():
        table.notes.add(position=position, at_action=step, text=note(table.plan.seating[position]))


def _forfeit_first_table(game, outcome):
    table = next(each for each in outcome.tables if each.plan.table == 0)
    position = list(table.plan.seating).index(0)
    fault = {"kind": FAULT_KIND_ILLEGAL_ACTION, "reason": f"{MARKUP} was not offered"}
    table.forfeits.add(position=position, fault=fault, at_action=0)
    table.places[:] = final_places(game, list(table.scores), [position])
