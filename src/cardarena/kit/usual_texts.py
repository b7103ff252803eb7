"""A rules page and a starter bot for a game that brings none."""

import inspect
import json
from importlib.resources import files
from typing import Any

from cardarena.kit.game import Game
from cardarena.kit.views import PlainView

_ACTIONS_LISTED = 60


def starter_of(kind: type[Game[Any, Any]]) -> str:
    if kind.parts.starter:
        return kind.parts.text("starter")
    return (files(__package__) / "usual_starter.txt").read_text("utf-8").format(name=kind.name)


def rules_page_of(kind: type[Game[Any, Any]]) -> str:
    """In Markdown. By default, the game's docstring and what it declares."""
    inherited = kind.inherited_rules() if kind.parts.rules_page else ""
    if kind.parts.rules_page and not inherited:
        return kind.parts.text("rules_page")
    fewest, most = kind.seat_range[0], kind.seat_range[-1]
    wins = "lowest" if kind.low_score_wins else "highest"
    actions = ", ".join(f"`{name}`" for name in kind.actions[:_ACTIONS_LISTED])
    lines = [
        f"# {kind.title}\n",
        inspect.cleandoc(kind.__doc__ or "").removeprefix(kind.summary).strip(),
        f"\nSeats: {most if fewest == most else f'{fewest} to {most}'}. The {wins} score wins.",
    ]
    if not inherited:
        more = f", … ({len(kind.actions):,} in all)" if kind.actions[_ACTIONS_LISTED:] else ""
        lines += ["\n## Actions\n", actions + more]
    if kind.declared_options:
        lines += ["\n## Options\n", "| Name | Values | Meaning |", "|---|---|---|"]
        lines += (f"| `{o.name}` | {o.allowed} | {o.help} |" for o in kind.declared_options)
    if inherited:
        return "\n".join([*lines, "", inherited])
    state = kind().new(0)
    view = state.view(state.seat)
    shown = json.dumps(view, ensure_ascii=False) if isinstance(view, PlainView) else str(view)
    lines += ["\n## The view\n", "What the first seat to act is sent, at one deal:\n", "```"]
    return "\n".join([*lines, shown.strip(), "```\n"])
