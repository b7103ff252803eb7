"""A bot to start from, for any game and in each language."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cardarena.files import read_toml
from cardarena.games import GameType
from cardarena.kit.parts import folder_of
from cardarena.kit.usual_texts import starter_of
from cardarena.kit.views import PlainView
from cardarena.starters import languages
from cardarena.starters.languages import LANGUAGES, Language
from cardarena.text import one_line

_SUFFIX = ".jinja"
_HABITS_FILE = "starter.toml"
_VIEWS_SEEN = 1000


def starter_files(kind: GameType, language_name: str, game_as_typed: str) -> dict[str, str]:
    """Each file's text, by its path in the bot's folder."""
    language = LANGUAGES[language_name]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["quoted"] = partial(json.dumps, ensure_ascii=False)
    facts: dict[str, Any] = {"title": one_line(kind.title), "language": language}
    facts |= {"game": game_as_typed, "rivals": max(1, kind.ladder_seats - 1)}
    files = {"README.md": templates.get_template(f"README.md{_SUFFIX}").render(facts)}
    if language_name == "python":
        return files | {language.main: starter_of(kind)}
    habits = _habits(kind)
    otherwise = habits.get("otherwise", {})
    facts["merits"] = habits.get("merits", [])
    facts["otherwise"] = otherwise.get(language_name)
    facts["comment"] = otherwise.get("comment")
    facts["records"] = _records(kind, language)
    for name in templates.list_templates():
        folder, _, path = name.removesuffix(_SUFFIX).partition("/")
        if folder == language_name:
            files[path] = templates.get_template(name).render(facts)
    return files


def _habits(kind: GameType) -> dict[str, Any]:
    """With none, a starter plays at random."""
    path = folder_of(kind.parts.package) / _HABITS_FILE if kind.parts.package else None
    return read_toml(path) if path and path.is_file() else {}


def _views_in_random_play(kind: GameType) -> Iterator[Any]:
    game, rng = kind(), Random(0)
    state = game.new(0)
    for seed in range(1, _VIEWS_SEEN):
        if legal := state.legal():
            yield state.view(state.seat)
            state.apply(rng.choice(legal))
        else:
            state = game.new(seed)


def _records(kind: GameType, language: Language) -> list[dict[str, Any]]:
    if kind.view_type is PlainView:
        view = languages.shape_of_views(list(_views_in_random_play(kind)))
    else:
        view = languages.shape_of_message(kind.view_type.DESCRIPTOR)
    return [
        {
            "name": language.record_name(record),
            "fields": [
                {"key": key, "name": language.field_name(key), "type": language.type_of(shape)}
                for key, shape in record.fields
            ],
        }
        for record in languages.records_in(view).values()
    ]
