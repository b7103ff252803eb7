"""Unpacked uploads, kept between matches. Those unused for longest go first."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZipFile

from cardarena_services.runner.workspace import Workspace, remove_folder

_BLOCK_BYTES = 4096


@dataclass
class _Entry:
    folder: Path
    size_bytes: int
    users: int = 0


class CodeCache:
    """Code that is in use stays, even past the limit."""

    def __init__(self, workspace: Workspace, limit_bytes: int) -> None:
        self._workspace, self._limit_bytes = workspace, limit_bytes
        self._entries: dict[str, _Entry] = {}
        self._lock = threading.Lock()

    def borrow(self, digest: str) -> Path | None:
        """Its folder, to be given back with `release`, or None if it is not here."""
        with self._lock:
            return self._use(digest) if digest in self._entries else None

    def add_and_borrow(self, digest: str, chunks: Iterable[bytes]) -> Path:
        """The chunks make up a zip that `runtime.archives` has normalised."""
        fresh = self._unpack(chunks)
        with self._lock:
            self._entries.setdefault(digest, fresh)
            folder = self._use(digest)
        if folder != fresh.folder:
            remove_folder(fresh.folder)
        self._trim()
        return folder

    def release(self, digest: str) -> None:
        with self._lock:
            self._entries[digest].users -= 1
        self._trim()

    def _use(self, digest: str) -> Path:
        entry = self._entries[digest] = self._entries.pop(digest)
        entry.users += 1
        return entry.folder

    def _trim(self) -> None:
        evicted = []
        with self._lock:
            excess = sum(entry.size_bytes for entry in self._entries.values()) - self._limit_bytes
            for digest, entry in list(self._entries.items()):
                if excess > 0 and not entry.users:
                    excess -= entry.size_bytes
                    evicted.append(self._entries.pop(digest))
        for entry in evicted:
            remove_folder(entry.folder)

    def _unpack(self, chunks: Iterable[bytes]) -> _Entry:
        entry = _Entry(self._workspace.new_folder("code"), 0)
        try:
            with TemporaryFile(dir=self._workspace.path) as packed:
                packed.writelines(chunks)
                with ZipFile(packed) as archive:
                    for member in archive.infolist():
                        # Zips often lose the executable bit, so every file gets it.
                        Path(archive.extract(member, entry.folder)).chmod(0o500)
                        entry.size_bytes += member.file_size + _BLOCK_BYTES
        except BaseException:
            remove_folder(entry.folder)
            raise
        return entry
