"""Keep notes on moves, and whether a ladder's are public."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("played_table", sa.Column("notes", sa.LargeBinary(), nullable=True))
    op.add_column(
        "ladder", sa.Column("public_notes", sa.Boolean(), nullable=False, server_default=sa.false())
    )
