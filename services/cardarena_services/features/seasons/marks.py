"""Each person's result in a season, as one CSV."""

from sqlmodel import Session

from cardarena.text import csv_text
from cardarena_services.features.accounts.invites import all_invited
from cardarena_services.features.accounts.roster import Person
from cardarena_services.features.bots.models import VersionStatus
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.entries import final_standings
from cardarena_services.features.seasons.models import Season, SeasonStatus

_HEADINGS = [
    "name",
    "email",
    "id",
    "team",
    "owner",
    "entry",
    "version",
    "rank",
    "rating",
    "low",
    "high",
    "surely_beat",
    "remark",
    "unit",
    "capped_at",
    "winnings",
    "undecided",
]


def marks_csv(session: Session, season: Season) -> str:
    """Everyone who was invited, and then any other owner who had an entry."""
    if season.status != SeasonStatus.CLOSED:
        raise NotNow(f"season {season.name} has not closed yet")
    results, rows = _results(session, season), []
    for each in (invited := all_invited(session)):
        person = Person.parse(each.invite.invitee, each.invite.student_id)
        absent = {"owner": each.owner.name, "remark": "no entry"} if each.owner else {}
        result = results.get(each.invite.owner_id or 0, absent or {"remark": "did not sign up"})
        who = {"name": person.name, "email": person.address, "id": person.student_id}
        rows.append(who | {"team": each.invite.team} | result)
    on_roster = {each.invite.owner_id for each in invited}
    rows += [result for owner_id, result in results.items() if owner_id not in on_roster]
    return csv_text(_HEADINGS, (map(row.get, _HEADINGS) for row in rows))


def _results(session: Session, season: Season) -> dict[int, dict[str, object]]:
    """By owner."""
    results: dict[int, dict[str, object]] = {}
    for entry, version, bot, owner in final_standings(session, season):
        figures = entry.model_dump(include={"rating", "low", "high", "winnings"})
        remark = entry.unranked_because and f"unranked: {entry.unranked_because}"
        if entry.rank and version.status == VersionStatus.DISQUALIFIED:
            remark = "disqualified after the final"
        results[owner.id] = {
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
    return results
