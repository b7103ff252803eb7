"""Templates, and how they write figures."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cardarena.text import counted

FOLDER = Path(__file__).parent


def templates_with(*folders: Path) -> Environment:
    """The viewer's, and those in these folders."""
    loader = FileSystemLoader([*folders, FOLDER / "templates"])
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        ordinal=ordinal,
        counted=counted,
        tick=lambda number: f"{number:z.10g}",
        whole=lambda number: f"{number:z.0f}",
        grouped=lambda number: f"{number:z,.10g}",
        sentence=lambda text: text[:1].upper() + text[1:],
    )
    return templates


def ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place if place < 20 else place % 10, 'th') }"
