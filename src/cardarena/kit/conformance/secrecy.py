"""Checks that nothing sent to a seat depends on what it cannot know."""

from itertools import groupby
from random import Random
from typing import Any

from cardarena.kit.chance import SECRET_BYTES, Chance
from cardarena.kit.conformance.rule import HIDDEN_RULE, RECENT_LINES, require, require_same, seen_by
from cardarena.kit.game import HIDDEN
from cardarena.kit.state import EVERYONE, State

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
        require_same(seen_by(state, seat), seen_by(twin, seat), HIDDEN_RULE, detail)
        if seat == state.seat and not state.over:
            illegal = sorted(set(range(len(game.actions))) - set(state.legal()))
            for action in rng.sample(illegal, min(len(illegal), _CHOICES_TRIED)):
                same = game.refusal(state, action) == game.refusal(twin, action)
                require(same, HIDDEN_RULE, detail.format(f"refusal of {game.actions[action]}"))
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


def check_announced_moves(state: State, rng: Random) -> None:
    """Where the log names each move for the game, it must tell no more than the views do."""
    names, legal = state.game.actions, state.legal()
    by_verb = groupby(sorted(legal, key=names.__getitem__), lambda a: names[a].partition(":")[0])
    for choices in (legal, *(list(alike) for _, alike in by_verb)):
        ends = []
        for action in rng.sample(choices, min(len(choices), 2 * _CHOICES_TRIED)):
            twin = state.copy()
            twin.apply(action)
            announced = twin.log[len(state.log)].seen_by == EVERYONE
            ends += [twin] * (announced and not twin.over and twin.round == state.round)
        for seat in set(range(state.game.seats)) - {state.seat} if ends[1:] else ():
            told = " or ".join(repr(each.log[len(state.log)].detail) for each in ends[:2])
            require(
                any(each.view(seat) != ends[0].view(seat) for each in ends),
                "the log tells a seat no more than its view",
                f"seat {seat} is told whether seat {state.seat} played {told}, which its view "
                "hides: have `is_secret` say so, or show the move in the view",
            )


def _as_bystander(state: State, seat: int) -> dict[str, Any]:
    """A secret action may hand a seat the turn, so being asked is left out."""
    seen = seen_by(state, seat)
    del seen["legal actions"], seen["amounts"]
    for field in ("prompt", "moves", "amounts"):
        seen["scene"].ClearField(field)
    return seen


def _scramble_unseen_lines(state: State, seat: int, rng: Random) -> None:
    for index in range(max(0, len(state.log) - RECENT_LINES), len(state.log)):
        line = state.log[index]
        if line.cards and not line.seen_by >> seat & 1:
            cards = [rng.randrange(len(state.game.cards)) for _ in line.cards]
            state.log[index] = line.with_cards(cards)
