"""Keep intervals and winnings, rosters and extensions, finals' comparisons, and sign-ins."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"

COLUMNS = (
    ("entrant", "winnings", sa.Float(), None),
    ("ladder", "table_seconds", sa.Float(), None),
    ("ladder", "zero_sum", sa.Boolean(), sa.false()),
    ("ladder", "lowest_score", sa.Float(), None),
    ("ladder", "highest_score", sa.Float(), None),
    ("match", "secret", sa.LargeBinary(), None),
    ("owner", "team", sa.String(), ""),
    ("rating", "low", sa.Float(), "0"),
    ("rating", "high", sa.Float(), "0"),
    ("rating", "winnings", sa.Float(), None),
    ("rating_point", "low", sa.Float(), "0"),
    ("rating_point", "high", sa.Float(), "0"),
    # A season that has begun keeps the rules under which its bots were entered.
    ("season", "allows_house_code", sa.Boolean(), sa.true()),
    ("season", "round_seconds", sa.Float(), "0"),
    ("season", "capped_at", sa.Float(), None),
    ("season", "zero_sum", sa.Boolean(), sa.false()),
    ("season_entry", "surely_beat", sa.String(), ""),
    ("season_entry", "undecided", sa.String(), ""),
    ("season_entry", "low", sa.Float(), None),
    ("season_entry", "high", sa.Float(), None),
    ("season_entry", "winnings", sa.Float(), None),
)
LADDERS_VERSIONS = (
    "SELECT v.id FROM bot_version v JOIN bot b ON b.id = v.bot_id WHERE ladder_id = :id"
)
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
    for table, name, kind, default in COLUMNS:
        op.add_column(
            table, sa.Column(name, kind, nullable=default is None, server_default=default)
        )
    op.create_table(
        "sign_in",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("organiser", sa.String(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sign_in")),
    )
    _keep_intervals()
    _keep_rosters()
    _keep_comparisons()


def _keep_intervals() -> None:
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


def _keep_rosters() -> None:
    version = sa.Column("version_id", BIG, sa.ForeignKey("bot_version.id"))
    for table, *columns in (
        ("extension", sa.Column("closes_at", sa.DateTime(timezone=True), nullable=False)),
        ("frozen_entry", version, sa.Column("candidates", DOCUMENT)),
    ):
        op.create_table(
            table,
            sa.Column("season_id", BIG, sa.ForeignKey("season.id"), primary_key=True),
            sa.Column("owner_id", BIG, sa.ForeignKey("owner.id"), primary_key=True),
            *columns,
        )
    with op.batch_alter_table("invite") as invite:
        invite.add_column(sa.Column("member_id", BIG))
        invite.add_column(sa.Column("cells", DOCUMENT))
        invite.add_column(sa.Column("past", DOCUMENT))
        invite.create_foreign_key("fk_invite_member_id", "member", ["member_id"], ["id"])
    op.execute(
        "UPDATE owner SET team = "
        "COALESCE((SELECT MAX(team) FROM invite WHERE owner_id = owner.id), '')"
    )
    # Only an owner of one member leaves no doubt.
    op.execute(
        "UPDATE invite SET member_id = "
        "(SELECT MIN(id) FROM member WHERE owner_id = invite.owner_id "
        "GROUP BY owner_id HAVING COUNT(*) = 1)"
    )


def _keep_comparisons() -> None:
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
    connection = op.get_bind()
    add = sa.text(
        "UPDATE season_entry SET surely_beat = ltrim(surely_beat || ' ' || :name) "
        "WHERE season_id = :season AND version_id = :version"
    )
    for season, version, name in connection.execute(sa.text(BEATEN)).all():
        beaten = {"season": season, "version": version, "name": name.removeprefix("house:")}
        connection.execute(add, beaten)
