"""Sends a packed bot to an arena, and waits for its trial."""

import time
from collections.abc import Iterator

from cardarena.errors import CardarenaError
from cardarena.sdk.arena.client import SignedIn, poll_pause
from cardarena.v1.arena_pb2 import BotVersion, SubmitRequest, SubmitResponse

_CHUNK_BYTES = 256 * 1024
_LONGEST_TRIAL_SECONDS = 15 * 60
_PATIENCE_SECONDS = 15.0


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
        listed = arena.bots()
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
