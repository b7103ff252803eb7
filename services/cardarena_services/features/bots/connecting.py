"""Decides whether a Hello may play, and records its presence."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, delete, func, select

from cardarena.errors import BadInput
from cardarena.match.spec import PROTOCOL_VERSION, fault, fault_name
from cardarena.v1 import arena_pb2
from cardarena.v1.arena_pb2 import Hello, Welcome
from cardarena.v1.play_pb2 import Fault, FaultKind
from cardarena_services.db.database import now
from cardarena_services.features.accounts.members import Login
from cardarena_services.features.bots.entering import entering_version
from cardarena_services.features.bots.house_code import withholds_house_code
from cardarena_services.features.bots.models import BotKind, BotVersion, Presence, VersionStatus
from cardarena_services.features.bots.presence import LAPSE
from cardarena_services.features.bots.versions import activate, bot_named
from cardarena_services.features.ladders.lookup import open_ladder
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus
from cardarena_services.features.names import checked_name
from cardarena_services.features.ratings.evidence import mark_for_refit
from cardarena_services.features.refusals import NotNow, OverLimit, Taken
from cardarena_services.runtime.settings import Settings

_LONGEST_LABEL = 64
_INT32_MAX = 2**31 - 1


@dataclass(frozen=True)
class Admitted:
    login: Login
    presence: Presence
    welcome: Welcome


def describe_ladder(session: Session, ladder: Ladder) -> arena_pb2.Ladder:
    return arena_pb2.Ladder(
        name=ladder.name,
        game=ladder.spec(),
        clock=ladder.clock(),
        hosted_only=ladder.hosted_only,
        unit=ladder.unit,
        withhold_house_code=withholds_house_code(session, ladder),
    )


def admit(
    session: Session, settings: Settings, relay_address: str, login: Login, hello: Hello
) -> Admitted:
    owner = login.owner
    _check_hello(hello, settings)
    ladder = open_ladder(session, hello.ladder)
    _check_ladder(ladder, hello)
    bot = bot_named(session, ladder, owner, hello.bot)
    earlier = session.get(Presence, bot.id)
    same_process = earlier and hello.instance and earlier.instance == hello.instance
    if earlier is not None and earlier.seen_at > now() - LAPSE and not same_process:
        raise Taken(f"{bot.name} is already connected: stop it first, or choose another name")
    version, is_new = entering_version(session, settings, bot, BotKind.CONNECTED, hello.fingerprint)
    first_ever = is_new and version.number == 1
    if version.status != VersionStatus.ACTIVE and not first_ever:
        mark_for_refit(session, ladder.id)
    activate(session, version)
    version.max_tables = min(hello.max_tables, _INT32_MAX)
    version.accepts_challenges = hello.accepts_challenges
    running = _matches_of(session, version, MatchStatus.RUNNING)
    finished = _matches_of(session, version, MatchStatus.FINISHED, 2 * settings.max_matches_a_bot)
    presence = Presence(
        bot_id=bot.id,
        version_id=version.id,
        gateway=relay_address,
        epoch=time.time_ns(),
        instance=hello.instance,
        max_matches=max(1, hello.max_matches),
        tables_left=_tables_left(session, version, hello, resuming=bool(running)),
    )
    # Not an update, since the stream that this one replaces may be deleting its row now.
    session.exec(delete(Presence).where(col(Presence.bot_id) == bot.id))
    session.add(presence)
    welcome = Welcome(
        ladder=describe_ladder(session, ladder),
        owner=owner.name,
        version=version.number,
        new_version=is_new,
        ladder_url=f"{settings.public_url}/ladders/{ladder.name}",
        open_matches=[match.attempt_name for match in running],
        finished_matches=[match.attempt_name for match in finished],
        missed_forfeit=_missed_forfeit(session, version.id),
    )
    return Admitted(login, presence, welcome)


def sign_off(session: Session, presence: Presence, *, for_good: bool) -> None:
    """After a bot has left for good, the same Hello begins a new count of tables."""
    own = col(Presence.bot_id) == presence.bot_id, col(Presence.epoch) == presence.epoch
    if for_good:
        session.get_one(BotVersion, presence.version_id).limit_key = None
        session.flush()
    session.exec(delete(Presence).where(*own))


def _matches_of(
    session: Session, version: BotVersion, status: MatchStatus, most: int | None = None
) -> Sequence[Match]:
    """Newest first."""
    own = select(Match).join(Entrant).where(Entrant.version_id == version.id)
    newest_first = own.order_by(col(Entrant.match_id).desc())
    return session.exec(newest_first.where(Match.status == status).limit(most)).all()


def _tables_left(
    session: Session, version: BotVersion, hello: Hello, *, resuming: bool
) -> int | None:
    """A process that repeats its limit after a drop is still counting down from the first time."""
    key = f"{hello.table_limit} {hello.instance}" if hello.HasField("table_limit") else None
    # With no instance, only an open match tells a reconnection from a new process.
    if key is None or key != version.limit_key or not (hello.instance or resuming):
        version.limit_key, version.limit_set_at = key, now()
        return None if key is None else hello.table_limit
    taken = session.exec(
        select(func.sum(Match.tables))
        .join(Entrant)
        .where(Entrant.version_id == version.id, col(Match.started_at) >= version.limit_set_at)
        .where(col(Match.status).in_((MatchStatus.RUNNING, MatchStatus.FINISHED)))
    ).one()
    return max(0, hello.table_limit - (taken or 0))


def _missed_forfeit(session: Session, version_id: int) -> Fault | None:
    """The kinds of fault that can befall a bot while it is cut off."""
    played = select(Entrant).where(Entrant.version_id == version_id, Entrant.place_total > 0)
    last = session.exec(played.order_by(col(Entrant.match_id).desc()).limit(1)).first()
    for kind in (FaultKind.FAULT_KIND_GONE, FaultKind.FAULT_KIND_TIMEOUT):
        if last and last.fault_kind == fault_name(kind):
            return fault(kind, last.fault_reason)
    return None


def _check_hello(hello: Hello, settings: Settings) -> None:
    if hello.protocol_version not in (0, PROTOCOL_VERSION):
        raise NotNow(
            f"protocol mismatch: the bot speaks version {hello.protocol_version}, "
            f"and this arena version {PROTOCOL_VERSION}"
        )
    checked_name("a bot's name", hello.bot)
    for field, label in (("fingerprint", hello.fingerprint), ("instance", hello.instance)):
        if len(label) > _LONGEST_LABEL or not label.isprintable():
            raise BadInput(f"the {field} must be at most {_LONGEST_LABEL} printable characters")
    if hello.max_matches > settings.max_matches_a_bot:
        raise OverLimit(f"a bot may play at most {settings.max_matches_a_bot} matches at once")


def _check_ladder(ladder: Ladder, hello: Hello) -> None:
    if hello.rules_version not in (0, ladder.rules_version):
        raise NotNow(
            f"rules mismatch: the bot expects {ladder.game} rules version {hello.rules_version}, "
            f"and the {ladder.name} ladder plays version {ladder.rules_version}"
        )
    if ladder.hosted_only:
        raise NotNow(f"the {ladder.name} ladder takes only submitted bots: use `cardarena submit`")
