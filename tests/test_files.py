import os
import stat

import pytest

from cardarena.errors import BadInput
from cardarena.files import NotWritten, read_text, read_toml, write_text, writing

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [
        "name,email\nJosé Núñez,jose@example.edu\n",
        '# Zoë’s bot\ncommand = ["node", "bot.js"]\n',
        "[['R9', 'R8', 'R7', 'R6', 'R5'], ['G9', 'G8', 'G7', 'G6', 'G5']]\n",
        "",
    ],
)
def test_text_reads_alike_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "saved").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "saved", 1024) == text


@pytest.mark.parametrize(
    ("comment", "encoding"), [("Zoë’s bot", "cp1252"), ("Мой бот", "cp1251"), ("机器人", "gbk")]
)
def test_a_comment_in_an_older_encoding_does_no_harm(tmp_path, comment, encoding):
    (tmp_path / "bot.toml").write_bytes(f'# {comment}\ncommand = "node bot.js"'.encode(encoding))
    assert read_toml(tmp_path / "bot.toml") == {"command": "node bot.js"}


def test_what_is_not_text_is_refused_by_name(tmp_path):
    (tmp_path / "picture").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(255)))
    with pytest.raises(BadInput, match="picture: this is not text"):
        read_text(tmp_path / "picture", 1024)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Иван", "דנה", "Dvořák", "Işıl", "李", "Ž", "a+AGE-b@x.org"])
@pytest.mark.parametrize("padding", [0, 30_000])
def test_one_name_is_read_rightly_wherever_it_lies(tmp_path, name, encoding, padding):
    text = "name,team\n" + "Ann,blue\n" * padding + f"{name},red\n"
    (tmp_path / "saved").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "saved", 2**20) == text


def test_text_that_stops_within_a_character_is_refused_by_name(tmp_path):
    (tmp_path / "cut").write_bytes("name,team\nИван".encode("utf-8-sig")[:-1])
    with pytest.raises(BadInput, match="cut"):
        read_text(tmp_path / "cut", 1024)


def test_a_file_is_the_old_one_until_the_new_one_is_whole(tmp_path):
    write_text(file := tmp_path / "kept", "old")
    with pytest.raises(KeyboardInterrupt), writing(file) as out:
        out.write(b"half")
        out.flush()
        assert file.read_text() == "old"
        raise KeyboardInterrupt
    with pytest.raises(NotWritten, match="kept: file exists"):
        write_text(file, "new", replace=False)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "old")


def test_writing_keeps_a_files_mode_a_link_and_a_pipe(tmp_path):
    write_text(file := tmp_path / "secret", "old", private=True)
    (link := tmp_path / "link").symlink_to(file)
    write_text(link, "new")
    assert link.is_symlink() and file.read_text() == "new"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(pipe, "through")
        assert reader.read() == "through"
