"""Bots in archives, as people's tools make them. Nothing in one is trusted."""

import atexit
import io
import re
import shutil
import stat
import tarfile
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cardarena.errors import BadInput
from cardarena.sdk.bot.folders import check_size, is_clutter
from cardarena.text import one_line

UNREADABLE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_LONGEST_NAME_BYTES, _LONGEST_PATH_BYTES, _DEEPEST = 255, 700, 40

Files = dict[PurePosixPath, ZipInfo]


def files_in(archive: ZipFile) -> Files:
    """The bot's files by their paths, without clutter or enclosing folders."""
    return _without_enclosing_folders(_bot_files(archive.infolist()))


def is_tar(path: Path) -> bool:
    return bool(re.search(r"(?i)\.(tar(\.\w+)?|tgz)$", path.name))


def unpack(archive: ZipFile, folder: Path) -> None:
    files = files_in(archive)
    check_size(sum(entry.file_size for entry in files.values()), "the upload")
    for name, entry in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(archive.read(entry))
        (folder / name).chmod(0o700)  # Zips often lose the executable bit.


def unpacked(path: Path) -> Path:
    """A folder with the bot that a zip or a tar holds. It lasts as long as this process."""
    folder = Path(tempfile.mkdtemp(prefix="cardarena-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        with ZipFile(_zip_of_tar(path) if is_tar(path) else path) as archive:
            unpack(archive, folder)
    except BadInput as error:
        raise BadInput(str(error).replace("the upload", path.name)) from None
    except (*UNREADABLE, tarfile.TarError, OSError) as error:
        raise BadInput(f"{path} is not a readable archive: {one_line(str(error), 120)}") from None
    return folder


def _zip_of_tar(path: Path) -> io.BytesIO:
    """With the same entries, so that one set of checks serves for both."""
    size_bytes = 0
    with tarfile.open(path) as tar, ZipFile(packed := io.BytesIO(), "w") as archive:
        for member in tar:
            check_size(size_bytes := size_bytes + member.size, path)
            entry = ZipInfo(member.name + "/" * member.isdir())
            entry.external_attr = (stat.S_IFLNK if member.issym() else stat.S_IFREG) << 16
            content = tar.extractfile(member) if member.isfile() or member.islnk() else None
            archive.writestr(entry, content.read() if content else b"")
    return packed


def refusal(name: object, why: str) -> BadInput:
    return BadInput(f"{one_line(str(name), 120)!r} in the upload {why}")


def _path_of(entry: ZipInfo) -> PurePosixPath:
    name = entry.orig_filename
    if not entry.flag_bits & 0x800:
        # Many tools write UTF-8 names without saying so.
        name = name.encode("cp437").decode(errors="replace")
        name = entry.orig_filename if "\ufffd" in name else name
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name):
        raise refusal(name, "is a path that leads out of the bot's folder")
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
            raise refusal(path, "appears twice")
    return files


def _check_entry(path: PurePosixPath, entry: ZipInfo) -> None:
    kind = stat.S_IFMT(entry.external_attr >> 16)
    if kind == stat.S_IFLNK:
        raise refusal(path, "is a link: put the file itself there")
    if kind not in (0, stat.S_IFREG, stat.S_IFIFO):  # `zip -` marks what it read from a pipe.
        raise refusal(path, "is not an ordinary file")
    if re.search(r"[\x00-\x1f\x7f]", str(path)):
        raise refusal(path, "has a control character in its name")
    if (
        len(path.parts) > _DEEPEST
        or len(str(path).encode()) > _LONGEST_PATH_BYTES
        or any(len(part.encode()) > _LONGEST_NAME_BYTES for part in path.parts)
    ):
        raise refusal(path, "has too long a name")
    if entry.flag_bits & 1:
        raise refusal(path, "is encrypted: zip it without a password")
    # The other methods can exhaust memory even when read a little at a time.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise refusal(path, "is compressed in an unusual way: zip it with deflate")


def _without_enclosing_folders(files: Files) -> Files:
    while len({path.parts[0] for path in files}) == 1 and all(path.parts[1:] for path in files):
        files = {PurePosixPath(*path.parts[1:]): entry for path, entry in files.items()}
    return files
