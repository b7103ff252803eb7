"""Reads an upload without trusting it, and gives the same files one form and one digest."""

import hashlib
import io
import json
import re
import stat
import tempfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cardarena.errors import BadInput
from cardarena.files import MAX_TOML_BYTES
from cardarena.sdk.contents import is_clutter
from cardarena.sdk.source import MAIN_FILE, MANIFEST, CommandSource, folder_bot
from cardarena.text import one_line
from cardarena_services.runtime.settings import MB, Settings

_ENTRY_MARK = b"PK\x01\x02"
_ENTRIES_A_FILE = 20
"""Room for a stray .venv or .git, which do not count as files."""
_LONGEST_NAME_BYTES, _LONGEST_PATH_BYTES, _DEEPEST = 255, 700, 40
_UNREADABLE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)

Files = dict[PurePosixPath, ZipInfo]


@dataclass(frozen=True)
class Code:
    digest: str
    """Depends only on the files' names and contents."""
    archive: bytes
    """A zip of just those files, with the bot at its top."""
    program: str
    """The first word of its command, or "" for a Python bot."""


def check_upload_size(size_bytes: int, settings: Settings) -> None:
    if size_bytes > settings.upload_mb * MB:
        raise BadInput(f"the upload is over the limit of {settings.upload_mb} MB")


def read_upload(data: bytes, settings: Settings, filename: str = "") -> Code:
    """A zip, or one Python file if `filename` says so. It is slow work: hold no transaction."""
    check_upload_size(len(data), settings)
    if filename.lower().endswith(".py"):
        data = _zip_of(MAIN_FILE, data)
    # Counted first, as merely listing half a million entries takes seconds.
    if data.count(_ENTRY_MARK) > _ENTRIES_A_FILE * settings.upload_files:
        raise BadInput(f"the upload is over the limit of {settings.upload_files:,} files")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            files = _without_enclosing_folders(_bot_files(archive.infolist()))
            _check_totals(files, settings)
            return _repacked(archive, files, *_manifest_and_program(archive, files))
    except BadInput:
        raise
    except _UNREADABLE as error:
        raise BadInput(f"the upload is not a readable zip: {one_line(str(error), 120)}") from None


def _zip_of(name: str, content: bytes) -> bytes:
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def _refusal(name: object, why: str) -> BadInput:
    return BadInput(f"{one_line(str(name), 120)!r} in the upload {why}")


def _path_of(entry: ZipInfo) -> PurePosixPath:
    name = entry.orig_filename
    if not entry.flag_bits & 0x800:
        # Many tools write UTF-8 names without saying so.
        name = name.encode("cp437").decode(errors="replace")
        name = entry.orig_filename if "\ufffd" in name else name
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name):
        raise _refusal(name, "is a path that leads out of the bot's folder")
    return path


def _bot_files(entries: Iterable[ZipInfo]) -> Files:
    named = [(_path_of(entry), entry) for entry in entries]
    environments = {path.parts[:-1] for path, _ in named if path.name == "pyvenv.cfg"} - {()}
    files: Files = {}
    for path, entry in named:
        parts = path.parts
        if not parts or entry.filename.endswith(("/", "\\")) or any(map(is_clutter, parts)):
            continue
        if any(parts[:depth] in environments for depth in range(min(len(parts), _DEEPEST))):
            continue
        if stat.S_ISDIR(entry.external_attr >> 16):
            continue
        _check_entry(path, entry)
        if files.setdefault(path, entry) is not entry:
            raise _refusal(path, "appears twice")
    return files


def _check_entry(path: PurePosixPath, entry: ZipInfo) -> None:
    kind = stat.S_IFMT(entry.external_attr >> 16)
    if kind == stat.S_IFLNK:
        raise _refusal(path, "is a link: put the file itself there")
    if kind not in (0, stat.S_IFREG, stat.S_IFIFO):  # `zip -` marks what it read from a pipe.
        raise _refusal(path, "is not an ordinary file")
    if re.search(r"[\x00-\x1f\x7f]", str(path)):
        raise _refusal(path, "has a control character in its name")
    if (
        len(path.parts) > _DEEPEST
        or len(str(path).encode()) > _LONGEST_PATH_BYTES
        or any(len(part.encode()) > _LONGEST_NAME_BYTES for part in path.parts)
    ):
        raise _refusal(path, "has too long a name")
    if entry.flag_bits & 1:
        raise _refusal(path, "is encrypted: zip it without a password")
    # The other methods can exhaust memory even when read a little at a time.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _refusal(path, "is compressed in an unusual way: zip it with deflate")


def _without_enclosing_folders(files: Files) -> Files:
    while len({path.parts[0] for path in files}) == 1 and all(path.parts[1:] for path in files):
        files = {PurePosixPath(*path.parts[1:]): entry for path, entry in files.items()}
    return files


def _check_totals(files: Files, settings: Settings) -> None:
    """The stated sizes can be relied on, as `zipfile` never reads past them."""
    if len(files) > settings.upload_files:
        raise BadInput(
            f"the upload has {len(files):,} files, over the limit of {settings.upload_files:,}"
        )
    if sum(entry.file_size for entry in files.values()) > settings.unpacked_mb * MB:
        largest = max(files, key=lambda path: files[path].file_size)
        raise _refusal(largest, f"takes it over the limit of {settings.unpacked_mb} MB unpacked")
    folders = {folder for path in files for folder in path.parents}
    if len(folders) > settings.upload_files:
        raise BadInput(f"the upload is over the limit of {settings.upload_files:,} folders")
    if clashes := folders & files.keys():
        raise _refusal(min(clashes), "is both a file and a folder")


def _manifest_and_program(archive: ZipFile, files: Files) -> tuple[bytes, str]:
    """Checks that the files make a bot. A lone Python file is one, and gets a manifest."""
    top = [path.name for path in files if len(path.parts) == 1]
    scripts = [name for name in top if name.lower().endswith(".py")]
    if len(scripts) == 1 and not {MAIN_FILE, MANIFEST} & {name.lower() for name in top}:
        return f"file = {json.dumps(scripts[0], ensure_ascii=False)}\n".encode(), ""
    with tempfile.TemporaryDirectory() as outline:
        for path, entry in files.items():
            stand_in = Path(outline, path)
            if str(path).lower() == MANIFEST:
                if entry.file_size > MAX_TOML_BYTES:
                    raise _refusal(path, f"is over the limit of {MAX_TOML_BYTES // 1024} KB")
                with archive.open(entry) as manifest:
                    stand_in.write_bytes(manifest.read(MAX_TOML_BYTES))
            elif path.suffix.lower() == ".py":
                stand_in.parent.mkdir(parents=True, exist_ok=True)
                stand_in.touch()
        source = folder_bot(Path(outline), "the upload")
    return b"", source.command[0] if isinstance(source, CommandSource) else ""


def _repacked(archive: ZipFile, files: Files, manifest: bytes, program: str) -> Code:
    digests = {MANIFEST: hashlib.sha256(manifest).hexdigest()} if manifest else {}
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as tidy:
        if manifest:
            tidy.writestr(MANIFEST, manifest)
        for path, entry in sorted(files.items()):
            content = hashlib.sha256()
            with archive.open(entry) as source, tidy.open(str(path), "w") as copy:
                while chunk := source.read(MB):
                    content.update(chunk)
                    copy.write(chunk)
            digests[str(path)] = content.hexdigest()
    listing = json.dumps(digests, sort_keys=True).encode()
    return Code(hashlib.sha256(listing).hexdigest(), packed.getvalue(), program)
