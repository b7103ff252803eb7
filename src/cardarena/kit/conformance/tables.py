"""Plays a table at random, checking every step cheaply and some positions in depth."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from random import Random

from cardarena.errors import IllegalAction
from cardarena.kit.conformance import secrecy
from cardarena.kit.conformance.declarations import check_events, check_scenes, check_view_keys
from cardarena.kit.conformance.face_down import FaceDown
from cardarena.kit.conformance.rule import AnyGame, Nonconformance, require, require_same, snapshot
from cardarena.kit.conformance.trails import Trails
from cardarena.kit.rules.adapter import RulesState
from cardarena.kit.sources import failure
from cardarena.kit.state import State
from cardarena.kit.watchdog import GAME_FAILURES, RuleHung, Watch

_COPY_RULE = "a copy is independent and has the same future"
REPLAY_RULE = "the same secret and actions give the same table"
_ACTIONS_NAMED = 10
_COPIES_IN_A_REPLAY = 200
_LOOK_AHEAD = 12
_ILLEGAL_TRIED = 6
_VIEWS_READ = 500


def play_out(
    state: State,
    rng: Random,
    visit: Callable[[list[int]], None] | None = None,
    audit_every: int = 1,
) -> int:
    """Play at random to the end, checking cap, legal actions and audit. Returns the actions taken.

    `visit` is called at each position, the last included, with the actions so far.
    """
    game = state.game
    cap = game.max_actions
    actions: list[int] = []
    while True:
        legal = state.legal()
        if (state.over or len(actions) % audit_every == 0) and (faults := game.audit(state)):
            raise Nonconformance("the audit is clean", "; ".join(faults))
        if bool(legal) == state.over or any(low >= high for low, high in pairwise(legal)):
            rule = "legal actions are sorted, and empty only when the table is over"
            raise Nonconformance(rule, f"they are {legal}")
        if visit:
            visit(actions)
        if state.over:
            return len(actions)
        if len(actions) >= cap:
            raise Nonconformance("a table ends within its cap", f"it goes past {cap} actions")
        actions.append(_lasting_choice(state, legal, rng) if game.solo else rng.choice(legal))
        if game.amount_kinds and (amounts := state.amounts()) and rng.random() < 0.25:
            kind = rng.choice(list(amounts))
            actions[-1] = game.action_ids[f"{kind}:{rng.choice(amounts[kind])}"]
        state.apply(actions[-1])


def _lasting_choice(state: State, legal: list[int], rng: Random) -> int:
    """A lone player can usually give up, and left to chance would do so within a few moves."""
    action = rng.choice(legal)
    trial = state.copy()
    trial.apply(action)
    return rng.choice(legal) if trial.over else action


def check_table(game: AnyGame, seed: int, face_down: FaceDown | None = None) -> int:
    """Every check on one random table. Returns its length, or raises Nonconformance."""
    actions: list[int] = []
    with naming_failures(game, seed, actions) as watch:
        state = game.new(seed)
        inspector = _Inspector(state, Random(f"inspect {seed}"), watch, face_down)
        try:
            play_out(state, Random(seed), inspector.visit)
            inspector.finish(seed)
        finally:
            actions += inspector.actions
    return len(actions)


@contextmanager
def naming_failures(game: AnyGame, seed: int, actions: Sequence[int] = ()) -> Iterator[Watch]:
    """Whatever goes wrong inside comes out as Nonconformance, with the table that shows it."""
    watch, generator = Watch(patience=2), random.getstate()
    try:
        try:
            with watch.running():
                yield watch
        except Nonconformance:
            raise
        except RuleHung as error:
            raise Nonconformance("every call to the rules returns", failure(error)) from error
        except GAME_FAILURES as error:
            raise Nonconformance("the rules raise no exception", failure(error)) from error
        finally:
            # Whichever check this upset, it is the cause.
            own_luck = random.getstate() == generator
            require(own_luck, "all luck comes from the table's secret", "it uses Python's `random`")
    except Nonconformance as broken:
        played = " ".join(game.actions[action] for action in actions[-_ACTIONS_NAMED:])
        played = f": {'… ' * (len(actions) > _ACTIONS_NAMED)}{played}" if played else ""
        broken.detail += f" ({game}, seed {seed}, after {len(actions)} actions{played})"
        raise


class _Inspector:
    """Looks hard at the first position of each kind, so rare phases are not missed."""

    def __init__(self, state: State, rng: Random, watch: Watch, face_down: FaceDown | None) -> None:
        self.watch, self.face_down = watch, face_down
        if face_down:
            face_down.begin_table()
        self.state = state
        self.rng = rng
        self.actions: list[int] = []
        self.kinds_met: set[tuple[str, bool, bool]] = set()
        self.lines = 0
        self.next_spot_check = 0
        self.disguise_moved = not (state.game.has("disguise") and secrecy.hides_cards(state))
        self.samples: list[State] = []

    def visit(self, actions: list[int]) -> None:
        state = self.state
        self.actions = actions
        self.progress(actions)
        if len(actions) < _VIEWS_READ or state.over:
            check_view_keys(state)
        last_line = state.log[-1].kind if state.log else ""
        kind = (last_line, len(state.log) == self.lines, state.over)
        self.lines = len(state.log)
        if len(actions) >= self.next_spot_check:
            self.next_spot_check = len(actions) * 3 + self.rng.randint(1, 8)
        elif kind in self.kinds_met and not self._young():
            return
        self.kinds_met.add(kind)

        before = snapshot(state)
        _check_copy(state, self.rng)
        check_scenes(state)
        if state.game.has("disguise"):
            self.disguise_moved |= secrecy.check_disguises(state, self.rng)
        elif self.face_down and not state.over:
            self.face_down.check(state, self.rng)
        _check_refusals(state, self.rng)
        if not state.over:
            default = state.default_action()
            require(default in state.legal(), "the default action is legal", f"it is {default}")
            secrecy.check_secret_actions(state, self.rng)
            _check_amounts(state)
            if isinstance(state, RulesState):
                secrecy.check_announced_moves(state, self.rng)
            if state.game.has("imagine"):
                self.samples.append(_checked_sample(state, self.rng))
        detail = "showing, disguising or copying it changed its {}"
        require_same(before, snapshot(state), "only an action changes a table", detail)

    def progress(self, _: object) -> None:
        self.watch.progress += 1

    def _young(self) -> bool:
        """A log of bare moves does not tell phases apart, so each seat's first two count."""
        return isinstance(self.state, RulesState) and len(self.actions) < 2 * self.state.game.seats

    def finish(self, seed: int) -> None:
        state, game = self.state, self.state.game
        scores = state.scores()
        require(len(scores) == game.seats, "each seat has a score", f"they are {scores}")
        require(self.disguise_moved, "a disguise moves hidden cards", "none ever moved")
        check_events(state)
        if self.samples:
            play_out(self.rng.choice(self.samples), self.rng, self.progress)

        self._replay(seed, REPLAY_RULE, copy_every=0)
        self._replay(seed, _COPY_RULE, copy_every=1 + len(self.actions) // _COPIES_IN_A_REPLAY)
        if self.face_down and self.face_down.down:
            Trails(self.face_down, seed, self.actions, self.progress).check()

    def _replay(self, seed: int, rule: str, copy_every: int) -> None:
        again = self.state.game.new(seed)
        for number, action in enumerate(self.actions):
            if copy_every and number % copy_every == 0:
                again = again.copy()
            self.progress(number)
            require(again.allows(action), rule, f"action {number} is illegal in a replay")
            again.apply(action)
        require_same(snapshot(self.state), snapshot(again), rule, "a replay differs in its {}")


def _check_refusals(state: State, rng: Random) -> None:
    rule = "an illegal action is refused and changes nothing"
    count = len(state.game.actions)
    illegal = sorted(set(range(count)) - set(state.legal()))
    before = snapshot(state)
    for action in (-1, count, *rng.sample(illegal, min(len(illegal), _ILLEGAL_TRIED))):
        try:
            state.apply(action)
        except IllegalAction as refusal:
            require(str(refusal), rule, f"action {action} is refused with no reason")
        else:
            raise Nonconformance(rule, f"action {action} was accepted")
    require_same(before, snapshot(state), rule, "a refusal changed the table's {}")


def _check_amounts(state: State) -> None:
    rule = "an amount takes every number in its range, and the legal actions list both ends"
    for kind, allowed in state.amounts().items():
        ends = [f"{kind}:{amount}" for amount in (*allowed[:1], *allowed[-1:])]
        listed = ends and all(state.game.action_ids.get(end) in state.legal() for end in ends)
        require(allowed.step == 1 and listed, rule, f"{kind} takes {allowed}")


def _check_copy(state: State, rng: Random) -> None:
    before = snapshot(state)
    twin = state.copy()
    require_same(before, snapshot(twin), _COPY_RULE, "the copy differs in its {}")
    _play_a_little(twin, rng)
    require_same(before, snapshot(state), _COPY_RULE, "playing on it changed the original's {}")


def _checked_sample(state: State, rng: Random) -> State:
    rule = "a sample looks like its view"
    game, view = state.game, state.view(state.seat)
    sample: State = game.sample(view, rng.getrandbits(32))
    require((sample.seat, sample.round) == (state.seat, state.round), rule, "seat or round differs")
    require(sample.view(state.seat) == view, rule, "its view differs")
    require(sample.legal() == state.legal(), rule, "its legal actions differ")
    require(not sample.log, rule, "its log is not empty")
    played = sample.copy()
    faults = game.audit(played)
    _play_a_little(played, rng)
    faults = faults or game.audit(played)
    require(not faults, "a sample passes the audit", "; ".join(faults))
    return sample


def _play_a_little(state: State, rng: Random) -> None:
    for _ in range(_LOOK_AHEAD):
        if legal := state.legal():
            state.apply(rng.choice(legal))
