"""Keep teams, the organiser's words and log, and knockouts."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0006"
down_revision = "0005"

_BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "announcement",
        sa.Column("id", _BIG, nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_announcement")),
    )
    op.create_table(
        "deed",
        sa.Column("id", _BIG, nullable=False),
        sa.Column("organiser", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("done_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deed")),
    )
    op.create_table(
        "member",
        sa.Column("id", _BIG, nullable=False),
        sa.Column("owner_id", _BIG, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("name_key", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=True),
        sa.Column("submit_token_hash", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["owner_id"], ["owner.id"], name=op.f("fk_member_owner_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_member")),
        sa.UniqueConstraint("owner_id", "name_key", name=op.f("uq_member_owner_id_name_key")),
        sa.UniqueConstraint("submit_token_hash", name=op.f("uq_member_submit_token_hash")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_member_token_hash")),
    )
    op.create_table(
        "entry_choice",
        sa.Column("season_id", _BIG, nullable=False),
        sa.Column("owner_id", _BIG, nullable=False),
        sa.Column("version_id", _BIG, nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["owner.id"], name=op.f("fk_entry_choice_owner_id")),
        sa.ForeignKeyConstraint(
            ["season_id"], ["season.id"], name=op.f("fk_entry_choice_season_id")
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["bot_version.id"], name=op.f("fk_entry_choice_version_id")
        ),
        sa.PrimaryKeyConstraint("season_id", "owner_id", name=op.f("pk_entry_choice")),
    )
    op.create_table(
        "tie",
        sa.Column("season_id", _BIG, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("first_id", _BIG, nullable=False),
        sa.Column("second_id", _BIG, nullable=True),
        sa.Column(
            "match_ids",
            sa.JSON(none_as_null=True).with_variant(
                postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), "postgresql"
            ),
            nullable=False,
        ),
        sa.Column("playing", sa.Boolean(), nullable=False),
        sa.Column("tables", sa.Integer(), nullable=False),
        sa.Column("lead", sa.Float(), nullable=False),
        sa.Column("spread", sa.Float(), nullable=False),
        sa.Column("moved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("winner_id", _BIG, nullable=True),
        sa.Column("verdict", sa.String(length=16), nullable=True),
        sa.ForeignKeyConstraint(["first_id"], ["bot_version.id"], name=op.f("fk_tie_first_id")),
        sa.ForeignKeyConstraint(["season_id"], ["season.id"], name=op.f("fk_tie_season_id")),
        sa.ForeignKeyConstraint(["second_id"], ["bot_version.id"], name=op.f("fk_tie_second_id")),
        sa.ForeignKeyConstraint(["winner_id"], ["bot_version.id"], name=op.f("fk_tie_winner_id")),
        sa.PrimaryKeyConstraint("season_id", "round", "position", name=op.f("pk_tie")),
    )
    for name in ("student_id", "team"):
        op.add_column("invite", sa.Column(name, sa.String(), nullable=False, server_default=""))
    op.add_column("season", sa.Column("hidden_from", sa.DateTime(timezone=True), nullable=True))
    for name in ("tie_budget", "rounds_revealed"):
        op.add_column("season", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    _give_each_owners_token_to_a_member()


def _give_each_owners_token_to_a_member() -> None:
    op.execute(
        "INSERT INTO member (owner_id, name, name_key, token_hash) "
        "SELECT id, name, name_key, token_hash FROM owner WHERE token_hash IS NOT NULL ORDER BY id"
    )
    # SQLite drops a unique column by copying the table, and its rows are missing meanwhile.
    sqlite = op.get_bind().dialect.name == "sqlite"
    if sqlite:
        op.execute("PRAGMA defer_foreign_keys = ON")
    with op.batch_alter_table("owner") as owner:
        owner.drop_constraint("uq_owner_token_hash", type_="unique")
        owner.drop_column("token_hash")
    if sqlite:
        op.execute("PRAGMA defer_foreign_keys = OFF")
