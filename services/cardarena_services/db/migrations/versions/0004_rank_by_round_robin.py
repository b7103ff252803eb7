"""Keep totals for each lineup, a final's rounds, and what a ladder ranks by.

The rankings are left with no countings, so `cardarena migrate` makes the lineups' totals of
those that are still in play from their stored tables.
"""

import math
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"

BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
DOCUMENT = sa.JSON(none_as_null=True).with_variant(
    postgresql.JSONB(none_as_null=True), "postgresql"
)


def upgrade() -> None:
    _create_tables()
    _add_columns()
    op.execute(f"UPDATE rating SET strength = (rating - 1500) / {400 / math.log(10)}")
    # Stopping a final used to be recorded as a budget of 0.
    op.execute("""
        UPDATE season SET anchor = 'steady', ending = CASE
            WHEN order_settled AND id NOT IN (
                SELECT season_id FROM season_entry WHERE rank IS NOT NULL
            ) THEN 'no_entries'
            WHEN order_settled THEN 'settled'
            WHEN table_budget = 0 THEN 'stopped'
            ELSE 'budget' END
        WHERE status = 'closed'
    """)
    op.execute("""
        UPDATE season_entry SET unranked_because = 'it played no table, or was disqualified'
        WHERE rank IS NULL AND season_id IN (SELECT id FROM season WHERE status = 'closed')
    """)
    op.execute("""
        UPDATE ranking SET fitted_revision = revision
        WHERE id IN (SELECT ranking_id FROM season WHERE status = 'closed')
    """)
    op.drop_index("ix_pair_total_ranking_id_revision", "pair_total")
    op.drop_column("pair_total", "revision")
    op.drop_column("rating", "rival_gains")
    op.drop_column("season", "order_settled")


def _create_tables() -> None:
    op.create_table(
        "lineup_total",
        sa.Column("id", BIG, nullable=False),
        _reference("lineup_total", "ranking_id", "ranking"),
        sa.Column("lineup", sa.String(), nullable=False),
        sa.Column("tables", BIG, nullable=False),
        sa.Column("sums", sa.LargeBinary(), nullable=False),
        sa.Column("revision", BIG, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lineup_total"),
        sa.UniqueConstraint("ranking_id", "lineup", name="uq_lineup_total_ranking_id_lineup"),
    )
    op.create_index(
        "ix_lineup_total_ranking_id_revision", "lineup_total", ["ranking_id", "revision"]
    )
    op.create_table(
        "lineup_keeper",
        _reference("lineup_keeper", "version_id", "bot_version"),
        _reference("lineup_keeper", "lineup_id", "lineup_total"),
        sa.PrimaryKeyConstraint("version_id", "lineup_id", name="pk_lineup_keeper"),
    )
    op.create_index("ix_lineup_keeper_lineup_id", "lineup_keeper", ["lineup_id"])
    op.create_table(
        "fixture",
        sa.Column("id", BIG, nullable=False),
        _reference("fixture", "season_id", "season"),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("lineup", DOCUMENT, nullable=False),
        sa.Column("counts_for", DOCUMENT, nullable=False),
        sa.Column("tables", sa.Integer(), nullable=False),
        sa.Column("tie_break", sa.Boolean(), nullable=False),
        sa.Column("match_ids", DOCUMENT, nullable=False),
        sa.Column("evidence", DOCUMENT, nullable=False),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_fixture"),
    )
    op.create_index("ix_fixture_season_id_status", "fixture", ["season_id", "status"])


def _reference(table: str, name: str, target: str) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}")
    return sa.Column(name, BIG, key, nullable=False)


def _add_columns() -> None:
    added: list[tuple[str, str, Any, Any]] = [
        ("ladder", "rank_by", sa.String(), "place"),
        ("ladder", "unit", sa.String(), "elo"),
        ("ladder", "anchor", sa.String(), "steady"),
        ("ladder", "forfeit_score", BIG, None),
        ("ladder", "low_score_wins", sa.Boolean(), sa.false()),
        ("pair_total", "first_lead", sa.Float(), "0"),
        ("ranking", "countings", sa.Integer(), "0"),
        ("rating", "strength", sa.Float(), "0"),
        ("season", "patience_seconds", sa.Float(), "900"),
        ("season", "rounds", sa.Integer(), "0"),
        ("season", "tables_planned", BIG, "0"),
        ("season", "looked_at", sa.DateTime(timezone=True), None),
        ("season", "ending", sa.String(length=16), None),
        ("season", "unit", sa.String(), "elo"),
        ("season", "anchor", sa.String(), ""),
        ("season_entry", "unranked_because", sa.String(), ""),
        ("season_entry", "tie_break_tables", BIG, "0"),
        ("season_entry", "away_seconds", sa.Float(), "0"),
    ]
    for table, name, kind, old in added:
        op.add_column(table, sa.Column(name, kind, nullable=old is None, server_default=old))
