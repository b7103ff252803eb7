"""Keep a ladder's clock for each table."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("ladder", sa.Column("table_seconds", sa.Float(), nullable=True))
