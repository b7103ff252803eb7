"""Signing up and showing a token, for a public service that strangers can call."""

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from cardarena_services.db.database import Database
from cardarena_services.features.accounts import owners
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.refusals import OverLimit, Unauthenticated
from cardarena_services.runtime.settings import Settings


class Logins:
    """Wrong tokens are counted in the process, as the point is to spare the database."""

    def __init__(self, settings: Settings, database: Database, quotas: Quotas) -> None:
        self._database, self._quotas = database, quotas
        self._failures = FixedWindowRateLimiter(MemoryStorage())
        self._most_failures = RateLimitItemPerMinute(settings.failed_logins_a_minute)
        self._last_good_tokens: dict[int, str] = {}
        """Hashes, by owner."""

    def sign_up(self, address: str, name: str, invite: str) -> tuple[Owner, str]:
        self._quotas.count_sign_up(address)
        with self._database.writing() as session:
            owner, token = owners.sign_up(session, name, invite)
        self._last_good_tokens[owner.id] = owners.token_hash(token)
        return owner, token

    def authenticate(self, address: str, token: str) -> Owner:
        """A token that has worked here still does when a neighbour's guesses shut the address."""
        shut = token and not self._failures.test(self._most_failures, address)
        if shut and owners.token_hash(token) not in list(self._last_good_tokens.values()):
            raise OverLimit("too many wrong tokens have come from your address: wait a minute")
        try:
            with self._database.reading() as session:
                owner = owners.authenticate(session, token)
        except Unauthenticated:
            if token:
                self._failures.hit(self._most_failures, address)
            raise
        self._last_good_tokens[owner.id] = owners.token_hash(token)
        return owner
