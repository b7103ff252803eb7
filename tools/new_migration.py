"""Draft the migration that takes the last schema to today's models. Read it before you commit.

python tools/new_migration.py "Add seasons"
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from alembic import command
from alembic.config import Config

from cardarena_services.db.database import Database
from cardarena_services.db.schema import MIGRATIONS
from cardarena_services.features import all_tables


def main(message: str) -> None:
    versions = MIGRATIONS / "versions"
    revision = f"{len(list(versions.glob('[0-9]*.py'))) + 1:04}"
    with (
        tempfile.TemporaryDirectory() as scratch,
        Database(f"sqlite:///{Path(scratch) / 'draft.db'}").writing() as session,
    ):
        config = Config(attributes={"connection": session.connection(), "tables": all_tables()})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "head")
        command.revision(config, message, autogenerate=True, rev_id=revision)
    (draft,) = versions.glob(f"{revision}_*.py")
    text = re.sub(r" *# ###.*\n", "", draft.read_text())
    draft.write_text(text.replace("astext_type=Text()", "astext_type=sa.Text()"))
    for step in (["check", "--fix-only"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *step, "-q", draft], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
