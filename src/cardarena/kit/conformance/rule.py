"""How a broken rule is reported, and how two positions or two copies of a game are compared."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import State

AnyGame = Game[Any, Any]

# A table's log grows without limit, and each line was recent once.
RECENT_LINES = 30
HIDDEN_RULE = "hidden cards stay hidden"


class Nonconformance(AssertionError):
    """A game broke `rule`. The message says how, and at which table."""

    def __init__(self, rule: str, detail: str) -> None:
        super().__init__(rule, detail)
        self.rule = rule
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.rule}: {self.detail}"


def require(holds: object, rule: str, detail: str) -> None:
    if not holds:
        raise Nonconformance(rule, detail)


def require_same(
    before: Mapping[str, object], after: Mapping[str, object], rule: str, detail: str
) -> None:
    """`detail` has a {} for the names of the parts that differ."""
    changed = [part for part in before if before[part] != after[part]]
    require(not changed, rule, detail.format(" and ".join(changed)))


def seen_by(state: State, seat: int) -> dict[str, Any]:
    """All that is ever sent to a seat, by name."""
    acting = seat == state.seat and not state.over
    return {
        "amounts": state.amounts() if acting else {},
        "view": state.view(seat),
        "events": state.events(seat, max(0, len(state.log) - RECENT_LINES)),
        "scene": state.scene(seat),
        "closing scene": state.game.closing_scene(state, seat),
        "legal actions": state.legal() if acting else [],
    }


def snapshot(state: State) -> dict[str, Any]:
    """The whole position, hidden cards included, by name."""
    return {
        "turn": (state.seat, state.over, state.round, len(state.log)),
        "legal actions": state.legal(),
        "scores": state.scores(),
        "views": [state.view(seat) for seat in range(state.game.seats)],
        "events": state.events(None, max(0, len(state.log) - RECENT_LINES)),
        "scene": state.scene(None),
    }


def fingerprint(game: AnyGame, actions: int) -> str:
    """Of all that a replay depends on, over seeded random tables of so many actions in all."""
    digest, seed = blake2b(digest_size=12), 0
    while actions > 0:
        state = game.new(seed := seed + 1)
        chance = Chance(state.secret, "playthrough")
        while (actions := actions - 1) > 0 and not state.over:
            legal = state.legal()
            action = legal[chance.below(len(legal))]
            digest.update(f"{state.seat} {legal} {game.actions[action]}\n".encode())
            state.apply(action)
        digest.update(f"{state.over and state.scores()}\n".encode())
    return digest.hexdigest()
