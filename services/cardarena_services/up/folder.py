"""The data folder, which holds everything that `cardarena up` keeps."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from cardarena.errors import BadInput, CardarenaError
from cardarena.files import read_text, write_text

DEFAULT_PATH = Path("cardarena-data")
_FULL_BYTES = 16 * 1024 * 1024


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.database = self.path / "arena.db"
        self.database_url = f"sqlite:///{quote(self.database.as_posix())}"
        self.broker = self.path / ".cardarena-broker"
        self.ladders_file = self.path / "ladders.toml"
        self.games = self.path / "games"
        self.password_file = self.path / "organiser-password"

    def organiser_password(self) -> str:
        """Made when the file is missing or empty, so deleting it gives a new one."""
        file = self.password_file
        if not (password := read_text(file, 4096).strip() if file.exists() else ""):
            write_text(file, f"{(password := secrets.token_hex(16))}\n", private=True)
        return password

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The system frees the lock however this process ends."""
        import fcntl  # Late: `cardarena --help` loads this module, on Windows too.

        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = (self.path / "lock").open("a")
        except OSError as error:
            raise BadInput(f"cannot use {self.path} for data: {error.strerror}") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CardarenaError(f"another `cardarena up` is using {self.path}") from None
            self.check_space()
            # Tasks from an earlier run are sent again from the database if they still matter.
            shutil.rmtree(self.broker, ignore_errors=True)
            yield

    def check_space(self) -> None:
        if shutil.disk_usage(self.path).free < _FULL_BYTES:
            raise CardarenaError(
                f"the disk that holds {self.path} is full: free some space and start again; "
                "all that was stored is safe"
            )
