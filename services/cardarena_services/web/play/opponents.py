"""The bots at a person's table, for one request.

No bot is kept waiting while a person thinks: each run of an owner's bot's turns is a short
match of its own, which a view that needs no memory allows.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from threading import Semaphore
from typing import Any

from cardarena.house import house_bot
from cardarena.match.house_player import HousePlayer
from cardarena.match.persons_table import Guest
from cardarena.match.player import Player
from cardarena.v1.play_pb2 import Clock, MatchEnd, MatchStart
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.people.tables import in_contest
from cardarena_services.remote import BotAbsent, OurFault
from cardarena_services.remote.players import relayed_player
from cardarena_services.remote.stored import StoredBots, entrant_for
from cardarena_services.web.play.searching import SearchingPlayer
from cardarena_services.web.site import Arena

_STOOD_DOWN = (VersionStatus.RETIRED, VersionStatus.DISQUALIFIED)


class ArenaOpponents:
    """`thinkers` bounds the slow bots that all tables use at once. Close it after use."""

    def __init__(
        self, site: Arena, thinkers: Semaphore, game: str, players: Sequence[dict[str, Any]]
    ) -> None:
        self._site, self._thinkers, self._game = site, thinkers, game
        self.clock: Clock | None = None
        self._guests: dict[int, Guest] = {}
        self._visit = ExitStack()
        self._rows: dict[int, tuple[Ladder, Bot, BotVersion]] = {}
        self._in_contest: set[int] = set()
        with site.database.reading() as session:
            for seat, about in enumerate(players):
                if "version_id" in about:
                    version = session.get_one(BotVersion, about["version_id"])
                    bot = session.get_one(Bot, version.bot_id)
                    ladder = session.get_one(Ladder, bot.ladder_id)
                    self._rows[seat], self.clock = (ladder, bot, version), ladder.clock()
                    if in_contest(session, ladder):
                        self._in_contest.add(seat)

    @contextmanager
    def house(self, name: str) -> Iterator[Player]:
        self.close()
        bot = house_bot(self._game, name)
        with self.thinking() if bot.searches else nullcontext():
            yield SearchingPlayer(bot, name) if bot.searches else HousePlayer(bot)

    def guest(self, seat: int, start: MatchStart) -> Guest:
        if seat in self._guests:
            return self._guests[seat]
        # One at a time, so that a bot in two seats never needs room for two matches.
        self.close()
        ladder, bot, version = self._rows[seat]
        is_willing = version.accepts_challenges and version.status not in _STOOD_DOWN
        if not is_willing or seat in self._in_contest:
            raise BotAbsent("it no longer takes challenges")
        self._visit.enter_context(self.thinking())
        entrant = entrant_for(bot, version, withhold=ladder.withhold_house_code)
        stored = StoredBots(self._site.database)
        player = relayed_player(self._site.settings, entrant, stored)
        # Two requests may race to play one turn, and must not share a name at the Gateway.
        start.match = f"person-{secrets.token_hex(6)}"
        self._visit.callback(player.finish, MatchEnd(match=start.match))
        self._guests[seat] = Guest(player, start)
        return self._guests[seat]

    def close(self) -> None:
        """Ends the match of the owner's bot that is playing, if one is."""
        self._guests.clear()
        self._visit.close()

    @contextmanager
    def thinking(self) -> Iterator[None]:
        if not self._thinkers.acquire(blocking=False):
            raise OurFault("the arena's bots are all busy")
        try:
            yield
        finally:
            self._thinkers.release()
