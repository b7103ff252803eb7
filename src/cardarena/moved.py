"""Old import paths. Each gives the very module that its new path does, when first imported."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

from cardarena.games import OURS

MOVES = {
    "cardarena.games.art": "cardarena.kit.art",
    "cardarena.games.chance": "cardarena.kit.chance",
    "cardarena.games.conformance": "cardarena.kit.conformance",
    "cardarena.games.drawing": "cardarena.kit.drawing",
    "cardarena.games.features": "cardarena.kit.features",
    "cardarena.games.game": "cardarena.kit.game",
    "cardarena.games.masks": "cardarena.kit.masks",
    "cardarena.games.options": "cardarena.kit.options",
    "cardarena.games.packing": "cardarena.kit.packing",
    "cardarena.games.standard_art": "cardarena.kit.standard_art",
    "cardarena.games.standard_deck": "cardarena.kit.standard_deck",
    "cardarena.games.state": "cardarena.kit.state",
    "cardarena.games.svg": "cardarena.kit.svg",
    "cardarena.games.tutorial": "cardarena.kit.tutorial",
    "cardarena.sdk.lane": "cardarena.sdk.match_thread",
    "cardarena.stats": "cardarena.ranking.scale",
    **{f"cardarena.house.{n}": f"cardarena.games.{n}.house" for n in OURS},
    **{f"cardarena.house.{n}.starter": f"cardarena.games.{n}.starter" for n in OURS},
}
"""From old to new. A package takes its modules with it."""


def keep_old_paths() -> None:
    # First, or a moved package's modules would be loaded a second time under their old names.
    sys.meta_path.insert(0, _OldPaths())
    for old, new in MOVES.items():
        if new in sys.modules:  # So that `import cardarena` alone still makes it an attribute.
            import_module(old)


class _OldPaths:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, module = name.rpartition(".")
        new = MOVES.get(name) or (package in MOVES and f"{MOVES[package]}.{module}")
        return ModuleSpec(name, self, loader_state=new) if new else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes a blank one, which `exec_module` replaces."""

    def exec_module(self, blank: ModuleType) -> None:
        assert blank.__spec__
        sys.modules[blank.__name__] = import_module(blank.__spec__.loader_state)
