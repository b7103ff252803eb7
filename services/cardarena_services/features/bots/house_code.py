"""Finds uploads that import the house bots where those are withheld. The sandbox enforces it."""

import ast
import io
import re
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from sqlmodel import Session, col, or_, select

from cardarena.errors import BadInput
from cardarena.games import game_names, game_type
from cardarena.sdk.bot.contents import import_statements
from cardarena.sdk.bot.manifest import MANIFEST, SKELETON_MANIFEST
from cardarena.sdk.bot.source import folder_bot
from cardarena.text import one_line
from cardarena_services.features.bots.models import LISTED, Bot, BotVersion, Upload, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Entrant, Match
from cardarena_services.features.ratings.evidence import mark_for_refit
from cardarena_services.features.seasons.hiding import seasons_under_way
from cardarena_services.features.seasons.models import EntryChoice, Season

_SHARED = "cardarena.house"
_PLAYERS = {"", "*", "climbing", "house_behaviours", "house_bot", "house_bots", "house_search"}
"""What gives a house player, of all that `_SHARED` has. The first is the package itself."""
_MOST_BYTES_READ = 2_000_000
"""Of an upload's Python, smallest files first, as parsing takes far more memory than that."""


def withholds_house_code(session: Session, ladder: Ladder) -> bool:
    season = seasons_under_way(session).get(ladder.id)
    return ladder.withhold_house_code or (season is not None and not season.allows_house_code)


def why_withheld(archive: bytes, *, untried: bool = False) -> str:
    """Empty unless the code that the bot runs imports a house player or its weights.

    An import in a `try` counts only if the bot is `untried` without them, as it may cope.
    """
    parts = (game_type(name).parts for name in game_names())
    houses = tuple(f"{resolve_name(each.house, each.package)}." for each in parts if each.house)
    with ZipFile(io.BytesIO(archive)) as files, TemporaryDirectory() as folder:
        room = _MOST_BYTES_READ
        for entry in sorted(files.infolist(), key=lambda entry: entry.file_size):
            if re.search(rf"(?i)\.py$|^({MANIFEST}|{SKELETON_MANIFEST})$", entry.filename):
                room -= entry.file_size
                if room >= 0:
                    files.extract(entry, folder)
        with suppress(BadInput, RecursionError, MemoryError):
            source = folder_bot(Path(folder), "the upload")
            # A command is anybody's text, and may name a file outside the upload.
            words = getattr(source, "command", ())
            if any(".." in word or word.startswith("/") for word in words):
                return ""
            for file, node, optional in import_statements(source):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in (module + each.name for each in node.names if untried or not optional):
                    inside = f"{name}.".removeprefix(f"{_SHARED}.").partition(".")[0]
                    if f"{name}.".startswith(houses) or (inside in _PLAYERS and _SHARED in name):
                        place = one_line(f"{name} ({file.name}, line {node.lineno})", 120)
                        return (
                            f"it imports {place}, and the house bots are withheld here: "
                            "`Search` with a policy of your own is allowed"
                        )
    return ""


def why_version_withheld(session: Session, version: BotVersion, *, untried: bool = False) -> str:
    upload = session.get(Upload, version.fingerprint)
    return why_withheld(upload.archive, untried=untried) if upload else ""


def set_aside_importers(session: Session, season: Season) -> int:
    """Of the versions that could play or enter, before they can forfeit. Gives how many."""
    mark_for_refit(session, season.ladder_id)
    chosen = select(EntryChoice.version_id).where(EntryChoice.season_id == season.id)
    in_play = col(BotVersion.status).in_((*LISTED, VersionStatus.TRIAL))
    versions = select(BotVersion).join(Bot).where(Bot.ladder_id == season.ladder_id)
    count, untried = 0, not session.get_one(Ladder, season.ladder_id).withhold_house_code
    for version in session.exec(versions.where(or_(in_play, col(BotVersion.id).in_(chosen)))).all():
        if version.status != VersionStatus.DISQUALIFIED and (
            why := why_version_withheld(session, version, untried=untried)
        ):
            version.status = VersionStatus.REJECTED
            version.status_reason = f"it was set aside for season {season.name}, as {why}"
            its_matches = select(Entrant.match_id).where(Entrant.version_id == version.id)
            leases.cancel(session, col(Match.id).in_(its_matches), "an entrant was set aside")
            count += 1
    return count
