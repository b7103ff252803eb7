"""Packs a bot, sends it to an arena, and waits for its trial."""

import io
import json
import time
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from cardarena.errors import BadInput, CardarenaError
from cardarena.sdk.client import CALL_SECONDS, SignedIn, poll_pause
from cardarena.sdk.contents import bot_files
from cardarena.sdk.source import MAIN_FILE, MANIFEST, HouseSource, PythonSource, find_bot
from cardarena.v1.arena_pb2 import BotVersion, ListBotsRequest, SubmitRequest, SubmitResponse

_CHUNK_BYTES = 256 * 1024
_HOPELESS_BYTES = 1024**3
"""The arena has its own limits. This one spares packing a folder that was named by mistake."""
_LONGEST_TRIAL_SECONDS = 15 * 60
_PATIENCE_SECONDS = 15.0


def pack(argument: str) -> bytes:
    """A zip as it is, or one made of a folder, or of a Python file and what it imports."""
    path = Path(argument)
    try:
        if not path.exists():
            raise BadInput(f"no such bot: {argument} (give a Python file, a folder or a zip)")
        if path.is_file() and (path.suffix.lower() == ".zip" or is_zipfile(path)):
            _check_size([path], argument)
            return path.read_bytes()
        return _zip_of(path, argument)
    except OSError as error:
        raise BadInput(f"cannot read {error.filename or argument}: {error.strerror}") from None
    except UnicodeEncodeError as error:
        raise BadInput(f"the file name {error.object!r} is not valid UTF-8: rename it") from None


def _zip_of(path: Path, argument: str) -> bytes:
    if path.is_file() and path.suffix.lower() != ".py" and path.name.lower() != MANIFEST:
        raise BadInput(f"{argument} is not Python: submit its folder, with a {MANIFEST} to run it")
    source = find_bot(argument)
    assert not isinstance(source, HouseSource)
    files = bot_files(source)
    _check_size(list(files.values()), argument)
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in files.items():
            _refuse_links(name, file)
            archive.write(file, name)
        if isinstance(source, PythonSource) and not source.folder and source.file.name != MAIN_FILE:
            archive.writestr(
                MANIFEST, f"file = {json.dumps(source.file.name, ensure_ascii=False)}\n"
            )
    return packed.getvalue()


def _refuse_links(name: str, file: Path) -> None:
    """Following one could send files that their owner never meant to."""
    while name:
        if file.is_symlink():
            raise BadInput(f"{name!r} is a link: put what it leads to there")
        name, file = name.rpartition("/")[0], file.parent


def _check_size(files: list[Path], argument: str) -> None:
    if (size := sum(file.stat().st_size for file in files)) > _HOPELESS_BYTES:
        raise BadInput(f"{argument} holds {size // 1024**2:,} MB, far too much to submit")


def send(arena: SignedIn, ladder: str, name: str, archive: bytes) -> SubmitResponse:
    def requests() -> Iterator[SubmitRequest]:
        yield SubmitRequest(ladder=ladder, bot=name)
        for at in range(0, len(archive), _CHUNK_BYTES):
            yield SubmitRequest(chunk=archive[at : at + _CHUNK_BYTES])

    return arena.stub.Submit(requests(), metadata=arena.metadata)


def await_trial(arena: SignedIn, sent: SubmitResponse) -> BotVersion:
    """The version, once it is no longer on trial."""
    began = hosted_at = time.monotonic()
    while True:
        listed = arena.stub.ListBots(
            ListBotsRequest(), timeout=CALL_SECONDS, metadata=arena.metadata
        )
        bot = next(bot for bot in listed.bots if (bot.ladder, bot.name) == (sent.ladder, sent.bot))
        version = next(version for version in bot.versions if version.number == sent.version)
        if version.status != "trial":
            return version
        if not listed.hosting_refusal:
            hosted_at = time.monotonic()
        if time.monotonic() > min(hosted_at + _PATIENCE_SECONDS, began + _LONGEST_TRIAL_SECONDS):
            why = listed.hosting_refusal or f"it has waited {_LONGEST_TRIAL_SECONDS // 60} minutes"
            raise CardarenaError(
                f"the arena has your bot, but has not tried it yet: {why}. "
                "`cardarena status` will show the verdict"
            )
        time.sleep(poll_pause(began))
