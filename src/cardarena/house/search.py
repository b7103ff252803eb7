# Compiled with mypyc.
"""Search for any game with hidden cards: deal what cannot be seen, and play the round out.

The policy's own choice is the favourite, and every other candidate is a challenger. All are
played out on the same samples, so that the luck of a sample cancels in their difference.
"""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Final

from cardarena.errors import BadInput, IllegalAction
from cardarena.house.bot import Explanation, HouseBot, Vote
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.state import State
from cardarena.turn import Turn

Policy = Callable[[Any, Random], int]
"""A legal action id for the seat to act in a sampled state."""
Candidates = Callable[[Any], list[int]]
"""The legal action ids that are worth playouts in a sampled state."""
Plausible = Callable[[Any], bool]
"""Whether a sampled state fits the way that the others have played."""
Value = Callable[[Any, int], float]
"""How good a state is for a seat, once the round has ended. More is better."""

_TRIES_FOR_A_PLAUSIBLE_SAMPLE: Final = 8
_SAMPLES_BETWEEN_CULLS: Final = 16
# A challenger this many standard errors behind the favourite is given no more playouts.
_HOPELESS: Final = 1.5


class Standing:
    """A `Value`: roughly the share of its rivals that a seat will finish ahead of.

    A lead of `spread` points counts as three chances in four. Once the table is over it is
    `final_spread`, where 0 counts the places alone and more gives a steadier signal.
    """

    def __init__(self, spread: float, final_spread: float = 0.0) -> None:
        self.spread = spread
        self.final_spread = final_spread

    def __call__(self, state: State, seat: int) -> float:
        scores = state.scores()
        spread = self.final_spread if state.over else self.spread
        total = 0.0
        for score in scores:
            lead = float(scores[seat] - score)
            if lead != 0.0:
                total += lead / math.sqrt(lead * lead + 3.0 * spread * spread)
        if state.game.low_score_wins:
            total = -total
        return 0.5 + 0.5 * total / max(1, len(scores) - 1)


def lead(state: State, seat: int) -> float:
    """A `Value` for any game: the seat's points ahead of the table's mean."""
    scores = state.scores()
    ahead = scores[seat] - sum(scores) / len(scores)
    return -ahead if state.game.low_score_wins else ahead


def every_action(state: State) -> list[int]:
    return state.legal()


def any_action(state: State, rng: Random) -> int:
    """A `Policy` for any game."""
    return rng.choice(state.legal())


class _Challenger:
    """An action, and what it has gained over the favourite on the samples so far."""

    def __init__(self, action: int) -> None:
        self.action = action
        self.samples = 0
        self.total = 0.0
        self.squares = 0.0

    def add(self, gain: float) -> None:
        self.samples += 1
        self.total += gain
        self.squares += gain * gain

    def gain(self, errors: float) -> float:
        """The mean gain, moved by this many standard errors."""
        mean = self.total / self.samples
        variance = max(0.0, self.squares / self.samples - mean * mean)
        return mean + errors * math.sqrt(variance / max(1, self.samples - 1))


class Search:
    """Its choice follows from the turn and `turn.rng` alone, on any machine.

    `playouts` is the most that one decision may use. A challenger is played only if it
    beats the favourite by more than `caution` standard errors. In playouts the other seats
    follow `rivals`, which is `policy` unless given.
    """

    def __init__(
        self,
        policy: Policy,
        playouts: int = 400,
        *,
        rivals: Policy | None = None,
        candidates: Candidates = every_action,
        plausible: Plausible | None = None,
        value: Value = lead,
        caution: float = 1.0,
    ) -> None:
        if playouts < 0:
            raise BadInput(f"a search takes 0 or more playouts, not {playouts}")
        self.policy = policy
        self.playouts = playouts
        self.rivals = policy if rivals is None else rivals
        self.candidates = candidates
        self.plausible = plausible
        self.value = value
        self.caution = caution

    def act(self, turn: Turn[Any]) -> str:
        return turn.legal[0] if len(turn.legal) == 1 else self.explain(turn).action

    def explain(self, turn: Turn[Any]) -> Explanation:
        """A weight is a gain over the policy's choice, less the margin that `caution` asks.

        That of a challenger that was dropped on the way is at most 0.
        """
        if len(turn.legal) == 1:
            return Explanation(turn.legal[0], (Vote("policy", turn.legal[0], 0.0),))
        state = _sample(turn)
        favourite = self._ask_policy(state, turn.rng)
        field = [_Challenger(action) for action in self.candidates(state) if action != favourite]
        finalist = self._race(turn, favourite, field.copy())
        # Not a tuple to mypyc, which would then skip the lookup of an action with an amount.
        names: Sequence[str] = turn.game.actions
        best = Vote("policy", names[favourite], 0.0)
        votes = [best]
        for rival in field:
            if rival.samples:
                weight = rival.gain(-self.caution)
                weight = weight if rival is finalist else min(weight, 0.0)
                votes.append(Vote(f"{rival.samples} samples", names[rival.action], weight))
                if weight > 0.0:
                    best = votes[-1]
        return Explanation(best.action, tuple(votes))

    def best_of(self, turn: Turn[Any], shortlist: list[str]) -> str:
        """The first is the favourite. The rest challenge it, and so does the policy's choice."""
        names: Sequence[str] = turn.game.actions
        actions = [turn.game.action_ids[name] for name in shortlist]
        own = self._ask_policy(_sample(turn), turn.rng)
        if own not in actions:
            actions.append(own)
        finalist = self._race(turn, actions[0], [_Challenger(action) for action in actions[1:]])
        if finalist is not None and finalist.gain(-self.caution) > 0.0:
            return names[finalist.action]
        return shortlist[0]

    def gain(
        self, turn: Turn[Any], action: str, over: str, samples: int, tables: Sequence[State] = ()
    ) -> tuple[float, float]:
        """What `action` gains over another, on `tables` or else on fresh samples, and its error."""
        ids = turn.game.action_ids
        rival = _Challenger(ids[action])
        for at in range(samples):
            sample = tables[at] if tables else self._plausible_sample(turn)
            self._compare(sample, turn.rng, ids[over], [rival])
        return rival.gain(0.0), rival.gain(1.0) - rival.gain(0.0)

    def as_house_bot(self, version: int) -> HouseBot:
        summary = "Deals the cards it cannot see many times over, and plays each move out."
        return HouseBot(self.act, summary, version, searches=True, explain=self.explain)

    def _race(
        self, turn: Turn[Any], favourite: int, field: list[_Challenger]
    ) -> _Challenger | None:
        """Share the playouts among heats, after each of which the worse half is dropped."""
        left = self.playouts
        while field:
            heats_left = (len(field) - 1).bit_length() + 1
            allowance = min(left, max(left // heats_left, 2 * (len(field) + 1)))
            keep = (len(field) + 1) // 2
            while field and allowance > len(field):
                allowance -= len(field) + 1
                left -= len(field) + 1
                self._compare(self._plausible_sample(turn), turn.rng, favourite, field)
                if field[0].samples % _SAMPLES_BETWEEN_CULLS == 0:
                    field = [rival for rival in field if rival.gain(_HOPELESS) > 0.0]
            if not field or field[0].samples < 2:
                # One sample cannot tell skill from luck.
                return None
            field.sort(key=_mean_loss)
            if heats_left == 1:
                return field[0]
            field = field[:keep]
        return None

    def _compare(
        self, sample: State, rng: Random, favourite: int, field: list[_Challenger]
    ) -> None:
        par = self._play_out(sample.copy(), favourite, rng)
        for rival in field:
            rival.add(self._play_out(sample.copy(), rival.action, rng) - par)

    def _plausible_sample(self, turn: Turn[Any]) -> State:
        plausible = self.plausible
        if plausible is not None:
            for _ in range(_TRIES_FOR_A_PLAUSIBLE_SAMPLE):
                sample = _sample(turn)
                if plausible(sample):
                    return sample
        return _sample(turn)

    def _play_out(self, state: State, action: int, rng: Random) -> float:
        seat, this_round = state.seat, state.round
        own, rivals = self.policy, self.rivals
        state.apply(action)
        while not state.over and state.round == this_round:
            policy = own if state.seat == seat else rivals
            state.apply(policy(state, rng))
        return self.value(state, seat)

    def _ask_policy(self, state: State, rng: Random) -> int:
        """The first call catches the likely mistake: a name in place of an id."""
        ask: Callable[[Any, Random], object] = self.policy
        action = ask(state, rng)
        if not isinstance(action, int) or action not in state.legal():
            raise IllegalAction(
                f"a playout policy must return one of state.legal(), not {action!r}"
            )
        return action


def _sample(turn: Turn[Any]) -> State:
    state: State = turn.game.sample(turn.view, turn.rng.randbytes(SECRET_BYTES))
    return state


def _mean_loss(challenger: _Challenger) -> float:
    return -challenger.gain(0.0)
