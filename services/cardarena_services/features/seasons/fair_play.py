"""What an organiser should look into: pairs that stand out, and entries that play alike.

Nobody is punished for either, since a bot can throw games to frame a rival.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.match.spec import game_of
from cardarena.ranking.field import Totals
from cardarena.ranking.final import FEWEST_TABLES
from cardarena.ranking.pairs import OddPair, odd_pairs
from cardarena.ranking.scale import unit_name, with_unit
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Entrant, Match, PlayedTable
from cardarena_services.features.matches.replays import unpack_actions
from cardarena_services.features.ratings.evidence import scores_counted
from cardarena_services.features.ratings.fields import roll_of
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.ratings.totals import KeptTotals
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.entries import contesting_versions
from cardarena_services.features.seasons.likeness import Play, Sample, agree
from cardarena_services.features.seasons.models import Comparison, Season, SeasonStatus

_MOST_PAIRS, _MATCHES_READ, _TABLES_SHOWN = 20, 8, 3


@dataclass(frozen=True)
class Finding:
    words: str
    tables: Sequence[tuple[int, int]] = ()
    """That show it, by match and number."""


def findings(session: Session, ladder: Ladder, season: Season | None) -> dict[str, list[Finding]]:
    """By heading. Of a season's final, or else of the ladder."""
    if season and season.status == SeasonStatus.OPEN:
        raise NotNow(f"the final of season {season.name} has not begun")
    running = running_ranking(session, ladder.id)
    ranking = session.get_one(Ranking, season.ranking_id) if season else running
    alike = {"Entries that play alike": list(_copies(session, season))} if season else {}
    return {"Pairs that stand out": _pairs(session, ladder, ranking), **alike}


def _pairs(session: Session, ladder: Ladder, ranking: Ranking) -> list[Finding]:
    roll, kept = roll_of(session, ranking, ()), KeptTotals(ranking)
    kept.keep(session, [*roll.field.owners, *roll.field.guests], roll.house)
    field = replace(roll.field, departed={} if ranking.final else kept.departed(session))
    found = odd_pairs(Totals(kept.sums), field) if kept.sums else []

    def finding(pair: OddPair) -> Finding:
        gain, others = (
            f"{with_unit(abs(each), unit_name(ladder.unit))} {'worse' if each < 0 else 'better'}"
            for each in (pair.gain, pair.others_gain)
        )
        gainer, other = _name(session, pair.gainer), _name(session, pair.other)
        words = f"{gainer} does {gain} with {other} at the table than without."
        words += f" The latter does {others}."
        return Finding(words, _widest_tables(session, ladder, ranking, pair))

    of_owners = (each for each in found if roll.house.isdisjoint((each.gainer, each.other)))
    return list(map(finding, list(of_owners)[:_MOST_PAIRS]))


def _widest_tables(
    session: Session, ladder: Ladder, ranking: Ranking, pair: OddPair
) -> list[tuple[int, int]]:
    """Of their latest matches, those at which the gainer was furthest ahead of the other."""
    shared = select(Entrant.match_id).where(Entrant.version_id == pair.other)
    latest = select(Match.id).join(Entrant).where(Entrant.version_id == pair.gainer)
    latest = latest.where(Match.ranking_id == ranking.id, col(Match.id).in_(shared))
    leads = {}
    for match_id in session.exec(latest.order_by(col(Match.id).desc()).limit(_MATCHES_READ)).all():
        seated = select(Entrant.version_id, Entrant.number).where(Entrant.match_id == match_id)
        numbers = dict(session.exec(seated).all())
        for table in session.exec(select(PlayedTable).where(PlayedTable.match_id == match_id)):
            results = (
                scores_counted(ladder, table) if ladder.by_score else [-at for at in table.places]
            )
            own, other = (table.seating.index(numbers[at]) for at in (pair.gainer, pair.other))
            leads[match_id, table.number] = results[own] - results[other]
    return sorted(leads, key=leads.__getitem__, reverse=True)[:_TABLES_SHOWN]


def _copies(session: Session, season: Season) -> Iterator[Finding]:
    samples = select(Comparison).where(Comparison.season_id == season.id, Comparison.tables > 0)
    alike: list[tuple[Play, list[Comparison]]] = []
    unsampled = set(contesting_versions(session, season))
    for each in session.exec(samples.where(col(Comparison.secret).is_not(None))).all():
        tables = session.exec(select(PlayedTable).where(PlayedTable.match_id == each.match_ids[-1]))
        play = {
            e.deal: unpack_actions(e.actions)[0] for e in tables if e.actions and not e.forfeits
        }
        if len(play) >= FEWEST_TABLES:
            unsampled.discard(each.version_id)
            if not (same := [group for known, group in alike if agree(known, play)]):
                alike.append((play, []))
            (same[0] if same else alike[-1][1]).append(each)
    sample = None
    if alike:
        first = alike[0][1][0]
        spec = session.get_one(Match, first.match_ids[-1]).spec()
        try:
            sample = Sample(game_of(spec), first.secret or b"")
        except BadInput as error:
            yield Finding(f"House bots and the starter were not tried: {error}.")
    for play, group in alike:
        names = [_name(session, each.version_id) for each in group]
        names += sample.known_to_play(play) if sample else []
        if len(names) > 1:
            words = f"{', '.join(names[:-1])} and {names[-1]} made all the same moves."
            yield Finding(words, [(each.match_ids[-1], 0) for each in group[:_TABLES_SHOWN]])
    if unsampled:
        names = [_name(session, each) for each in sorted(unsampled)]
        yield Finding(f"Too little play to compare: {', '.join(names)}.")


def _name(session: Session, version_id: int) -> str:
    named = select(Owner.name, Bot.name, BotVersion.number).select_from(BotVersion).join(Bot)
    owner, bot, number = session.exec(named.join(Owner).where(BotVersion.id == version_id)).one()
    return f"{owner}/{bot} v{number}"
