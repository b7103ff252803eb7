"""Submitted code."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from cardarena_services.store.models.columns import timestamp


class Upload(SQLModel, table=True):
    """Never changed. Each hosted version's fingerprint is the digest of one."""

    digest: str = Field(primary_key=True)
    archive: bytes
    """A zip, as `runtime.archives` normalises it."""
    created_at: datetime = timestamp()
