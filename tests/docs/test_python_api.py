import re
from pkgutil import resolve_name

from tests.support import ROOT

PAGE = (ROOT / "docs" / "python-api.md").read_text()
LISTED = {
    (module, name)
    for module, names in re.findall(r"^\| `(cardarena[\w.]*)` \|([^|]*)\|", PAGE, re.MULTILINE)
    for name in re.findall(r"`([\w.]+)`", names)
}


def test_each_listed_name_exists():
    assert ("cardarena", "load") in LISTED
    for module, name in LISTED:
        resolve_name(f"{module}:{name}")


def test_the_docs_starters_and_examples_import_only_listed_names():
    patterns = ("docs/*.md", "examples/**/*.py", "src/**/rules.md", "src/**/starter.py")
    text = "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    imported = {
        (module, name)
        for module, names in re.findall(r"^from (cardarena\S*) import (.*)", text, re.MULTILINE)
        for name in names.split(", ")
    }
    assert imported
    assert imported - LISTED == set()
