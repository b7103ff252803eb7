"""Reads an upload without trusting it, and gives the same files one form and one digest."""

import hashlib
import io
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZipFile

from cardarena.errors import BadInput
from cardarena.files import MAX_TOML_BYTES
from cardarena.sdk.bot.archives import UNREADABLE, Files, files_in, refusal
from cardarena.sdk.bot.folders import is_clutter
from cardarena.sdk.bot.manifest import MAIN_FILE, MANIFEST, SKELETON_MANIFEST, manifest_text
from cardarena.sdk.bot.source import NOTEBOOK_ADVICE, CommandSource, folder_bot
from cardarena.text import one_line
from cardarena_services.runtime.settings import MB, Settings

_MANIFESTS = (MANIFEST, SKELETON_MANIFEST)
_ENTRY_MARK = b"PK\x01\x02"
_GZIP_MARK = b"\x1f\x8b"
_ENTRIES_A_FILE = 20
"""Room for a stray .venv or .git, which do not count as files."""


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
    name = PureWindowsPath(filename[-250:]).name
    if name.lower().endswith(".py"):
        data = _zip_of(MAIN_FILE if is_clutter(name) else name, data)
    elif name.lower().endswith(".ipynb"):
        raise BadInput(f"the upload {NOTEBOOK_ADVICE}")
    elif data.startswith(_GZIP_MARK):
        raise BadInput("the upload is not a zip: zip it, or give it to `cardarena submit`")
    elif "." in name and not name.lower().endswith(".zip") and not data.startswith(b"PK"):
        raise BadInput(
            f"{name} is neither a .py file nor a zip: if it is Python, end its name in .py"
        )
    # Counted first, as merely listing half a million entries takes seconds.
    if data.count(_ENTRY_MARK) > _ENTRIES_A_FILE * settings.upload_files:
        raise BadInput(f"the upload is over the limit of {settings.upload_files:,} files")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            files = files_in(archive)
            _check_totals(files, settings)
            return _repacked(archive, files, *_manifest_and_program(archive, files))
    except BadInput:
        raise
    except UNREADABLE as error:
        raise BadInput(f"the upload is not a readable zip: {one_line(str(error), 120)}") from None


def _zip_of(name: str, content: bytes) -> bytes:
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def _check_totals(files: Files, settings: Settings) -> None:
    """The stated sizes can be relied on, as `zipfile` never reads past them."""
    if len(files) > settings.upload_files:
        raise BadInput(
            f"the upload has {len(files):,} files, over the limit of {settings.upload_files:,}"
        )
    if sum(entry.file_size for entry in files.values()) > settings.unpacked_mb * MB:
        largest = max(files, key=lambda path: files[path].file_size)
        raise refusal(largest, f"takes it over the limit of {settings.unpacked_mb} MB unpacked")
    folders = {folder for path in files for folder in path.parents}
    if len(folders) > settings.upload_files:
        raise BadInput(f"the upload is over the limit of {settings.upload_files:,} folders")
    if clashes := folders & files.keys():
        raise refusal(min(clashes), "is both a file and a folder")


def _manifest_and_program(archive: ZipFile, files: Files) -> tuple[bytes, str]:
    """Checks that the files make a bot. A lone Python file is one, and gets a manifest."""
    top = [path.name for path in files if len(path.parts) == 1]
    scripts = [name for name in top if name.lower().endswith(".py")]
    if len(scripts) == 1 and not {MAIN_FILE, *_MANIFESTS} & {name.lower() for name in top}:
        return manifest_text({"file": scripts[0]}).encode(), ""
    with tempfile.TemporaryDirectory() as outline:
        for path, entry in files.items():
            stand_in = Path(outline, path)
            if str(path).lower() in _MANIFESTS:
                if entry.file_size > MAX_TOML_BYTES and path.suffix.lower() == ".toml":
                    raise refusal(path, f"is over the limit of {MAX_TOML_BYTES // 1024} KB")
                with archive.open(entry) as manifest:
                    stand_in.write_bytes(manifest.read(MAX_TOML_BYTES))
            elif path.suffix.lower() == ".py" or len(path.parts) == 1:
                stand_in.parent.mkdir(parents=True, exist_ok=True)
                stand_in.touch()
        source = folder_bot(Path(outline), "the upload")
    if isinstance(source, CommandSource) and source.protocol:
        raise BadInput("it needs a socket, which the sandbox denies: use `cardarena connect`")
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
