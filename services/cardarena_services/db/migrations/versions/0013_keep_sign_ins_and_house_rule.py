"""Keep organisers' sign-ins, and whether a season allows the house bots' code."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "sign_in",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("organiser", sa.String(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sign_in")),
    )
    # A season that has begun keeps the rules under which its bots were entered.
    op.add_column(
        "season",
        sa.Column("allows_house_code", sa.Boolean(), nullable=False, server_default=sa.true()),
    )
