"""The Player for a stored bot version."""

from cardarena.house import PREFIX, house_bot
from cardarena.match.house_player import HousePlayer
from cardarena.match.player import Player
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.remote.connected import ConnectedPlayer
from cardarena_services.remote.hosted import HostedPlayer
from cardarena_services.remote.searching import SearchingPlayer
from cardarena_services.runtime.settings import Settings


def player_of(
    settings: Settings,
    database: Database,
    ladder: Ladder,
    bot: Bot,
    version: BotVersion,
    *,
    shared_interpreter: bool,
) -> Player:
    if version.kind == BotKind.HOUSE:
        return house_player(ladder.game, bot.name, shared_interpreter=shared_interpreter)
    if version.kind == BotKind.HOSTED:
        return HostedPlayer(settings, database, ladder, version)
    return ConnectedPlayer(settings, database, version.id)


def house_player(game: str, name: str, *, shared_interpreter: bool) -> Player:
    bot = house_bot(game, name.removeprefix(PREFIX))
    if bot.searches and shared_interpreter:
        return SearchingPlayer(name.removeprefix(PREFIX))
    return HousePlayer(bot)


def log_of(player: Player) -> str:
    """What a hosted bot wrote in its match. Other bots leave nothing with us."""
    return player.log if isinstance(player, HostedPlayer) else ""
