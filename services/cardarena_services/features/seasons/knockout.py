"""A knockout among a closed season's leaders. It is for show: the final is the ranking of record.

Every round is played as soon as it can be, and is kept from sight until the organiser reveals it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import SystemRandom
from typing import Any

from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.bots.shapes import name_fields
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Match, MatchStatus
from cardarena_services.features.ratings.standings import mean_lead
from cardarena_services.features.refusals import NotFound, NotNow
from cardarena_services.features.seasons.comparisons import count_last_match
from cardarena_services.features.seasons.entries import final_standings, sanction_on
from cardarena_services.features.seasons.hiding import hides_season
from cardarena_services.features.seasons.lifecycle import SCHEDULING_LOCK
from cardarena_services.features.seasons.models import (
    Season,
    SeasonEntry,
    SeasonStatus,
    Tie,
    Verdict,
)
from cardarena_services.features.seasons.shapes import Bracket, Seed, TieFacts

MOST_SEEDS = 32


@dataclass(frozen=True)
class DueTie:
    tie: Tie
    ladder_id: int
    tables: int
    """What is left of its budget."""


def begin_knockout(session: Session, season: Season, top: int, tie_budget: int) -> int:
    """Gives the number of seeds. The best of them get any byes.

    While the standings are hidden they are drawn by lot, as a seeded bracket would give them away.
    """
    take_lock(session, SCHEDULING_LOCK)
    session.refresh(season)
    if not 2 <= top <= MOST_SEEDS:
        raise BadInput(f"a knockout takes 2 to {MOST_SEEDS} entries, not {top}")
    if season.status != SeasonStatus.CLOSED:
        raise NotNow(f"season {season.name} has not closed yet, so it has no seeds")
    if season.tie_budget:
        raise NotNow(f"season {season.name} already has a knockout")
    seeds = [
        version.id
        for entry, version, _, owner in final_standings(session, season)
        if entry.rank and not sanction_on(owner, version)
    ][:top]
    if len(seeds) < 2:
        raise NotNow(f"season {season.name} ranked fewer than two entries")
    if season.hidden_from:
        SystemRandom().shuffle(seeds)
    season.tie_budget, places = tie_budget, [0]
    while len(places) < len(seeds):
        places = [seed for each in places for seed in (each, 2 * len(places) - 1 - each)]
    for position, (first, second) in enumerate(zip(places[::2], places[1::2], strict=True)):
        tie = Tie(season_id=season.id, round=0, position=position, first_id=seeds[first])
        if second < len(seeds):
            tie.second_id = seeds[second]
        else:
            tie.winner_id, tie.verdict = tie.first_id, Verdict.BYE
        session.add(tie)
    _make_next_ties(session, season)
    return len(seeds)


def ties_of(session: Session, season: Season) -> Sequence[Tie]:
    own = select(Tie).where(Tie.season_id == season.id)
    return session.exec(own.order_by(col(Tie.round), col(Tie.position))).all()


def rounds_in(ties: Sequence[Tie]) -> int:
    return sum(each.round == 0 for each in ties).bit_length()


def reveal_round(session: Session, season: Season, number: int | None = None) -> tuple[int, int]:
    """Gives how many are revealed, of how many. With its `number`, a repeat changes nothing."""
    ties = ties_of(session, season)
    rounds, due = rounds_in(ties), season.rounds_revealed
    if not ties:
        raise NotNow(f"season {season.name} has no knockout")
    if number is None or number > due:
        if due == rounds:
            raise NotNow(f"every round of the knockout of {season.name} has been revealed")
        decided = [each for each in ties if each.round == due and each.verdict]
        if len(decided) < 2 ** (rounds - due - 1):
            raise NotNow(f"round {due + 1} is still being played")
        season.rounds_revealed += 1
    return season.rounds_revealed, rounds


def withdraw_sanctioned(session: Session) -> None:
    """A tie that they won out of sight goes to their rival, and what followed is played again."""
    take_lock(session, SCHEDULING_LOCK)
    for season in session.exec(select(Season).where(Season.tie_budget > 0)).all():
        entries = final_standings(session, season)
        out = {version.id for _, version, _, owner in entries if sanction_on(owner, version)}
        changed = set()
        for tie in ties_of(session, season):
            rival = tie.second_id if tie.winner_id == tie.first_id else tie.first_id
            unseen = tie.round >= season.rounds_revealed
            if (tie.round, tie.position) in changed:
                session.delete(tie)
            elif unseen and tie.winner_id in out and rival not in {*out, None}:
                tie.winner_id, tie.verdict = rival, Verdict.WALKOVER
            else:
                continue
            changed.add((tie.round + 1, tie.position // 2))
        _make_next_ties(session, season)


def advance_knockouts(session: Session, playable: Sequence[Ladder]) -> list[DueTie]:
    """Gives the ties that want another match. Hold the scheduling lock."""
    ladders, due = {each.id: each for each in playable if not each.paused}, []
    undecided = select(Tie, Season).join(Season).where(col(Tie.verdict).is_(None))
    for tie, season in session.exec(undecided).all():
        if season.ladder_id not in ladders:
            tie.moved_at = now()
            continue
        ended = count_last_match(session, ladders[season.ladder_id], tie)
        if ended and ended.status == MatchStatus.FINISHED:
            tie.moved_at = now()
        if not tie.playing:
            _judge(session, season, tie)
            if tie.verdict:
                _make_next_ties(session, season)
            else:
                due.append(DueTie(tie, season.ladder_id, season.tie_budget - tie.tables))
    return due


def _judge(session: Session, season: Season, tie: Tie) -> None:
    """A dead heat goes to the better seed, as does a tie at which neither can play."""
    assert tie.second_id is not None
    waited = (now() - tie.moved_at).total_seconds() > season.patience_seconds
    rivals = select(BotVersion, Owner).select_from(BotVersion).join(Bot).join(Owner)
    rivals = rivals.where(col(BotVersion.id).in_((tie.first_id, tie.second_id)))
    able = []
    for version, owner in session.exec(rivals).all():
        must_be_here = waited and version.kind == BotKind.CONNECTED
        absent = must_be_here and version.id not in online_versions(session)
        if not (absent or sanction_on(owner, version)):
            able.append(version.id)
    leader = tie.first_id if tie.lead >= 0 else tie.second_id
    if len(able) < 2:
        tie.winner_id, tie.verdict = next(iter(able), tie.first_id), Verdict.WALKOVER
    elif tie.sure:
        tie.winner_id, tie.verdict = leader, Verdict.SURE
    elif tie.tables >= season.tie_budget:
        tie.winner_id, tie.verdict = leader, Verdict.BUDGET


def _make_next_ties(session: Session, season: Season) -> None:
    ties = {(each.round, each.position): each for each in ties_of(session, season)}
    own = select(SeasonEntry.version_id, SeasonEntry.rank).where(SeasonEntry.season_id == season.id)
    ranks = dict(session.exec(own).all())
    for (number, position), tie in ties.items():
        other = ties.get((number, position + 1))
        if position % 2 or (number + 1, position // 2) in ties:
            continue
        if tie.winner_id and other and other.winner_id:
            first, second = tie.winner_id, other.winner_id
            if not season.hidden_from and (ranks[second] or 0) < (ranks[first] or 0):
                first, second = second, first
            where: dict[str, Any] = {"round": number + 1, "position": position // 2}
            session.add(Tie(season_id=season.id, **where, first_id=first, second_id=second))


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
    finished = select(Match.id).where(Match.status == MatchStatus.FINISHED)
    for tie in (each for each in ties if each.round <= shown):
        facts = grid[tie.round][tie.position]
        facts.entries = [seeds[each] for each in (tie.first_id, tie.second_id) if each]
        if tie.round < shown:
            facts.winner, facts.verdict = seeds.get(tie.winner_id or 0), tie.verdict
            facts.matches = sorted(session.exec(finished.where(col(Match.id).in_(tie.match_ids))))
            if tie.tables:
                even = 0.0 if ladder.by_score else 0.5
                lead = mean_lead(tie.lead, tie.tables, zero_sum=zero_sum)
                facts.tables, facts.results = tie.tables, [even + lead, even - lead]
        if hidden and len(facts.entries) == 2 and facts.entries[0].owner > facts.entries[1].owner:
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
