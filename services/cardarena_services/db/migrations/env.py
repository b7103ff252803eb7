"""Alembic runs this, on the connection that `db.schema` gives it."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Enum
from sqlalchemy.types import TypeDecorator


def _render_plain_type(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration must outlive the classes that the models use today."""
    if kind == "type" and isinstance(item, Enum):
        return f"sa.String(length={item.length})"
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl_instance!r}"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=context.config.attributes.get("tables"),
    render_as_batch=True,
    render_item=_render_plain_type,
)
with context.begin_transaction():
    context.run_migrations()
