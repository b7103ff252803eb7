"""Zips as people make them, and as attackers do."""

import io
import stat
import struct
import subprocess
import sys
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZipFile, ZipInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardarena.errors import BadInput
from cardarena.sdk.bot.contents import version_of
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import find_bot
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.runtime.settings import MB, Settings
from harness.support import zip_of
from tests.sdk.playing import write

BOT = {"bot.py": "import brain.net\n", "brain/net.py": "LAYERS = 2\n"}
SETTINGS = Settings()
SMALL = Settings(upload_mb=1, unpacked_mb=2, upload_files=10)


def entry(name, mode=0o644, **fields):
    info = ZipInfo(name)
    info.external_attr = mode << 16
    for field, value in fields.items():
        setattr(info, field, value)
    return info


def inside(folder, files, separator="/"):
    return {(folder + name).replace("/", separator): text for name, text in files.items()}


def files_in(data, filename=""):
    with ZipFile(io.BytesIO(read_upload(data, SETTINGS, filename).archive)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


USUAL_WAYS = {
    "in a folder": {"my bot/": "", **inside("my bot/", BOT)},
    "in two folders": inside("work/bot/", BOT),
    "with ./": inside("./", BOT),
    "in another order": dict(reversed(BOT.items())),
    "by Finder": inside("bot/", BOT) | {"__MACOSX/bot/._bot.py": "x", ".DS_Store": "x"},
    "by Windows": {"bot\\brain\\": "", "bot\\Thumbs.db": "x", **inside("bot/", BOT, "\\")},
    "with .git and caches": BOT | {".git/HEAD": "x", "brain/__pycache__/net.pyc": "x"},
    "with a .venv": BOT | {entry(".venv/bin/python", stat.S_IFLNK): "/usr/bin/python"},
    "with a venv": BOT | {"env/pyvenv.cfg": "", entry("env/lib64", stat.S_IFLNK): "lib"},
    "with other modes and dates": {
        entry(name, 0o100755, date_time=(2001, 2, 3, 4, 5, 6)): text for name, text in BOT.items()
    },
}


@pytest.mark.parametrize("way", USUAL_WAYS)
def test_the_same_files_give_the_same_bot_however_they_are_zipped(way):
    data = zip_of(USUAL_WAYS[way])

    assert files_in(data) == BOT
    assert read_upload(data, SETTINGS).digest == read_upload(zip_of(BOT), SETTINGS).digest


def test_a_changed_byte_or_name_changes_the_digest():
    versions = [BOT, BOT | {"bot.py": "import brain.net \n"}, BOT | {"a": ""}, BOT | {"b": ""}]

    assert len({read_upload(zip_of(files), SETTINGS).digest for files in versions}) == 4


def test_a_file_a_folder_and_a_zip_of_one_bot_are_one_version(tmp_path):
    folder = write(tmp_path / "bot", BOT | {".venv/big.py": "x"})
    zipped = tmp_path / "Bot.ZIP"
    subprocess.run([sys.executable, "-m", "zipfile", "-c", zipped, folder], check=True)

    for path in (folder / "bot.py", folder, zipped):
        assert files_in(pack(str(path))) == BOT


def test_a_lone_python_file_needs_no_manifest_whatever_its_name(tmp_path):
    write(tmp_path, {"späher.py": "pass", "unrelated.py": ""})
    expected = {"späher.py": "pass", "bot.toml": 'file = "späher.py"\n'}

    assert files_in(pack(str(tmp_path / "späher.py"))) == expected
    assert files_in(zip_of({"späher.py": "pass"})) == expected
    assert files_in(b"pass", "C:\\Bots\\späher.py") == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_from_a_windows_editor_is_read(encoding):
    manifest = '\r\nFile = "brain\\\\net.py"\r\n'.encode(encoding)

    assert read_upload(zip_of({"Bot.toml": manifest, "brain/net.py": ""}), SETTINGS).digest


def test_a_stray_venv_counts_towards_no_limit():
    clutter = {f".venv/{number}.py": bytes(MB // 8) for number in range(30)}

    assert read_upload(zip_of(BOT | clutter), SMALL).digest


REFUSED = {
    "'../evil.py' in the upload is a path that leads out": {"../evil.py": ""},
    "'.git/../../evil' in the upload is a path that leads out": {".git/../../evil": ""},
    "evil.py' in the upload is a path that leads out": {"a\\..\\..\\evil.py": ""},
    "'/etc/evil' in the upload is a path that leads out": {"/etc/evil": ""},
    "'C:/evil' in the upload is a path that leads out": {"C:/evil": ""},
    "'weights' in the upload is a link": {entry("weights", stat.S_IFLNK): "/etc/passwd"},
    "'disk' in the upload is not an ordinary file": {entry("disk", stat.S_IFBLK): ""},
    "'brain/net.py' in the upload appears twice": {"brain\\net.py": "other"},
    "'brain' in the upload is both a file and a folder": {"brain": ""},
    "has a control character in its name": {"a\x1b[2J": ""},
    "has too long a name": {"a" * 256: ""},
    "'b' in the upload is compressed in an unusual": {entry("b", compress_type=ZIP_BZIP2): ""},
    "'bomb' in the upload takes it over the limit of 2 MB unpacked": {"bomb": bytes(2 * MB)},
    "over the limit of 1 MB": {entry("stored"): bytes(MB)},
    "has 11 files, over the limit of 10": {str(number): "" for number in range(9)},
    "over the limit of 10 files": {f".git/{number}": "" for number in range(200)},
    "over the limit of 10 folders": {"a/" * 11 + "b": ""},
    "bot.toml is not valid TOML": {"bot.toml": "command = node"},
    "unknown bot.toml key 'comand'": {"bot.toml": 'comand = "node"'},
    "is not in the bot's folder": {"bot.toml": 'file = "../bot.py"'},
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_unsafe_or_oversized_upload_is_refused_by_name(message):
    with pytest.raises(BadInput) as refusal:
        read_upload(zip_of(BOT | REFUSED[message]), SMALL)

    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a readable zip"),
        (zip_of(BOT)[:-30], "not a readable zip"),
        (zip_of({}), "has no bot.py"),
        (zip_of({"a.py": "", "b.py": ""}), "has no bot.py"),
    ],
    ids=["empty", "cut short", "no files", "no main file"],
)
def test_what_is_no_bot_is_refused(data, message):
    with pytest.raises(BadInput, match=message):
        read_upload(data, SETTINGS)


def test_a_bomb_that_understates_its_size_is_refused():
    size = struct.pack("<I", 9 * MB)
    data = zip_of(BOT | {"bomb": bytes(9 * MB)}).replace(size, struct.pack("<I", 9))

    with pytest.raises(BadInput, match="'bomb'"):
        read_upload(data, SMALL)


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    folder = write(tmp_path / "bot", BOT)
    (folder / "key").symlink_to(write(tmp_path, {"private": "x"}) / "private")

    with pytest.raises(BadInput, match="'key' is a link"):
        pack(str(folder))


def test_a_linked_folder_is_refused_by_name_and_counts_in_a_connected_bots_version(tmp_path):
    folder, shared = write(tmp_path / "bot", BOT), write(tmp_path / "shared", {"a.py": "x = 1"})
    (folder / "lib").symlink_to(shared)
    (folder / "loop").symlink_to(folder)
    before = version_of(find_bot(str(folder)))
    write(shared, {"a.py": "x = 2"})

    assert version_of(find_bot(str(folder))) != before
    with pytest.raises(BadInput, match="'lib' is a link"):
        pack(str(folder))


@given(st.dictionaries(st.integers(0, len(zip_of(BOT)) - 1), st.integers(0, 255), max_size=4))
def test_a_damaged_zip_is_refused_in_words_or_gives_only_its_own_contents(damage):
    data = bytearray(zip_of(BOT))
    for at, byte in damage.items():
        data[at] = byte

    with suppress(BadInput):
        assert set(files_in(bytes(data)).values()) <= set(BOT.values())
