"""A submitted bot, played by a Runner."""

from sqlalchemy import update
from sqlmodel import col

from cardarena.sdk.process.log_tail import LogTail
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, Fault, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import CodeChunk, Open, Ready, RelayRequest
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import BotVersion, Upload, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.remote.relay import Relay
from cardarena_services.runtime.settings import MB, Settings

_INT32_MAX = 2**31 - 1


class HostedPlayer:
    """Serves one match. Each `start` gets a fresh process, so a repeated deal is new to it."""

    house = False

    def __init__(
        self, settings: Settings, database: Database, ladder: Ladder, version: BotVersion
    ) -> None:
        self._settings, self._database = settings, database
        self._ladder, self._version = ladder, version
        self._relay: Relay | None = None
        self._log = LogTail(settings.bot_log_kb * 1024)
        self._fatal: Fault | None = None
        """What ended its process. As for any bot, that forfeits the rest of the match."""

    @property
    def log(self) -> str:
        return self._log.text()

    def start(self, start: MatchStart) -> Ready:
        if self._fatal is not None:
            return Ready(fault=self._fatal)
        settings = self._settings
        relay = self._relay = Relay("Runner", settings.runner_address, settings.runner_secret)
        opening = Open(
            version_id=self._version.id,
            start=start,
            code_digest=self._version.fingerprint,
            withhold_house_code=self._ladder.withhold_house_code,
        )
        response = relay.ask(RelayRequest(open=opening))
        ready = self._send_code(relay) if response.HasField("code_wanted") else response.ready
        if ready.HasField("fault"):
            self._fatal = ready.fault
        elif self._version.status == VersionStatus.TRIAL:
            self._record_max_tables(min(ready.max_tables, _INT32_MAX))
        return ready

    def play(self, batch: Batch) -> Reply:
        assert self._relay is not None
        reply = self._relay.ask(RelayRequest(batch=batch)).reply
        if reply.HasField("fault"):
            self._fatal = reply.fault
        return reply

    def finish(self, end: MatchEnd) -> None:
        relay, self._relay = self._relay, None
        if relay is not None:
            self._log.add(relay.finish(end).encode())

    def interrupt(self) -> None:
        if relay := self._relay:
            relay.close()

    def close(self) -> None:
        self.interrupt()

    def _send_code(self, relay: Relay) -> Ready:
        with self._database.reading() as session:
            archive = session.get_one(Upload, self._version.fingerprint).archive
        for at in range(0, len(archive), MB):
            relay.send(RelayRequest(code_chunk=CodeChunk(data=archive[at : at + MB])))
        return relay.ask(RelayRequest(code_chunk=CodeChunk(last=True))).ready

    def _record_max_tables(self, max_tables: int) -> None:
        if max_tables != self._version.max_tables:
            self._version.max_tables = max_tables
            own = update(BotVersion).where(col(BotVersion.id) == self._version.id)
            with self._database.writing() as session:
                session.exec(own.values(max_tables=max_tables))
