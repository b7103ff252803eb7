"""The rules, contracts and wheel that the arena hands out."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from cardarena.games import game_type
from cardarena.kit.usual_texts import rules_page_of
from cardarena_services.runtime.settings import Settings

# A wheel's build copies the files in (see setup.py). A checkout has the originals.
_BUNDLED = Path(__file__).parent / "bundled"
_ROOT = _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[3]
# The content-security policy forbids other sites' images, so each is left as a link.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class Rules(NamedTuple):
    markdown: str
    html: Markup
    """Without the title."""
    sections: dict[str, str]
    """Each heading, by its anchor."""


@cache
def proto_files() -> dict[str, Path]:
    """By the path that imports use."""
    folder = _ROOT / "proto"
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.proto"))}


def offered_wheel(settings: Settings) -> Path | None:
    """Only one that installs on any system."""
    wheels = settings.wheel_folder.glob("cardarena-*-none-any.whl") if settings.wheel_folder else ()
    return max(wheels, default=None)


@cache
def rules_of(game: str) -> Rules:
    markdown = rules_page_of(game_type(game))
    tokens = _parse(markdown.partition("\n")[2])
    sections = {}
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = tokens[at + 1].content
            token.attrs["id"] = anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            if token.tag == "h2":
                sections[anchor] = heading
        _mend_links(token.children or [])
    return Rules(markdown, _html(tokens), sections)


def prose(markdown: str) -> Markup:
    """HTML in it stays text."""
    return _html(_parse(markdown))


def _parse(markdown: str) -> list[Token]:
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        # The content-security policy forbids the style that aligns a column.
        if str(token.attrs.pop("style", "")).endswith("right"):
            token.attrs["class"] = "number"
    return tokens


def _html(tokens: list[Token]) -> Markup:
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _mend_links(tokens: list[Token]) -> None:
    """Another game's page is here too. A link to the rest of the docs becomes plain text."""
    tag = "a"
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            mended = re.sub(r"^\.\./(\w+)/rules\.md", r"/rules/\1", target)
            tag = "span" if mended.startswith("../") else "a"
            token.attrs = {"href": mended} if tag == "a" else {}
        if token.type in ("link_open", "link_close"):
            token.tag = tag
