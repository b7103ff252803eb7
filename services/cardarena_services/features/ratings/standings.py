"""A ranking, and its bots' records against each other, as people see them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from cardarena.ranking.scale import ELO
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import LISTED, Bot, BotVersion, VersionStatus
from cardarena_services.features.bots.shapes import Named
from cardarena_services.features.ratings.models import PairTotal, Ranking, Rating
from cardarena_services.features.shapes import Shape


class Score(Shape):
    games: int
    share: float
    """How often it finished ahead, a tie counting a half."""
    lead: float | None = None
    """By how much it outscored the other at a table, on average, or with `zero_sum` its own
    winnings against the other. Null unless scores rank them."""


class HeadToHead(Shape):
    bots: list[Named]
    scores: list[list[Score | None]]
    """`scores[i][j]` is how `bots[i]` has done against `bots[j]`. Null if they have not met."""
    unit: str
    zero_sum: bool
    """Whether each `lead` is the bot's own winnings."""


def mean_lead(total: float, tables: int, *, zero_sum: bool) -> float:
    """Of a stored lead, which is a difference, and so counts twice what one wins from the other."""
    return total / tables / (2 if zero_sum else 1)


def head_to_head_of(
    bots: Mapping[int, Named], pairs: Iterable[PairTotal], unit: str, *, zero_sum: bool
) -> HeadToHead:
    """`bots` goes by version id."""
    scores = {}
    for pair in pairs:
        if pair.first_id in bots and pair.second_id in bots:
            games, share = pair.games, pair.first_wins / pair.games
            lead = None if unit == ELO else mean_lead(pair.first_lead, games, zero_sum=zero_sum)
            scores[pair.first_id, pair.second_id] = Score(games=games, share=share, lead=lead)
            reverse = Score(games=games, share=1 - share, lead=lead and -lead)
            scores[pair.second_id, pair.first_id] = reverse
    rows = [[scores.get((one, other)) for other in bots] for one in bots]
    return HeadToHead(bots=list(bots.values()), scores=rows, unit=unit, zero_sum=zero_sum)


@dataclass(frozen=True)
class Row:
    bot: Bot
    owner: Owner
    version: BotVersion
    rating: Rating
    rank: int | None
    """Among the versions listed. None for an older one."""


def standings(
    session: Session,
    ranking: Ranking,
    *,
    older: bool = False,
    skip: int = 0,
    most: int | None = None,
) -> list[Row]:
    """Each bot's listed version, best first and the provisional last. `older` adds the rest."""
    status = col(BotVersion.status)
    best_first = col(Rating.provisional), col(Rating.rating).desc(), col(Rating.version_id)
    order = session.exec(
        select(Rating.version_id, status.in_(LISTED))
        .join(BotVersion)
        .where(Rating.ranking_id == ranking.id)
        .where(status != VersionStatus.DISQUALIFIED if older else status.in_(LISTED))
        .order_by(*best_first)
        .limit(None if most is None else skip + most)
    ).all()
    listed = (version_id for version_id, is_listed in order if is_listed)
    ranks = {version_id: rank for rank, version_id in enumerate(listed, 1)}
    wanted = [version_id for version_id, _ in order[skip:]]
    rows = session.exec(
        select(Bot, Owner, BotVersion, Rating)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .join(Rating, col(Rating.version_id) == BotVersion.id)
        .where(Rating.ranking_id == ranking.id, col(BotVersion.id).in_(wanted))
        .order_by(*best_first)
    )
    return [Row(*row, rank=ranks.get(row[2].id)) for row in rows]


def pairs_among(
    session: Session, ranking_id: int, version_ids: Collection[int]
) -> Sequence[PairTotal]:
    return session.exec(
        select(PairTotal)
        .where(PairTotal.ranking_id == ranking_id, PairTotal.games > 0)
        .where(col(PairTotal.first_id).in_(version_ids), col(PairTotal.second_id).in_(version_ids))
        .where(PairTotal.first_id != PairTotal.second_id)
    ).all()
