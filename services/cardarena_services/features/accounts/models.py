"""Owners and their members, who may become one, and what each has used of their quotas."""

import hashlib
from datetime import datetime

from sqlmodel import Field, Index, SQLModel, UniqueConstraint

from cardarena_services.db.columns import document, refers_to, serial, timestamp


class Policy(SQLModel, table=True):
    """A choice that the operator makes while the arena runs."""

    name: str = Field(primary_key=True)
    value: str


class Invite(SQLModel, table=True):
    code: str = Field(primary_key=True)
    """Kept as it is, so that a roster can be printed again. It is good for one sign-up."""
    invitee: str
    """Who it was made for, in the roster's words. Only the operator sees it."""
    student_id: str = ""
    team: str = ""
    """Those with the same, in any letter case, become members of one owner."""
    owner_id: int | None = refers_to("owner", default=None)
    member_id: int | None = refers_to("member", default=None)
    """Whose token is theirs. Release 0.2.0 did not keep this."""
    cells: list[list[str]] | None = document(default=None)
    """Each heading of their rosters, with what stood under it."""
    past: dict[str, tuple[str, int | None]] | None = document(default=None)
    """Their team and its entry, by the id of each season that closed before those changed."""
    created_at: datetime = timestamp()

    @property
    def key(self) -> str:
        """Names it in a link or a message, without giving the code away."""
        return hashlib.sha256(self.code.encode()).hexdigest()[:10]


class Owner(SQLModel, table=True):
    id: int = serial()
    name: str
    name_key: str = Field(unique=True)
    """The name in lower case."""
    team: str = ""
    """What rosters call it, if it is a team."""
    banned: bool = False
    created_at: datetime = timestamp()


class Member(SQLModel, table=True):
    """Someone who acts as an owner. A team has several, and the house none."""

    __table_args__ = (UniqueConstraint("owner_id", "name_key"),)

    id: int = serial()
    owner_id: int = refers_to("owner")
    name: str
    name_key: str
    token_hash: str | None = Field(default=None, unique=True)
    """None once it is revoked."""
    submit_token_hash: str | None = Field(default=None, unique=True)
    """Of a second token, which can only submit."""


class QuotaUse(SQLModel, table=True):
    """One call, stream or upload, which counts against a quota until it lapses."""

    __tablename__ = "quota_use"
    __table_args__ = (Index(None, "holder", "quota"),)

    id: str = Field(primary_key=True)
    quota: str
    holder: str
    """An owner's name in lower case, or an address."""
    lapses_at: datetime = Field(index=True)
