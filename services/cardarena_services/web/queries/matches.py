"""Matches, their tables and their replays."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends
from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.games import OURS
from cardarena.match.absent import game_or_absent
from cardarena.match.replay import Replay
from cardarena.match.seat_replay import SeatReplay
from cardarena.match.viewpoint import Viewpoint
from cardarena.viewer.frames import ReplayFrames
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import Bot, BotKind
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import history
from cardarena_services.features.matches.history import NamedEntrant
from cardarena_services.features.matches.models import Match, MatchStatus, PlayedTable, Purpose
from cardarena_services.features.matches.replays import NoteReader, replay_of
from cardarena_services.features.matches.shapes import MatchFacts, facts_of_match
from cardarena_services.features.refusals import NotFound
from cardarena_services.features.seasons.hiding import check_unsealed, seals_deals
from cardarena_services.web import shapes
from cardarena_services.web.site import Id, Reader

_MATCHES_AT_ONCE = 100
_STEPS_SEARCHED, _STEPS_TO_DEAL = 100_000, 100
OWN_SEATS_ONLY = "till then you can download your own seats at its ladder's tables, with your token"


@dataclass(frozen=True)
class TableAddress:
    """The parameters of each route that is about one table, and who is asking."""

    reader: Reader
    match: Id
    table: Id


WhichTable = Annotated[TableAddress, Depends()]


def match_page(session: Session, matches: Sequence[Match], limit: int) -> shapes.Page[MatchFacts]:
    lineups = history.lineups_of(session, [match.id for match in matches])
    ladders = {each: session.get_one(Ladder, each) for each in {m.ladder_id for m in matches}}
    rows = [
        facts_of_match(session, ladders[match.ladder_id], match, lineups[match.id])
        for match in matches
    ]
    return shapes.Page[MatchFacts].of(rows, limit, lambda match: match.id)


def latest(
    session: Session, status: MatchStatus, ladder: Ladder | None, cursor: int | None, limit: int
) -> shapes.Page[MatchFacts]:
    matches = select(Match).where(Match.status == status).order_by(col(Match.id).desc())
    if ladder is not None:
        matches = matches.where(Match.ladder_id == ladder.id)
    if cursor is not None:
        matches = matches.where(Match.id < cursor)
    return match_page(session, session.exec(matches.limit(limit + 1)).all(), limit)


def next_to_watch(session: Session, ladder: Ladder, match: int, number: int) -> PlayedTable | None:
    """A table of the newest finished match but for trials: the one after that given, if any."""
    shown = select(Match).where(Match.ladder_id == ladder.id, Match.purpose != Purpose.TRIAL)
    shown = shown.where(Match.status == MatchStatus.FINISHED).order_by(col(Match.id).desc())
    if newest := session.exec(shown.limit(1)).first():
        following = (number + 1) % newest.tables if newest.id == match else 0
        table = history.played_table(session, newest, following)
        return None if table.actions is None else table
    return None


def tables_of(
    session: Session, match_id: int, cursor: int | None, limit: int
) -> shapes.Page[shapes.TableFacts]:
    match, _ = history.match_with_lineup(session, match_id)
    played = history.tables_of(session, match_id, cursor or 0, limit + 1)
    rows = [_table(each, sealed=seals_deals(session, match.ladder_id)) for each in played]
    return shapes.Page[shapes.TableFacts].of(rows, limit, lambda table: table.table + 1)


def frames(session: Session, which: TableAddress, seat: int | None) -> ReplayFrames:
    stored, own = _stored_replay(session, which)
    return ReplayFrames(_playable(stored), seat, own)


def replay_file(session: Session, which: TableAddress, seat: int | None) -> Replay:
    """The whole table, or in a season the reader's own `seat`, or else their first."""
    stored, own = _stored_replay(session, which)
    if own is None:
        return stored
    if not own or seat not in (None, *own):
        ladder = session.get_one(Ladder, session.get_one(Match, which.match).ladder_id)
        check_unsealed(session, ladder, OWN_SEATS_ONLY)
    return SeatReplay.cut_from(_playable(stored), own[0] if seat is None else seat)


def _playable(stored: Replay) -> Replay:
    """An operator's game may have been edited or removed since it was played."""
    try:
        if stored.game.name not in OURS:
            stored.verify()
    except BadInput:
        raise NotFound(
            f"this table cannot be replayed, as {stored.game.name} has been changed or removed "
            "since; its result is kept"
        ) from None
    return stored


def _stored_replay(session: Session, which: TableAddress) -> tuple[Replay, list[int] | None]:
    """With the only positions whose cards the reader may see, or None if they may see all."""
    match, lineup = history.match_with_lineup(session, which.match)
    table, reader = history.played_table(session, match, which.table), which.reader
    notes = reader.notes_at(session.get_one(Ladder, match.ladder_id), lineup, table)
    whole = replay_of(game_or_absent(match.spec()), table, _names(lineup), notes)
    sealed = seals_deals(session, match.ladder_id)
    return whole, reader.own_positions(match, lineup, table) if sealed else None


def seating_of(session: Session, match_id: int, number: int) -> list[int]:
    match, _ = history.match_with_lineup(session, match_id)
    return list(history.played_table(session, match, number).seating)


def rounds_played(
    session: Session, matches: Sequence[Match], version_id: int
) -> Iterator[shapes.Round]:
    """A version's, bar any at a table that it forfeited or that has only one."""
    steps = 0
    for match in matches:
        lineup = history.lineups_of(session, [match.id])[match.id]
        game, names = game_or_absent(match.spec()), _names(lineup)
        entrant = next(at for at, each in enumerate(lineup) if each.version.id == version_id)
        for table in history.tables_of(session, match.id) if not game.solo else ():
            seat = table.seating.index(entrant)
            if steps > _STEPS_SEARCHED or table.actions is None:
                return
            with suppress(NotFound):
                shown = Viewpoint(_playable(replay_of(game, table, names)), seat, names)
                steps += shown.last_step + _STEPS_TO_DEAL
                forfeited = any(each.position == seat for each in shown.replay.forfeits)
                before = game.new(shown.replay.secret).scores()[seat]
                counted = shown.rounds if shown.rounds[1:] and not forfeited else ()
                where = {"match": match.id, "table": table.number, "seat": seat}
                for number, (step, scores) in enumerate(counted, 1):
                    won, before = game.points(scores[seat] - before), scores[seat]
                    yield shapes.Round(**where, round=number, step=step, score=won)


def history_lines(
    database: Database, ladder: Ladder, since: datetime | None, bot: Bot | None, reader: NoteReader
) -> Iterator[str]:
    """A match at a time, holding no transaction while the reader reads."""
    last_id = 0
    while True:
        with database.reading() as session:
            matches = history.finished_after(
                session, ladder.id, last_id, _MATCHES_AT_ONCE, since, bot
            )
            lineups = history.lineups_of(session, [match.id for match in matches])
        if not matches:
            return
        for match in matches:
            with database.reading() as session:
                lineup, sealed = lineups[match.id], seals_deals(session, ladder.id)
                if sealed and all(each.owner.id != reader.owner_id for each in lineup):
                    continue
                tables = history.tables_of(session, match.id)
            yield "".join(_lines(ladder, match, lineup, tables, reader, sealed=sealed))
        last_id = matches[-1].id


def _lines(
    ladder: Ladder,
    match: Match,
    lineup: Sequence[NamedEntrant],
    tables: Sequence[PlayedTable],
    reader: NoteReader,
    *,
    sealed: bool,
) -> Iterator[str]:
    game, names = game_or_absent(match.spec()), _names(lineup)
    finished_at = match.finished_at and match.finished_at.isoformat()
    for table in tables:
        if table.actions is not None:
            where = {
                "match": match.id,
                "table": table.number,
                "finished_at": finished_at,
                "purpose": match.purpose,
                "rated": match.ranking_id is not None,
                "versions": [lineup[entrant].version.number for entrant in table.seating],
            }
            notes = reader.notes_at(ladder, lineup, table)
            parts = [whole := replay_of(game, table, names, notes)]
            if sealed:
                own, parts = reader.own_positions(match, lineup, table), []
                with suppress(NotFound):
                    parts = [SeatReplay.cut_from(_playable(whole), at) for at in own]
            for part in parts:
                yield json.dumps(where | part.to_json(), separators=(",", ":")) + "\n"


def _names(lineup: Sequence[NamedEntrant]) -> list[str]:
    return [
        bot.name if version.kind == BotKind.HOUSE else f"{owner.name}/{bot.name}"
        for owner, bot, version, _ in lineup
    ]


def _table(table: PlayedTable, *, sealed: bool) -> shapes.TableFacts:
    forfeited = {forfeit["position"] for forfeit in table.forfeits or ()}
    return shapes.TableFacts(
        table=table.number,
        deal=table.deal,
        entrants=list(table.seating),
        places=list(table.places),
        scores=table.scores,
        luck=None if sealed else table.luck,
        forfeited=[position in forfeited for position in range(len(table.seating))],
        has_replay=table.actions is not None,
    )
