"""Keep comparisons."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0012"
down_revision = "0011"

BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
DOCUMENT = sa.JSON(none_as_null=True).with_variant(postgresql.JSONB(), "postgresql")

# As marks were worked out until now, from the ladder, with the strongest house bot first.
BEATEN = """
SELECT e.season_id, e.version_id, b.name FROM season_entry e
JOIN season s ON s.id = e.season_id AND s.status = 'closed'
JOIN ranking k ON k.ladder_id = s.ladder_id AND NOT k.final
JOIN rating own ON own.ranking_id = k.id AND own.version_id = e.version_id AND NOT own.provisional
JOIN rating h ON h.ranking_id = k.id
JOIN bot_version v ON v.id = h.version_id AND v.kind = 'house' AND v.status IN ('active', 'paused')
JOIN bot b ON b.id = v.bot_id
WHERE own.rating - 1.959964 * own.deviation > h.rating + 1.959964 * h.deviation
ORDER BY h.provisional, h.rating DESC, h.version_id
"""


def upgrade() -> None:
    op.create_table(
        "comparison",
        sa.Column("id", BIG, primary_key=True),
        sa.Column("season_id", BIG, sa.ForeignKey("season.id"), nullable=False, index=True),
        sa.Column("version_id", BIG, sa.ForeignKey("bot_version.id"), nullable=False),
        sa.Column("house_id", BIG, sa.ForeignKey("bot_version.id")),
        sa.Column("secret", sa.LargeBinary()),
        sa.Column("match_ids", DOCUMENT, nullable=False),
        sa.Column("playing", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("tables", "voids")),
        *(sa.Column(name, sa.Float(), nullable=False) for name in ("lead", "spread", "seconds")),
    )
    op.add_column("match", sa.Column("secret", sa.LargeBinary()))
    op.add_column(
        "season", sa.Column("round_seconds", sa.Float(), nullable=False, server_default="0")
    )
    for name in ("surely_beat", "undecided"):
        op.add_column(
            "season_entry", sa.Column(name, sa.String(), nullable=False, server_default="")
        )
    connection = op.get_bind()
    add = sa.text(
        "UPDATE season_entry SET surely_beat = ltrim(surely_beat || ' ' || :name) "
        "WHERE season_id = :season AND version_id = :version"
    )
    for season, version, name in connection.execute(sa.text(BEATEN)).all():
        beaten = {"season": season, "version": version, "name": name.removeprefix("house:")}
        connection.execute(add, beaten)
