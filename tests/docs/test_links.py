import re
from importlib.util import find_spec

import pytest

from harness.support import ROOT

PATTERNS = ("*.md", "docs/*.md", "deploy/**/*.md", "src/**/rules.md")
PAGES = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))
LINK = re.compile(r"\[([^\]]*)\]\(([^)]+)\)")


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", LINK.sub(r"\1", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_within_the_repository_leads_to_a_file_and_a_heading(page):
    for _, link in LINK.findall(page.read_text()):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("name", ["docs/measurements.md", "Makefile"])
def test_each_benchmark_that_is_named_exists(name):
    modules = re.findall(r"benchmarks(?:\.\w+)+", (ROOT / name).read_text())
    assert modules
    assert [each for each in modules if not find_spec(each)] == []
