"""Keep an operator's game's failures, scale and digest."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "game_failure",
        sa.Column("match_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column(
            "ladder_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False
        ),
        sa.Column("failed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("tables", sa.Integer(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("traceback", sa.String(), nullable=False),
        sa.Column(
            "last_mover", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=True
        ),
        sa.Column("blamed", sa.Boolean(), nullable=False),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["ladder_id"], ["ladder.id"], name=op.f("fk_game_failure_ladder_id")
        ),
        sa.ForeignKeyConstraint(
            ["last_mover"], ["bot_version.id"], name=op.f("fk_game_failure_last_mover")
        ),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"], name=op.f("fk_game_failure_match_id")),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_game_failure")),
    )
    with op.batch_alter_table("game_failure", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_game_failure_ladder_id_failed_at"),
            ["ladder_id", "failed_at"],
            unique=False,
        )

    with op.batch_alter_table("ladder", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("score_scale", sa.Integer(), nullable=False, server_default="1")
        )
        batch_op.add_column(
            sa.Column("code_digest", sa.String(), nullable=False, server_default="")
        )
