"""Kinds of column that several tables use."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Enum, Integer
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from cardarena_services.db.database import now

# Constraints need names for a later migration to alter them on SQLite.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}

# SQLite's integers have 64 bits anyway, and only INTEGER keys count up by themselves.
BIG: Any = BigInteger().with_variant(Integer(), "sqlite")
DOCUMENT: Any = JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")


def serial() -> Any:
    """A key that the database gives, which is None only until the row is flushed."""
    return Field(default=None, primary_key=True, sa_type=BIG)


def refers_to(table: str, **options: Any) -> Any:
    return Field(foreign_key=f"{table}.id", sa_type=BIG, **options)


def counter() -> Any:
    return Field(default=0, sa_type=BIG)


def timestamp() -> Any:
    return Field(default_factory=now)


def document(**options: Any) -> Any:
    return Field(sa_type=DOCUMENT, **options)


def one_of(kind: type[StrEnum], **options: Any) -> Any:
    """Stored as plain text, so that a new value needs no migration."""
    text: Any = Enum(
        kind, native_enum=False, length=16, values_callable=lambda each: list(map(str, each))
    )
    return Field(sa_type=text, **options)
