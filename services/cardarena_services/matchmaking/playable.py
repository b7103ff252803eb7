"""Leaves out any ladder that this code cannot play, so that it stops no other."""

import logging

from sqlmodel import Session, select

from cardarena.house import PREFIX, house_bot
from cardarena.match.spec import game_of
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.runtime.logs import brief

logger = logging.getLogger(__name__)


class PlayableLadders:
    def __init__(self) -> None:
        self._causes: dict[str, str] = {}
        """Why each ladder could not be loaded when it was last tried, if it could not."""

    def read(self, session: Session) -> list[Ladder]:
        house_bots = session.exec(
            select(Bot.ladder_id, Bot.name)
            .join(BotVersion)
            .where(BotVersion.status == VersionStatus.ACTIVE, BotVersion.kind == BotKind.HOUSE)
        ).all()
        return [
            ladder
            for ladder in enabled_ladders(session)
            if self._loads(ladder, [name for home, name in house_bots if home == ladder.id])
        ]

    def _loads(self, ladder: Ladder, house_names: list[str]) -> bool:
        cause = ""
        try:
            game_of(ladder.spec())
            for name in house_names:
                house_bot(ladder.game, name.removeprefix(PREFIX))
        except Exception as error:
            cause = brief(error)
        if cause and cause != self._causes.get(ladder.name):
            logger.error("the %s ladder cannot be played: %s", ladder.name, cause)
        self._causes[ladder.name] = cause
        return not cause
