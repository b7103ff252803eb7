"""Keep rosters' columns, whose token is whose, extensions and frozen entries."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0011"
down_revision = "0010"

_BIG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_DOCUMENT = sa.JSON(none_as_null=True).with_variant(postgresql.JSONB(), "postgresql")


def upgrade() -> None:
    version = sa.Column("version_id", _BIG, sa.ForeignKey("bot_version.id"))
    for table, *columns in (
        ("extension", sa.Column("closes_at", sa.DateTime(timezone=True), nullable=False)),
        ("frozen_entry", version, sa.Column("candidates", _DOCUMENT)),
    ):
        op.create_table(
            table,
            sa.Column("season_id", _BIG, sa.ForeignKey("season.id"), primary_key=True),
            sa.Column("owner_id", _BIG, sa.ForeignKey("owner.id"), primary_key=True),
            *columns,
        )
    op.add_column("owner", sa.Column("team", sa.String(), nullable=False, server_default=""))
    with op.batch_alter_table("invite") as invite:
        invite.add_column(sa.Column("member_id", _BIG))
        invite.add_column(sa.Column("cells", _DOCUMENT))
        invite.add_column(sa.Column("past", _DOCUMENT))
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
