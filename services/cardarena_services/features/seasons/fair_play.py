"""What an organiser should look into: pairs that stand out, and entries that play alike.

Nobody is punished for either, since a bot can throw games to frame a rival.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.house import PREFIX, house_bots
from cardarena.house.bot import HouseBot
from cardarena.kit.game import Game
from cardarena.kit.usual_texts import starter_of
from cardarena.match.answering import table_dice
from cardarena.match.plan import bot_seed, plan_match
from cardarena.match.spec import game_of
from cardarena.ranking.field import Totals
from cardarena.ranking.final import FEWEST_TABLES
from cardarena.ranking.pairs import OddPair, odd_pairs
from cardarena.ranking.scale import unit_name, with_unit
from cardarena.turn import Turn
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Entrant, Match, PlayedTable
from cardarena_services.features.matches.replays import unpack_actions
from cardarena_services.features.ratings.evidence import running_ranking, scores_counted
from cardarena_services.features.ratings.fields import roll_of
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.ratings.totals import KeptTotals
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.entries import contesting_versions
from cardarena_services.features.seasons.models import Comparison, Season, SeasonStatus

SAMPLE_TABLES = 64
_SEARCHES = 200
"""A bot that searches is too slow to try at more moves than this."""

Play = dict[int, list[int]]
"""Every action at each table, by deal."""
_MOST_PAIRS, _MATCHES_READ, _TABLES_SHOWN = 20, 8, 3


def agree(one: Play, other: Play) -> bool:
    """A slow bot may not have had time for every table."""
    shared = one.keys() & other.keys()
    return len(shared) >= FEWEST_TABLES and all(one[deal] == other[deal] for deal in shared)


class Sample:
    """The tables that a final's entries all play, for trying our own bots at."""

    def __init__(self, game: Game[Any, Any], secret: bytes) -> None:
        self._game, self._seed = game, bot_seed(secret, 0)
        (self.plans,) = plan_match(game, max(game.seats, 2), SAMPLE_TABLES, secret, rotate=False)
        self._known = {PREFIX + name: bot for name, bot in house_bots(game.name).items()}
        starter: dict[str, Any] = {"__name__": "starter"}
        exec(starter_of(type(game)), starter)
        if "act" in starter:
            self._known["the starter"] = HouseBot(starter["act"], "")

    def known_to_play(self, play: Play) -> list[str]:
        return [
            name
            for name, bot in self._known.items()
            if all(islice(self.same_moves(bot.act, play), _SEARCHES if bot.searches else None))
        ]

    def same_moves(self, act: Callable[[Turn[Any]], str], play: Play) -> Iterator[bool]:
        """Whether it would have made each of the entry's, which is never asked a forced one."""
        for deal, actions in play.items():
            plan, dice = self.plans[deal], table_dice(self._seed, deal)
            state = self._game.new(plan.secret)
            for action in actions:
                if plan.seating[state.seat] == 0 and len((turn := Turn.at(state, dice)).legal) > 1:
                    yield self._game.action_ids.get(act(turn)) == action
                state.apply(action)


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
