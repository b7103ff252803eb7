"""Checks that nothing sent to a seat depends on what it cannot know."""

from random import Random
from typing import Any

from cardarena.kit.chance import SECRET_BYTES, Chance
from cardarena.kit.conformance.rule import RECENT_LINES, require, require_same, seen_by
from cardarena.kit.game import HIDDEN
from cardarena.kit.state import Happening, State

_HIDDEN_RULE = "hidden cards stay hidden"
_SECRET_RULE = "an action that logs nothing is secret"
_CHOICES_TRIED = 4


def hides_cards(state: State) -> bool:
    """Whether some seat sees fewer faces than a spectator with all cards up."""

    def backs(viewer: int | None) -> int:
        return sum(list(zone.cards).count(HIDDEN) for zone in state.scene(viewer).zones)

    return any(backs(seat) > backs(None) for seat in range(state.game.seats))


def check_disguises(state: State, rng: Random) -> bool:
    """Returns whether any disguise really differed from the table."""
    game = state.game
    truth = state.scene(None)
    moved = False
    for seat in range(game.seats):
        twin = game.disguise(state, seat, Chance(rng.randbytes(SECRET_BYTES), "disguise"))
        moved = moved or twin.scene(None) != truth
        twin.secret = rng.randbytes(SECRET_BYTES)
        _scramble_unseen_lines(twin, seat, rng)
        detail = f"shuffling what seat {seat} cannot know changed its {{}}"
        require_same(seen_by(state, seat), seen_by(twin, seat), _HIDDEN_RULE, detail)
        if seat == state.seat and not state.over:
            illegal = sorted(set(range(len(game.actions))) - set(state.legal()))
            for action in rng.sample(illegal, min(len(illegal), _CHOICES_TRIED)):
                same = game.refusal(state, action) == game.refusal(twin, action)
                require(same, _HIDDEN_RULE, detail.format(f"refusal of {game.actions[action]}"))
    return moved


def check_secret_actions(state: State, rng: Random) -> None:
    legal = state.legal()
    others = [seat for seat in range(state.game.seats) if seat != state.seat]
    before: dict[int, dict[str, Any]] = {}
    handed_over: dict[str, Any] = {}
    for action in sorted({legal[-1], *rng.sample(legal, min(len(legal), _CHOICES_TRIED))}):
        twin = state.copy()
        twin.apply(action)
        if len(twin.log) > len(state.log):
            continue
        what = f"seat {state.seat}'s {state.game.actions[action]}"
        before = before or {seat: _as_bystander(state, seat) for seat in others}
        for seat in others:
            detail = f"{what} changed seat {seat}'s {{}}"
            require_same(before[seat], _as_bystander(twin, seat), _SECRET_RULE, detail)
        for _ in range(state.game.max_actions):
            if twin.seat != state.seat or twin.over or len(twin.log) > len(state.log):
                break
            twin.apply(rng.choice(twin.legal()))
        if len(twin.log) == len(state.log):
            outcome = {"number": twin.seat, **seen_by(twin, twin.seat)}
            handed_over = handed_over or outcome
            detail = f"{what} and another secret choice differ in the next seat's {{}}"
            require_same(handed_over, outcome, _SECRET_RULE, detail)


def _as_bystander(state: State, seat: int) -> dict[str, Any]:
    """A secret action may hand a seat the turn, so being asked is left out."""
    seen = seen_by(state, seat)
    del seen["legal actions"]
    seen["scene"].ClearField("prompt")
    seen["scene"].ClearField("moves")
    return seen


def _scramble_unseen_lines(state: State, seat: int, rng: Random) -> None:
    for index in range(max(0, len(state.log) - RECENT_LINES), len(state.log)):
        line = state.log[index]
        if line.cards and not line.seen_by >> seat & 1:
            cards = [rng.randrange(len(state.game.cards)) for _ in line.cards]
            state.log[index] = Happening(
                line.kind, line.seat, cards, line.target, line.amount, line.detail, line.seen_by
            )
