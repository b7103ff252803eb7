"""Opening, finding, saving and freeing people's tables."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, delete, func, not_, or_, select, update

from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.presence import presence_of
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.people.models import PersonsTableRow
from cardarena_services.features.refusals import NotFound, NotNow, OverLimit
from cardarena_services.features.seasons.hiding import hides_ladder, seals_deals
from cardarena_services.runtime.settings import Settings

_FINISHED_KEPT = 10_000
_OPEN = col(PersonsTableRow.address).is_not(None)


def make_room(session: Session, settings: Settings, address: str) -> None:
    """For one more open table, or refuse. Abandoned ones, and the oldest finished, are freed."""
    take_lock(session, "sittings")
    idle = col(PersonsTableRow.played_at) < now() - timedelta(minutes=settings.table_idle_minutes)
    newest_first = select(PersonsTableRow.id).order_by(col(PersonsTableRow.played_at).desc())
    surplus = col(PersonsTableRow.id).in_(newest_first.where(not_(_OPEN)).offset(_FINISHED_KEPT))
    session.exec(delete(PersonsTableRow).where(or_(_OPEN & idle, surplus)))
    count = select(func.count()).select_from(PersonsTableRow)
    most = settings.tables_an_address
    if session.exec(count.where(PersonsTableRow.address == address)).one() >= most:
        raise OverLimit(f"one address may have {most} tables open: finish or leave one")
    if session.exec(count.where(_OPEN)).one() >= settings.open_tables:
        raise OverLimit("every table is taken: try again in a few minutes")


def find_table(session: Session, table_id: str) -> PersonsTableRow:
    row = session.get(PersonsTableRow, table_id)
    if row is None:
        raise NotFound("there is no such table: one that is left idle is cleared away")
    return row


def save_progress(session: Session, row: PersonsTableRow) -> None:
    """Refused if the table has been saved since `row` was read."""
    saved = session.exec(
        update(PersonsTableRow)
        .where(col(PersonsTableRow.id) == row.id, col(PersonsTableRow.revision) == row.revision)
        .values(row.model_dump(include={"actions", "forfeits", "address"}))
        .values(revision=row.revision + 1, played_at=now())
    )
    if saved.rowcount != 1:
        raise NotNow("the table has moved on")


def free_table(session: Session, table_id: str) -> None:
    """A finished table stays, for its replay."""
    session.exec(delete(PersonsTableRow).where(col(PersonsTableRow.id) == table_id, _OPEN))


def in_contest(session: Session, ladder: Ladder) -> bool:
    """Its bots then sit with no person, as that table's replay would show their cards."""
    return seals_deals(session, ladder.id) or hides_ladder(session, ladder.id)


def willing_bots(session: Session, game: str) -> Sequence[tuple[Ladder, Owner, Bot, BotVersion]]:
    """The owners' bots that a person can play now."""
    rows = session.exec(
        select(Ladder, Owner, Bot, BotVersion)
        .join(Bot, col(Bot.ladder_id) == Ladder.id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .where(Ladder.game == game, Ladder.enabled, BotVersion.kind != BotKind.HOUSE)
        .where(BotVersion.status == VersionStatus.ACTIVE, BotVersion.accepts_challenges)
        .order_by(col(Ladder.position), col(Owner.name_key), col(Bot.name_key))
    )
    present = (
        row for row in rows if row[3].kind == BotKind.HOSTED or presence_of(session, row[3].id)
    )
    return [row for row in present if not in_contest(session, row[0])]
