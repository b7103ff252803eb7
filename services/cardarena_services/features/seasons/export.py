"""What a closed season gives the organiser: each person's marks, and its standings and code."""

from collections import defaultdict
from itertools import pairwise
from typing import IO
from zipfile import ZipFile

from sqlmodel import Session, select

from cardarena.ranking.scale import Z_95
from cardarena.text import csv_text
from cardarena_services.db.database import Database
from cardarena_services.features.accounts.invites import all_invited, person_of, roster_csv
from cardarena_services.features.accounts.models import Invite, Owner
from cardarena_services.features.accounts.owners import owners_by_team
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Upload
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.entries import final_standings, sanction_on
from cardarena_services.features.seasons.models import Season, SeasonStatus
from cardarena_services.features.seasons.results import is_level_with_next

_HEADINGS = [
    *("name", "email", "id", "team", "owner", "entry", "version", "rank", "rating", "low", "high"),
    *("surely_beat", "remark", "unit", "capped_at", "winnings", "undecided", "too_close_to_call"),
]


def marks_csv(session: Session, season: Season) -> str:
    """Everyone on the roster. A course system refuses a row for anyone else, so other owners'
    entries follow only if no roster's columns are kept."""
    if season.status != SeasonStatus.CLOSED:
        raise NotNow(f"season {season.name} has not closed yet")
    results, absences = _results(session, season), _absences(session, season)
    rows: list[tuple[Invite | None, dict[str, object]]] = []
    for invite, team, owner, version_id in (entered := _entered(session, season)):
        person = person_of(invite)
        result = results.get(version_id or 0) or {"owner": owner and owner.name}
        absence = owner and not version_id and absences.get(owner.id, "no entry")
        remarks = "did not sign up" * (not invite.owner_id), result.get("remark"), absence
        who = {"name": person.name, "email": person.address, "id": person.student_id, "team": team}
        rows.append((invite, who | result | {"remark": "; ".join(map(str, filter(None, remarks)))}))
    if not any(invite.cells for invite, *_ in entered):
        claimed = {version_id for *_, version_id in entered}
        rows += [(None, result) for at, result in results.items() if at not in claimed]
    return roster_csv(_HEADINGS, rows)


def unclaimed_warning(session: Session, season: Season) -> str:
    """Empty unless there is a roster, and an entry that is nobody's on it."""
    claimed = {version_id for *_, version_id in _entered(session, season)}
    entries = final_standings(session, season)
    names = ", ".join(owner.name for _, each, _, owner in entries if each.id not in claimed)
    if not (claimed and names):
        return ""
    return f"nobody on the roster gets the result of {names}: link each to their row (`admin link`)"


def _entered(
    session: Session, season: Season
) -> list[tuple[Invite, str, Owner | None, int | None]]:
    """Each person's team, its owner and its entry, as when the season closed."""
    entries = {owner.id: version.id for _, version, _, owner in final_standings(session, season)}
    teams, found = owners_by_team(session), []
    for each in all_invited(session):
        team, owner = each.invite.team, each.owner or teams.get(each.invite.team.casefold())
        version_id = entries.get(owner.id) if owner else None
        team, version_id = (each.invite.past or {}).get(str(season.id), (team, version_id))
        found.append((each.invite, team, owner, version_id))
    return found


def _absences(session: Session, season: Season) -> dict[int, str]:
    """By owner, the sanction that may be why they have no entry."""
    own = select(Owner, BotVersion).select_from(BotVersion).join(Bot).join(Owner)
    sanctioned = session.exec(own.where(Bot.ladder_id == season.ladder_id))
    return {owner.id: why for owner, version in sanctioned if (why := sanction_on(owner, version))}


def _results(session: Session, season: Season) -> dict[int, dict[str, object]]:
    """By version."""
    entries = final_standings(session, season)
    results: dict[int, dict[str, object]] = {}
    for entry, version, bot, owner in entries:
        figures = entry.model_dump(include={"rating", "low", "high", "winnings"})
        remark = entry.unranked_because and f"unranked: {entry.unranked_because}"
        if entry.rank and (sanction := sanction_on(owner, version)):
            remark = f"{sanction} after the final"
        results[version.id] = {
            "owner": owner.name,
            "entry": bot.name,
            "version": version.number,
            **{name: value and round(value, 2) for name, value in figures.items()},
            "unit": season.unit,
            "capped_at": season.capped_at,
            "rank": entry.rank,
            "surely_beat": entry.surely_beat,
            "undecided": entry.undecided,
            "remark": remark,
        }
    close = defaultdict(list)
    for (above, _, _, upper), (below, _, _, lower) in pairwise(entries):
        if is_level_with_next(season, above):
            close[above.version_id].append(lower.name)
            close[below.version_id].append(upper.name)
    for version_id, names in close.items():
        results[version_id]["too_close_to_call"] = f"with {' and '.join(names)}"
    return results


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
