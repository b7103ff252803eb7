"""Every game as a PettingZoo environment, and a game of one seat as a Gymnasium one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.errors import BadInput, IllegalAction
from cardarena.games import load
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.game import Game
from cardarena.kit.options import OptionValue
from cardarena.kit.state import State
from cardarena.rl import action_mask, choices, encode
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

FORFEIT_REWARD = -1.0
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
        self.metadata = {
            "name": f"{self.game.name}_v{self.game.rules_version}",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"seat_{seat}" for seat in range(self.game.seats)]
        self.table: State = self.game.new(0)
        size, actions = len(encode(self.table.view(0))), len(action_mask(self.game, ()))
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
        seat, table = self.possible_agents.index(agent), self.table
        legal = [self.game.actions[each] for each in table.legal()] if seat == table.seat else []
        mask = action_mask(self.game, legal)
        return {"observation": encode(table.view(seat)), "action_mask": mask}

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
            table.apply(self._id_of(int(action)))
        except IllegalAction as refusal:
            worst = self.game.forfeit_score if self.game.rank_by == "score" else None
            sign = -1 if self.game.low_score_wins else 1
            self.rewards[agent] = min(FORFEIT_REWARD, sign * (worst or 0) / self.game.score_scale)
            self.infos[agent] = {"illegal_action": str(refusal)}
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            if self.game.solo:
                gained = float(table.scores()[0] - score_before)
                self.rewards[agent] = -gained if self.game.low_score_wins else gained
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

    def _id_of(self, action: int) -> int:
        game = self.game
        if game.amount_kinds:
            listed = choices(game, (game.actions[each] for each in self.table.legal()))
            return game.action_ids[listed[action]] if action in listed else action
        return action

    def _finish(self) -> None:
        places = self.table.places()
        for agent, place, score in zip(self.agents, places, self.table.scores(), strict=True):
            self.terminations[agent] = True
            self.infos[agent] = {"place": place, "score": score}
            if self.game.solo:
                continue
            if self.game.rank_by == "score":
                sign = -1 if self.game.low_score_wins else 1
                self.rewards[agent] = sign * score / self.game.score_scale
            else:
                lead = sum((place < other) - (place > other) for other in places)
                self.rewards[agent] = lead / (len(places) - 1)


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
        env.step(int(action))
        over = env.terminations[agent]
        return env.observe(agent), env.rewards[agent], over, False, dict(env.infos[agent])

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that maskable learners look for."""
        return self._env.observe(self._agent)["action_mask"].astype(np.bool_)

    def render(self) -> Any:
        return self._env.render()
