import subprocess
import sys

import pytest

HEAVY = {"alembic", "celery", "fastapi", "grpc", "numpy", "sqlalchemy", "textual", "uvicorn"}
HELP = "import sys, cardarena.cli as cli; cli.build_app()(['--help'], standalone_mode=False)"


@pytest.mark.parametrize("code", ["import sys, cardarena", HELP], ids=["import", "--help"])
def test_starting_loads_no_server_code(code):
    listing = [sys.executable, "-c", f"{code}; print(*sys.modules)"]
    loaded = set(subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split())
    assert "cardarena" in loaded
    assert not loaded & HEAVY
