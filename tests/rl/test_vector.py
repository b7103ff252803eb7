"""VectorEnv, and the Gymnasium environment among opponents."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from cardarena import BadInput, IllegalAction
from cardarena.games import OURS
from cardarena.rl import action_mask, encode
from cardarena.rl.envs import SeatEnv
from cardarena.rl.vector import Policy, VectorEnv
from tests.own_games import AUCTION, KUHN

each_game = pytest.mark.parametrize("name", OURS)
SHORT = {"gostop": {"hands": 1}, "holdem": {"hands": 3}} | {
    name: {"rounds": 1} for name in ("kaboom", "richman", "oogaah")
}


def at_random(masks, rng):
    """Mostly the first legal action, which ends tables sooner."""
    any_legal = (rng.random(masks.shape) * masks).argmax(axis=1)
    return np.where(rng.random(len(masks)) < 0.7, masks.argmax(axis=1), any_legal)


def run(env, steps, seed=None):
    rng, seen = np.random.default_rng(0), [env.reset(seed)]
    for _ in range(steps):
        seen.append(env.step(at_random(seen[-1].masks, rng)))
    return seen


def same(run_a, run_b):
    pairs = (zip(a, b, strict=True) for a, b in zip(run_a, run_b, strict=True))
    return all(np.array_equal(a, b) for arrays in pairs for a, b in arrays)


def mean_reward(steps):
    earned = [step.rewards[np.arange(len(step.done)), step.seats][step.done] for step in steps]
    return np.concatenate(earned).mean()


@each_game
def test_self_play_ends_tables_rewards_them_and_deals_afresh(name):
    env = VectorEnv(name, tables=30, seed=1, **SHORT.get(name, {}))
    steps = run(env, 300)
    assert steps[0].observations.shape == (30, len(encode(env.game.new(0).view(0))))
    assert all(step.masks.any(axis=1).all() for step in steps)
    assert {seat for step in steps for seat in step.seats} == set(range(env.game.seats))
    rewards, done = (np.concatenate([step[at] for step in steps]) for at in (3, 4))
    assert done.sum() >= 8
    assert rewards[done].any()
    if not env.game.solo:
        assert not rewards[~done].any()
        assert rewards.sum(axis=1) == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("name", [name for name in OURS if name != "shenzhen"])
def test_a_policy_is_shown_what_a_bot_in_its_seat_would_encode(name):
    as_bot, as_policy = [], []

    def bot(turn):
        as_bot.append((encode(turn.view), action_mask(turn.game, turn.legal)))
        return turn.legal[0]

    def policy(observations, masks):
        as_policy.extend(zip(observations, masks, strict=True))
        return masks.argmax(axis=1)

    runs = [run(VectorEnv(name, 3, 1, opponents=rival), 30) for rival in (bot, Policy(policy))]
    assert same(*runs)
    assert len(as_bot) > 30
    assert same(as_bot, as_policy)


def test_a_seed_gives_one_run_whatever_the_jobs(tmp_path):
    file = tmp_path / "any.py"
    file.write_text("EVENTS = True\ndef act(turn):\n    return turn.rng.choice(turn.legal)\n")
    opponents = ["house:random", file, Policy(lambda _, masks: masks.argmax(axis=1))]
    with (
        VectorEnv("kadi", 9, 5, opponents=opponents) as alone,
        VectorEnv("kadi", 9, 5, opponents=opponents, jobs=2) as shared,
    ):
        first = run(alone, 80)
        assert any(step.done.any() for step in first)
        assert same(first, run(shared, 80))
        assert not same(first, run(alone, 80))
        assert same(first, run(shared, 80, seed=5))
    with pytest.raises(BadInput, match="closed"):
        shared.reset()


def test_the_learner_keeps_its_seat_and_fares_worse_among_better_opponents():
    runs = [
        run(VectorEnv("kadi", 60, 1, opponents=f"house:{b}"), 150) for b in ("random", "steady")
    ]
    assert all(step.seats.tolist() == [0, 1, 2] * 20 for step in runs[1])
    assert mean_reward(runs[1]) < -0.3 < mean_reward(runs[0])


def test_forced_moves_can_be_skipped():
    def fewest_choices(**settings):
        steps = run(VectorEnv("kadi", 8, 1, **settings), 50)
        return min(step.masks.sum(axis=1).min() for step in steps)

    assert (fewest_choices(), fewest_choices(skip_forced=True)) == (1, 2)


def test_score_rewards_come_as_each_round_ends_and_add_up_to_the_result():
    by_score, by_result = (
        run(VectorEnv("richman", 1, 1, score_rewards=wanted), 700) for wanted in (True, False)
    )
    end = next(at for at, step in enumerate(by_result) if step.done[0])
    points = sum(step.rewards[0] for step in by_score[: end + 1])
    assert points.sum() == 4 * (3 + 2 + 1)
    assert any(step.rewards.any() for step in by_score[: end // 2])
    assert by_result[end].rewards[0].argmax() == points.argmax()


def test_a_solo_games_rewards_add_up_to_its_change_in_score():
    env, rng = VectorEnv("shenzhen", tables=1, seed=2), np.random.default_rng(0)
    step = first = env.reset()
    earned = 0
    for _ in range(12):
        step.masks[:, env.game.action_ids["resign"]] = 0
        step = env.step(at_random(step.masks, rng))
        assert not step.done[0]
        earned += step.rewards[0, 0]
        if len(np.flatnonzero(step.masks)) < 3:
            break
    collected, moves = (step.observations - first.observations)[0, -2:] * (40, 300)
    assert earned == pytest.approx(1000 * collected - moves, abs=0.01)
    assert earned != 0


def test_a_refused_step_moves_nothing():
    env, twin = VectorEnv("kadi", 4, 1), VectorEnv("kadi", 4, 1)
    with pytest.raises(BadInput, match="reset"):
        env.step([0] * 4)
    masks = env.reset().masks
    twin.reset()
    good = masks.argmax(axis=1)
    for bad in (masks[3].argmin(), -1, 62):
        with pytest.raises(IllegalAction, match=f"action {bad} is not in the mask of table 3"):
            env.step([*good[:3], bad])
    for bad in (good[:3], good / 1, "draw"):
        with pytest.raises(BadInput, match="4 whole numbers"):
            env.step(bad)
    assert same([env.step(good)], [twin.step(good)])


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"tables": 0}, "tables must be"),
        ({"opponents": "house:stedy"}, "house:steady"),
        ({"opponents": [3]}, "3 is not an opponent"),
        ({"opponents": lambda turn: 1 / 0}, "ZeroDivisionError"),
        ({"opponents": lambda turn: "end"}, "chose wrongly"),
        ({"opponents": Policy(lambda seen, masks: masks)}, "one whole number"),
        ({"anounce": True}, "announce"),
    ],
)
def test_a_mistake_is_named(settings, complaint):
    with pytest.raises(BadInput, match=complaint):
        run(VectorEnv("kadi", **{"tables": 4, "seed": 1} | settings), 5)


def test_a_failure_in_another_job_is_raised_here():
    def fails_at_the_second_table(turn):
        return "nonsense" if int(turn.table.rpartition("/")[2]) // 3 % 2 else turn.legal[0]

    with pytest.raises(BadInput, match="'nonsense' is not an action"):
        VectorEnv("kadi", 2, 1, opponents=fails_at_the_second_table, jobs=2).reset()


def test_an_organisers_games_train_too(own_game):
    own_game(KUHN)
    own_game(AUCTION, "auction")
    for name, jobs in (("kuhn", 2), ("auction", 1)):
        with VectorEnv(name, 4, 1, opponents="house:random", jobs=jobs) as env:
            assert any(step.rewards.any() for step in run(env, 10))


@each_game
def test_gymnasium_accepts_a_seat_among_opponents(name):
    env = SeatEnv(name, "house:random", **SHORT.get(name, {}))
    check_env(env, skip_render_check=True)
    rng, seats = np.random.default_rng(0), set()
    for seed in range(8):
        (seen, info), over = env.reset(seed=seed), False
        seats.add(env.seat)
        while not over:
            assert env.observation_space.contains(seen)
            assert np.array_equal(env.action_masks(), info["action_mask"])
            seen, reward, over, _, info = env.step(rng.choice(np.flatnonzero(env.action_masks())))
        if not env.game.solo and info["place"] == env.game.seats:
            assert reward < 0
    assert len(seats) >= min(2, env.game.seats)
