"""What a season says of itself, for its page and for the operator."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sqlmodel import Session

from cardarena.house import PREFIX
from cardarena.ranking.final import SURE, SURE_DEVIATIONS
from cardarena.ranking.pairs import circles_among
from cardarena.ranking.scale import ANCHOR_RATING, ELO, at_a_table
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES
from cardarena.text import counted
from cardarena_services.features.bots.shapes import Named, name_fields
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.ratings.models import PairTotal
from cardarena_services.features.ratings.standings import head_to_head_of, pairs_among
from cardarena_services.features.seasons.entries import final_standings, sanction_on
from cardarena_services.features.seasons.fixtures import Fixtures, tables_uncounted
from cardarena_services.features.seasons.hiding import hides_season
from cardarena_services.features.seasons.models import Ending, Season, SeasonEntry, SeasonStatus
from cardarena_services.features.seasons.shapes import SeasonFacts, SeasonResult, SeasonStanding

_ENDINGS = {
    Ending.SETTLED: "the order is settled",
    Ending.BUDGET: "its budget of tables was spent before the order was settled",
    Ending.STOPPED: "the operator stopped the final before the order was settled",
    Ending.NO_ENTRIES: "it had no entries that could play",
}
_MOST_HEAD_TO_HEAD = 16


def season_facts(season: Season) -> SeasonFacts:
    ending = season.ending if season.status == SeasonStatus.CLOSED else None
    return SeasonFacts(
        **season.model_dump(exclude={"ending"}),
        ending=ending,
        has_knockout=season.tie_budget > 0,
        ended_because=_ENDINGS[ending] if ending else "",
        order_settled=ending is not None and season.order_settled,
    )


def season_result(session: Session, season: Season) -> SeasonResult:
    facts, entries = season_facts(season), final_standings(session, season)
    named = {each.id: Named(**name_fields(owner, bot, each)) for _, each, bot, owner in entries}
    ranked = [entry.version_id for entry, *_ in entries if entry.rank]
    pairs = pairs_among(session, season.ranking_id or 0, ranked)
    leaders = {version_id: named[version_id] for version_id in ranked[:_MOST_HEAD_TO_HEAD]}
    return SeasonResult(
        **facts.model_dump(),
        rows=standings_in(session, season),
        hidden=hides_season(session, season),
        waiting_for=_waiting_words(session, season, named),
        unit=season.unit,
        capped_at=season.capped_at,
        scale=_scale_words(season) if ranked else "",
        head_to_head=head_to_head_of(leaders, pairs, season.unit, zero_sum=season.zero_sum),
        circles=[[named[at] for at in circle] for circle in _circles(season, ranked, pairs)],
    )


def standings_in(session: Session, season: Season) -> list[SeasonStanding]:
    uncounted = tables_uncounted(session, season)
    return [
        SeasonStanding(
            **name_fields(owner, bot, version),
            **entry.model_dump(),
            level_with_next=is_level_with_next(season, entry),
            sanction=sanction_on(owner, version),
            tables_uncounted=uncounted.get(version.id, 0),
        )
        for entry, version, bot, owner in final_standings(session, season)
    ]


def is_level_with_next(season: Season, entry: SeasonEntry) -> bool:
    return not season.order_settled and (entry.beats_next or 1) < SURE


def _waiting_words(session: Session, season: Season, named: Mapping[int, Named]) -> str:
    if season.status != SeasonStatus.FINAL or hides_season(session, season):
        return ""
    ladder = session.get_one(Ladder, season.ladder_id)
    lacking, failure = Fixtures(session, ladder, season).holding_up()
    if not lacking:
        return ""
    owed = Counter(
        named[entry].owner + "/" + named[entry].bot for each in lacking for entry in each.lineup
    )
    most = ", ".join(name for name, _ in owed.most_common(ladder.seats))
    most += " and others" * (len(owed) > ladder.seats)
    words = f"Round {lacking[0].round + 1} waits for {counted(len(lacking), 'lineup')}, with {most}"
    if ladder.paused:
        return f"{words}. The ladder is paused."
    return f"{words}. A match failed: {failure}." if failure else f"{words}."


def _scale_words(season: Season) -> str:
    if season.unit != ELO:
        words = f"A rating is the entry’s mean {at_a_table(season.unit)} in this final"
        if season.capped_at:
            words += (
                f", capped at ±{season.capped_at:g} against each rival. Winnings are not capped"
            )
        return f"{words}."
    if season.anchor:
        return f"{PREFIX}{season.anchor} filled empty seats, and is at {ANCHOR_RATING:.0f}."
    return (
        f"No house bot played, so this final has its own Elo scale: the entries’ mean is "
        f"{ANCHOR_RATING:.0f}, and ratings cannot be compared with the ladder’s."
    )


def _circles(season: Season, ranked: Sequence[int], pairs: Sequence[PairTotal]) -> list[list[int]]:
    beats = []
    for pair in pairs:
        lead = pair.first_wins - pair.games / 2 if season.unit == ELO else pair.first_lead
        if pair.games >= PROVISIONAL_TABLES and lead**2 > SURE_DEVIATIONS**2 * pair.spread:
            first, second = pair.first_id, pair.second_id
            beats.append((first, second) if lead > 0 else (second, first))
    return circles_among(ranked, beats)
