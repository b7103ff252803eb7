import pytest

from cardarena.errors import BadInput
from cardarena.files import read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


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


def test_what_is_not_text_is_refused_by_name(tmp_path):
    (tmp_path / "picture").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(255)))
    with pytest.raises(BadInput, match="picture: this is not text"):
        read_text(tmp_path / "picture", 1024)
