"""Keep each version's recent pace and table limit, and find recent matches."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    with op.batch_alter_table("bot_version", schema=None) as batch_op:
        batch_op.add_column(sa.Column("recent_table_seconds", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("limit_key", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("limit_set_at", sa.DateTime(timezone=True), nullable=True))

    with op.batch_alter_table("match", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_match_status"))
        batch_op.create_index(
            batch_op.f("ix_match_status_finished_at"), ["status", "finished_at"], unique=False
        )
