"""Recorded tables, which pin a version of a game's rules.

A record holds a fingerprint of one table for each configuration, and spells out how
the first of them opens. Views and scenes are left out: they may grow in any release.
"""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from cardarena.kit.chance import Chance
from cardarena.kit.conformance.declarations import configurations
from cardarena.kit.conformance.rule import AnyGame, require, require_same

_ACTIONS_PINNED = 3000
_ACTIONS_SPELLED = 40


def record(game_type: type[AnyGame]) -> list[dict[str, Any]]:
    """Tables under the newest rules, ready for JSON."""
    return [_play(game, seed) for seed, game in enumerate(configurations(game_type))]


def check_playthroughs(
    game_type: type[AnyGame], recorded: Mapping[str, list[dict[str, Any]]]
) -> None:
    """`recorded` has the result of `record` for each rules version, by its number as text."""
    rule = "a rules version never changes"
    for version in range(1, game_type.newest_rules + 1):
        which = f"{game_type.name} rules version {version}"
        require(recorded.get(str(version)), rule, f"{which} has no recorded playthrough")
        for table in recorded[str(version)]:
            game = game_type(table["seats"], table["options"], version)
            detail = f"under {which}, seed {table['seed']} of {game} has changed in its {{}}"
            played = _play(game, table["seed"]) | {"options": table["options"]}
            require_same(table, played, rule, detail)


def _play(game: AnyGame, seed: int) -> dict[str, Any]:
    state = game.new(seed)
    # Not random.Random, whose choices may differ between Python versions.
    chance = Chance(state.secret, "playthrough")
    digest = blake2b(digest_size=12)
    names: list[str] = []
    while not state.over and len(names) < _ACTIONS_PINNED:
        legal = state.legal()
        action = legal[chance.below(len(legal))]
        names.append(game.actions[action])
        digest.update(f"{state.seat} {legal} {names[-1]}\n".encode())
        state.apply(action)
    for line in state.log:
        fields = (line.kind, line.seat, line.cards or [], line.target, line.amount, line.detail)
        digest.update(f"{fields} {line.seen_by}\n".encode())
    table = {
        "seed": seed,
        "seats": game.seats,
        "options": {
            option.name: game.options[option.name]
            for option in game.declared_options
            if game.options.get(option.name, option.default) != option.default
        },
        "actions": len(names),
        "scores": state.scores(),
        "fingerprint": digest.hexdigest(),
    }
    return table if seed else table | {"opening": " ".join(names[:_ACTIONS_SPELLED])}
