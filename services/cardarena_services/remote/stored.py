"""What the database knows of a bot, for a referee or a Runner, which cannot read it."""

from collections.abc import Iterator

from cardarena.house import PREFIX
from cardarena.v1.engine_pb2 import CodeChunk, Entrant
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Upload
from cardarena_services.features.bots.presence import presence_of
from cardarena_services.runtime.settings import MB


def entrant_for(bot: Bot, version: BotVersion, *, withhold: bool) -> Entrant:
    entrant = Entrant(version_id=version.id, withhold_house_code=withhold)
    if version.kind == BotKind.HOUSE:
        entrant.house = bot.name.removeprefix(PREFIX)
    elif version.kind == BotKind.HOSTED:
        entrant.code_digest = version.fingerprint
    return entrant


class StoredBots:
    def __init__(self, database: Database) -> None:
        self._database = database

    def code_of(self, digest: str) -> Iterator[CodeChunk]:
        with self._database.reading() as session:
            archive = session.get_one(Upload, digest).archive
        for at in range(0, len(archive), MB):
            yield CodeChunk(data=archive[at : at + MB], last=at + MB >= len(archive))

    def gateway_of(self, version_id: int) -> str:
        with self._database.reading() as session:
            presence = presence_of(session, version_id)
        return "" if presence is None else presence.gateway
