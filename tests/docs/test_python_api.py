import re
import sys
from pkgutil import resolve_name

from harness.programs import run
from harness.support import ROOT

PAGE = (ROOT / "docs" / "python-api.md").read_text()
LISTED = {
    (module, name)
    for module, names in re.findall(r"^\| `(cardarena[\w.]*)` \|([^|]*)\|", PAGE, re.MULTILINE)
    for name in re.findall(r"`([\w.]+)`", names)
}


def test_one_program_uses_each_listed_name():
    program = ROOT / "tests/docs/documented_names.py"
    used = set(re.findall(r"\w+", program.read_text()))
    assert ("cardarena", "load") in LISTED
    for module, name in LISTED:
        resolve_name(f"{module}:{name}")
        assert name.rpartition(".")[2] in used, f"{program.name} does not use {module}.{name}"
    run(sys.executable, "-B", program)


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
