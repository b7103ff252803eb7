"""A closed season as one zip: standings.csv, and each hosted entry's code."""

from typing import IO
from zipfile import ZipFile

from cardarena.ranking.scale import Z_95
from cardarena.text import csv_text
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import BotKind, Upload
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.entries import final_standings
from cardarena_services.features.seasons.models import Season, SeasonStatus


def export_season(database: Database, season: Season, out: IO[bytes]) -> None:
    if season.status != SeasonStatus.CLOSED:
        raise NotNow(f"season {season.name} has not closed yet")
    with database.reading() as session:
        entries = final_standings(session, season)
    headings = "rank owner bot version status rating margin tables beats_next code"
    headings += " tie_break_tables unranked_because low high unit capped_at winnings"
    with ZipFile(out, "w") as bundle:
        rows = []
        for entry, version, bot, owner in entries:
            code = f"entries/{owner.name}.zip" if version.kind == BotKind.HOSTED else ""
            if code:
                with database.reading() as session:
                    bundle.writestr(code, session.get_one(Upload, version.fingerprint).archive)
            width = (entry.high or 0) - (entry.low or 0)
            margin = entry.deviation and min(Z_95 * entry.deviation, width)
            who = owner.name, bot.name, version.number, version.status
            figures = entry.rating, margin, entry.tables, entry.beats_next
            more = entry.tie_break_tables, entry.unranked_because
            scale = entry.low, entry.high, season.unit, season.capped_at, entry.winnings
            rows.append((entry.rank, *who, *figures, code, *more, *scale))
        bundle.writestr("standings.csv", csv_text(headings.split(), rows))
