"""Count quotas in the database."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "quota_use",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("quota", sa.String(), nullable=False),
        sa.Column("holder", sa.String(), nullable=False),
        sa.Column("lapses_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_quota_use")),
    )
    with op.batch_alter_table("quota_use", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_quota_use_holder_quota"), ["holder", "quota"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_quota_use_lapses_at"), ["lapses_at"], unique=False)
