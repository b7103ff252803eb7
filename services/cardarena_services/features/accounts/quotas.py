"""The limits on what strangers and owners may ask of a public service.

Counts are kept in the process, so each replica of the Gateway or Web has its own.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from sqlmodel import Session

from cardarena_services.features.accounts import owners
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.refusals import OverLimit, Unauthenticated
from cardarena_services.runtime.settings import MB, Settings

_UPLOAD_MINUTES = 15
_UPLOADS_AT_ONCE = 2
_UPLOADS_UNPACKING = 2
_LARGEST_UPLOADS_HELD = 16


class Doorkeeper:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rates = FixedWindowRateLimiter(MemoryStorage())
        self._failed_logins = RateLimitItemPerMinute(settings.failed_logins_a_minute)
        self._last_good_tokens: dict[int, str] = {}
        """Hashes, by owner."""
        self._open: Counter[tuple[str, int]] = Counter()
        self._upload_bytes = 0
        self.unpacking = asyncio.Semaphore(_UPLOADS_UNPACKING)
        """Hold it to unpack an upload, which takes much memory."""

    def client_address(self, peer: str, forwarded_for: str) -> str:
        """A client can put anything in X-Forwarded-For; only our proxy's last word counts."""
        if self._settings.behind_proxy and forwarded_for:
            return forwarded_for.rpartition(",")[2].strip()
        return peer

    def sign_up(self, session: Session, address: str, name: str, invite: str) -> tuple[Owner, str]:
        limit = RateLimitItemPerHour(self._settings.signups_an_hour)
        self._count(limit, "sign-ups an hour from one address", address)
        owner, token = owners.sign_up(session, name, invite)
        self._last_good_tokens[owner.id] = owners.token_hash(token)
        return owner, token

    def authenticate(self, session: Session, address: str, token: str) -> Owner:
        """A token that has worked here still does when a neighbour's guesses shut the address."""
        shut = token and not self._rates.test(self._failed_logins, "logins", address)
        if shut and owners.token_hash(token) not in list(self._last_good_tokens.values()):
            raise OverLimit("too many wrong tokens have come from your address: wait a minute")
        try:
            owner = owners.authenticate(session, token)
        except Unauthenticated:
            if token:
                self._rates.hit(self._failed_logins, "logins", address)
            raise
        self._last_good_tokens[owner.id] = owners.token_hash(token)
        return owner

    def count_challenge(self, owner: Owner) -> None:
        limit = RateLimitItemPerHour(self._settings.challenges_an_hour)
        self._count(limit, "challenges an hour by one owner", str(owner.id))

    @contextmanager
    def streaming(self, owner: Owner) -> Iterator[None]:
        with self._holding("streams", owner, self._settings.streams_an_owner):
            yield

    @asynccontextmanager
    async def uploading(self, owner: Owner) -> AsyncIterator[Callable[[int], None]]:
        """An upload is held in memory while it lasts. Tell what this yields of each part's size."""
        limit = RateLimitItemPerHour(self._settings.uploads_an_hour)
        self._count(limit, "uploads an hour by one owner", str(owner.id))
        held_bytes = 0

        def hold(size_bytes: int) -> None:
            nonlocal held_bytes
            most_mb = _LARGEST_UPLOADS_HELD * self._settings.upload_mb
            if self._upload_bytes + size_bytes > most_mb * MB:
                raise OverLimit(f"the arena takes {most_mb} MB of uploads at once: try again soon")
            held_bytes += size_bytes
            self._upload_bytes += size_bytes

        with self._holding("uploads", owner, _UPLOADS_AT_ONCE):
            try:
                async with asyncio.timeout(60 * _UPLOAD_MINUTES):
                    yield hold
            except TimeoutError:
                raise OverLimit(f"an upload may take {_UPLOAD_MINUTES} minutes") from None
            finally:
                self._upload_bytes -= held_bytes

    def _count(self, limit: RateLimitItem, what: str, who: str) -> None:
        if not self._rates.hit(limit, what, who):
            raise OverLimit(f"the limit is {limit.amount} {what}: try again later")

    @contextmanager
    def _holding(self, what: str, owner: Owner, most: int) -> Iterator[None]:
        """Only for the event loop's thread."""
        if self._open[what, owner.id] >= most:
            raise OverLimit(f"an owner may have {most} {what} open at once")
        self._open[what, owner.id] += 1
        try:
            yield
        finally:
            self._open[what, owner.id] -= 1
