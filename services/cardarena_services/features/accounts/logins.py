"""Signing up and showing a token, for a public service that strangers can call."""

import secrets

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from cardarena_services.db.database import Database
from cardarena_services.features.accounts import owners
from cardarena_services.features.accounts.members import Login, authenticate, token_hash
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.refusals import Forbidden, OverLimit, Unauthenticated
from cardarena_services.runtime.settings import Settings


class Logins:
    """Wrong tokens are counted in the process, as the point is to spare the database."""

    def __init__(self, settings: Settings, database: Database, quotas: Quotas) -> None:
        self._database, self._quotas = database, quotas
        self._organiser_password = settings.organiser_password
        self._failures = FixedWindowRateLimiter(MemoryStorage())
        self._most_failures = RateLimitItemPerMinute(settings.failed_logins_a_minute)
        self._good_tokens: dict[tuple[str, bool], str] = {}
        """The hash that last worked, for each member and kind of token."""

    def sign_up(self, address: str, name: str, invite: str) -> tuple[Owner, str]:
        self._quotas.count_sign_up(address)
        with self._database.writing() as session:
            owner, token = owners.sign_up(session, name, invite)
        self._good_tokens[f"{owner.id} {name}", False] = token_hash(token)
        return owner, token

    def authenticate(self, address: str, token: str, *, submitting: bool = False) -> Login:
        """A token that has worked here still does when a neighbour's guesses shut the address."""
        shut = token and not self._failures.test(self._most_failures, address)
        if shut and token_hash(token) not in list(self._good_tokens.values()):
            raise OverLimit("too many wrong tokens have come from your address: wait a minute")
        try:
            with self._database.reading() as session:
                login = authenticate(session, token)
        except Unauthenticated:
            if token:
                self._failures.hit(self._most_failures, address)
            raise
        holder = f"{login.owner.id} {login.member.name}", login.submit_only
        self._good_tokens[holder] = token_hash(token)
        if login.submit_only and not submitting:
            raise Forbidden("that token can only submit")
        return login

    def check_organiser(self, address: str, password: str) -> None:
        if not self._failures.test(self._most_failures, "organiser", address):
            raise OverLimit("too many wrong passwords have come from your address: wait a minute")
        right = self._organiser_password
        if not (right and secrets.compare_digest(token_hash(password), token_hash(right))):
            self._failures.hit(self._most_failures, "organiser", address)
            raise Unauthenticated("that is not the organiser's password")
