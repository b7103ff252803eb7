"""Each person's result in a season, as one CSV."""

from sqlmodel import Session, col, select

from cardarena.house import PREFIX
from cardarena.ranking.scale import Z_95
from cardarena.text import csv_text
from cardarena_services.features.accounts.invites import all_invited
from cardarena_services.features.accounts.roster import Person
from cardarena_services.features.bots.models import BotKind, VersionStatus
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.ratings.standings import standings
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
    running, entries = running_ranking(session, season.ladder_id), final_standings(session, season)
    house = [row for row in standings(session, running) if row.version.kind == BotKind.HOUSE]
    entered = col(Rating.version_id).in_([entry.version_id for entry, *_ in entries])
    ratings = session.exec(select(Rating).where(Rating.ranking_id == running.id, entered))
    lows = {
        each.version_id: each.rating - Z_95 * each.deviation
        for each in ratings
        if not each.provisional
    }
    results: dict[int, dict[str, object]] = {}
    for entry, version, bot, owner in entries:
        # Intervals that do not overlap, in the field as it is: a newcomer changes no mark.
        beaten = [
            row.bot.name.removeprefix(PREFIX)
            for row in house
            if version.id in lows
            and lows[version.id] > row.rating.rating + Z_95 * row.rating.deviation
        ]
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
            "surely_beat": " ".join(beaten),
            "remark": remark,
        }
    return results
