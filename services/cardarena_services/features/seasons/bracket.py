"""A knockout as it is shown."""

from collections.abc import Mapping

from sqlmodel import Session, col, select

from cardarena_services.features.bots.shapes import name_fields
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Match, MatchStatus
from cardarena_services.features.ratings.shapes import mean_lead
from cardarena_services.features.refusals import NotFound
from cardarena_services.features.seasons.entries import final_standings, sanction_on
from cardarena_services.features.seasons.hiding import hides_season
from cardarena_services.features.seasons.knockout import rounds_in, ties_of
from cardarena_services.features.seasons.models import Season, Tie
from cardarena_services.features.seasons.shapes import Bracket, Seed, TieFacts


def bracket_of(session: Session, season: Season) -> Bracket:
    """The revealed rounds' results, and who meets in the next."""
    if not (ties := ties_of(session, season)):
        raise NotFound(f"season {season.name} has no knockout")
    rounds, ladder = rounds_in(ties), session.get_one(Ladder, season.ladder_id)
    shown, hidden = season.rounds_revealed, hides_season(session, season)
    zero_sum = season.zero_sum and ladder.zero_sum
    seeds = {
        version.id: Seed(
            **name_fields(owner, bot, version),
            seed=None if hidden else entry.rank,
            sanction=sanction_on(owner, version),
        )
        for entry, version, bot, owner in final_standings(session, season, even_hidden=True)
    }
    grid = [[TieFacts() for _ in range(2 ** (rounds - at - 1))] for at in range(rounds)]
    for tie in ties:
        if tie.round <= shown:
            facts = grid[tie.round][tie.position]
            facts.entries = [seeds[each] for each in (tie.first_id, tie.second_id) if each]
            if tie.round < shown:
                _add_result(session, facts, tie, seeds, by_score=ladder.by_score, zero_sum=zero_sum)
            if (
                hidden
                and len(facts.entries) == 2
                and facts.entries[0].owner > facts.entries[1].owner
            ):
                facts.entries.reverse()
                facts.results.reverse()
    return Bracket(
        season=season.name,
        unit=ladder.unit,
        zero_sum=zero_sum,
        tie_budget=season.tie_budget,
        rounds_revealed=season.rounds_revealed,
        rounds=grid,
    )


def _add_result(
    session: Session,
    facts: TieFacts,
    tie: Tie,
    seeds: Mapping[int, Seed],
    *,
    by_score: bool,
    zero_sum: bool,
) -> None:
    facts.winner, facts.verdict = seeds.get(tie.winner_id or 0), tie.verdict
    finished = select(Match.id).where(Match.status == MatchStatus.FINISHED)
    facts.matches = sorted(session.exec(finished.where(col(Match.id).in_(tie.match_ids))))
    if tie.tables:
        even = 0.0 if by_score else 0.5
        lead = mean_lead(tie.lead, tie.tables, zero_sum=zero_sum)
        facts.tables, facts.results = tie.tables, [even + lead, even - lead]
