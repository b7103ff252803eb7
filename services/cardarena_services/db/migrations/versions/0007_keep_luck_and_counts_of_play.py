"""Keep luck, counts of play and a ladder's rate."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "play_counts",
        sa.Column(
            "version_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False
        ),
        sa.Column(
            "by_name",
            sa.JSON(none_as_null=True).with_variant(
                postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), "postgresql"
            ),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["bot_version.id"], name=op.f("fk_play_counts_version_id")
        ),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_play_counts")),
    )
    with op.batch_alter_table("ladder", schema=None) as batch_op:
        batch_op.add_column(sa.Column("unit_score", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("widest_mean", sa.Float(), nullable=True))

    with op.batch_alter_table("played_table", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column(
                "luck",
                sa.JSON(none_as_null=True).with_variant(
                    postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), "postgresql"
                ),
                nullable=True,
            )
        )
