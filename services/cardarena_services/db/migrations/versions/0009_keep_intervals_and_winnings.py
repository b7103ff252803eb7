"""Keep intervals and winnings."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

COLUMNS = (
    ("entrant", "winnings", sa.Float(), None),
    ("ladder", "zero_sum", sa.Boolean(), sa.false()),
    ("ladder", "lowest_score", sa.Float(), None),
    ("ladder", "highest_score", sa.Float(), None),
    ("rating", "low", sa.Float(), "0"),
    ("rating", "high", sa.Float(), "0"),
    ("rating", "winnings", sa.Float(), None),
    ("rating_point", "low", sa.Float(), "0"),
    ("rating_point", "high", sa.Float(), "0"),
    ("season", "capped_at", sa.Float(), None),
    ("season", "zero_sum", sa.Boolean(), sa.false()),
    ("season_entry", "low", sa.Float(), None),
    ("season_entry", "high", sa.Float(), None),
    ("season_entry", "winnings", sa.Float(), None),
)
LADDERS_VERSIONS = (
    "SELECT v.id FROM bot_version v JOIN bot b ON b.id = v.bot_id WHERE ladder_id = :id"
)


def upgrade() -> None:
    for table, name, kind, default in COLUMNS:
        op.add_column(
            table, sa.Column(name, kind, nullable=default is None, server_default=default)
        )
    for table in ("rating", "rating_point", "season_entry"):
        margin = "1.959964 * deviation"
        op.execute(f"UPDATE {table} SET low = rating - {margin}, high = rating + {margin}")
    op.drop_column("rating_point", "deviation")

    # A ladder's intervals come within its cap. A closed season's stay, and it only names the cap.
    connection = op.get_bind()
    capped = sa.text("SELECT id, widest_mean FROM ladder WHERE widest_mean IS NOT NULL")
    for ladder_id, cap in connection.execute(capped).all():
        for table in ("rating", "rating_point"):
            held = ", ".join(
                f"{end} = CASE WHEN {end} > :cap THEN :cap "
                f"WHEN {end} < :floor THEN :floor ELSE {end} END"
                for end in ("rating", "low", "high")
            )
            update = sa.text(f"UPDATE {table} SET {held} WHERE version_id IN ({LADDERS_VERSIONS})")
            connection.execute(update, {"id": ladder_id, "cap": cap, "floor": -cap})
    op.execute(
        "UPDATE season SET capped_at = "
        "(SELECT widest_mean FROM ladder WHERE id = season.ladder_id AND unit = season.unit)"
    )
    # So that these are counted again from their tables, for winnings and for forfeits.
    op.execute(
        "UPDATE ranking SET countings = 0 WHERE NOT final "
        "AND ladder_id IN (SELECT id FROM ladder WHERE rank_by = 'score')"
    )
