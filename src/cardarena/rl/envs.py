"""Every game as a PettingZoo environment, and as a Gymnasium one among fixed opponents."""

import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.errors import BadInput, IllegalAction
from cardarena.games import load
from cardarena.house import PREFIX, anchor_of
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.game import Game
from cardarena.kit.network import Floats
from cardarena.kit.options import OptionValue
from cardarena.kit.state import State
from cardarena.rl.observing import Observer, final_rewards, forfeit_reward, sign_of
from cardarena.rl.rivals import Opponent, Rivals, found
from cardarena.terminal.plain import scene_lines

try:
    import gymnasium
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"the environments need {error.name}: run pip install 'cardarena[rl]'", name=error.name
    ) from None

Observation = dict[str, NDArray[Any]]

_RENDER_MODES = ["ansi", "human"]


class TableEnv(AECEnv):  # type: ignore[misc]
    """An episode is one table. An illegal action ends it, with -1 for the seat that made it.

    At the end each seat gets the share of the others that it beat, less the share that beat
    it. A game that ranks by score gives the score instead, and its worst for an illegal action.
    In a game of one seat, each step's reward is the change in score.
    """

    def __init__(
        self,
        game: str,
        seats: int | None = None,
        render_mode: str | None = None,
        **options: OptionValue,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise BadInput(f"render_mode must be one of {_RENDER_MODES}, not {render_mode!r}")
        self.game: Game[Any, Any] = load(game, seats, None, **options)
        self.render_mode = render_mode
        name = f"{self.game.name}_v{self.game.rules_version}"
        self.metadata = {"name": name, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"seat_{seat}" for seat in range(self.game.seats)]
        self.table: State = self.game.new(0)
        self._observer = Observer(self.game)
        size, actions = self._observer.size, self._observer.places.size
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._deals = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this deal and those of later resets."""
        if seed is not None:
            self._deals = np.random.default_rng(seed)
        self.table = self.game.new(self._deals.bytes(SECRET_BYTES))
        while self.table.over:  # A deal can win by itself, which leaves nothing to learn.
            self.table = self.game.new(self._deals.bytes(SECRET_BYTES))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.table.seat]

    def observe(self, agent: str) -> Observation:
        seat, table, observer = self.possible_agents.index(agent), self.table, self._observer
        seen, mask = observer.observation(table, seat), observer.mask(table, seat)
        return {"observation": seen, "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent, table = self.agent_selection, self.table
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise BadInput(f"{agent} is still playing, and needs an action")
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        score_before = table.scores()[0] if self.game.solo else 0
        try:
            table.apply(self._observer.places.action_at(int(action), table))
        except IllegalAction as refusal:
            self.rewards[agent] = forfeit_reward(self.game)
            self.infos[agent] = {"illegal_action": str(refusal)}
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            if self.game.solo:
                self.rewards[agent] = float(sign_of(self.game) * (table.scores()[0] - score_before))
            if table.over:
                self._finish()
            else:
                self.agent_selection = self.possible_agents[table.seat]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """With all cards up."""
        text = "\n".join(scene_lines(self.game, self.table.scene(None), self.possible_agents))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _finish(self) -> None:
        places = self.table.places()
        for agent, place, score in zip(self.agents, places, self.table.scores(), strict=True):
            self.terminations[agent] = True
            self.infos[agent] = {"place": place, "score": score}
        if not self.game.solo:
            self.rewards = dict(zip(self.agents, final_rewards(self.table), strict=True))


class SeatEnv(gymnasium.Env[Floats, np.int64]):
    """One seat of a TableEnv, drawn at each deal, with `opponents` as VectorEnv takes them.

    They are `house:steady` unless given. The mask is `action_masks()`, and in each `info`.
    """

    metadata = {"render_modes": _RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        opponents: Opponent | Sequence[Opponent] | None = None,
        seats: int | None = None,
        render_mode: str | None = None,
        **options: OptionValue,
    ) -> None:
        self._env = TableEnv(game, seats, render_mode, **options)
        self.game, self.render_mode = self._env.game, render_mode
        self.seat = self._deals = 0
        seen: Any = self._env.observation_space(self._agent)
        self.observation_space = seen["observation"]
        self.action_space = self._env.action_space(self._agent)
        self._pool = found(PREFIX + anchor_of(self.game.name) if opponents is None else opponents)
        self._rivals_secret = b""
        self._played: list[int] = []
        """Every seat's actions at this table."""
        self._seat_rivals()

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name not in ("_rivals", "_closer")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A running bot cannot be copied, so a new one is asked this table's turns again."""
        vars(self).update(state)
        self._seat_rivals()
        if self._deals:
            self._rivals.start(self._rivals_secret)
            again, places = self.game.deal(self._env.table.secret), self._env._observer.places
            for action in self._played:
                if again.seat != self.seat and len(again.legal()) > 1:
                    self._rivals.answer([(0, self._deals, again)])
                again.apply(places.action_at(action, again))
            self._rivals.go_on_with(0, self._env.table)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or not self._deals:
            self._deals = 0
            self._rivals_secret = self.np_random.bytes(SECRET_BYTES)
            self._rivals.start(self._rivals_secret)
        while True:
            self._deals += 1
            self._played = []
            self.seat = int(self.np_random.integers(self.game.seats))
            self._env.reset(seed=int(self.np_random.integers(2**63)))
            self._let_rivals_play()
            if not self._env.table.over:
                return self._seen()

    def step(self, action: np.int64) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        env, agent = self._env, self._agent
        if env.terminations[agent]:
            raise BadInput("the table is over: call reset()")
        self._play(int(action))
        self._let_rivals_play()
        observation, info = self._seen()
        return observation, env.rewards[agent], env.terminations[agent], False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that maskable learners look for."""
        return self._env._observer.mask(self._env.table, self.seat).view(np.bool_)

    def render(self) -> Any:
        return self._env.render()

    def close(self) -> None:
        self._closer()

    @property
    def _agent(self) -> str:
        return self._env.possible_agents[self.seat]

    def _seen(self) -> tuple[Floats, dict[str, Any]]:
        seen = self._env.observe(self._agent)
        info = {"action_mask": seen["action_mask"], **self._env.infos[self._agent]}
        return seen["observation"], info

    def _let_rivals_play(self) -> None:
        env = self._env
        while not env.terminations[self._agent] and env.table.seat != self.seat:
            legal = env.table.legal()
            asked = [(0, self._deals, env.table)]
            self._play(legal[0] if len(legal) == 1 else self._rivals.answer(asked)[0])

    def _play(self, action: int) -> None:
        self._env.step(action)
        if "illegal_action" not in self._env.infos[self._agent]:
            self._played.append(action)

    def _seat_rivals(self) -> None:
        self._rivals = Rivals(self.game, self._pool, 1)
        self._closer = weakref.finalize(self, self._rivals.close)


class SoloEnv(gymnasium.Env[Observation, np.int64]):
    """A game of one seat, with the observations and rewards of its TableEnv."""

    metadata = {"render_modes": _RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, **options: OptionValue) -> None:
        self._env = TableEnv(game, None, render_mode, **options)
        self.game = self._env.game
        if not self.game.solo:
            raise BadInput(f"{self.game.name} has several seats: use TableEnv")
        (self._agent,) = self._env.possible_agents
        self.render_mode = render_mode
        self.observation_space = self._env.observation_space(self._agent)
        self.action_space = self._env.action_space(self._agent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._env.reset(seed=int(self.np_random.integers(2**63)))
        return self._env.observe(self._agent), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        env, agent = self._env, self._agent
        reward = 0.0
        if not env.terminations[agent]:  # After the end, as in Gymnasium's own, nothing happens.
            env.step(int(action))
            reward = env.rewards[agent]
        over = env.terminations[agent]
        return env.observe(agent), reward, over, False, dict(env.infos[agent])

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that maskable learners look for."""
        return self._env.observe(self._agent)["action_mask"].astype(np.bool_)

    def render(self) -> Any:
        return self._env.render()
