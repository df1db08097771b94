"""The Kalman bank, and the family of problems that it is tried on."""

import copy
import pickle

import numpy as np
import pytest
from scipy import stats

import nslib as ns
from nslib import linear
from nslib.linear import kalman
from nslib.linear.policy import LinearSetup
from nslib.trials import trial


def started(dim, runs=1):
    """The policy, with no horizon or number of arms that it could use."""
    policy = linear.recommended()
    policy.start(LinearSetup(runs, None, None, np.random.default_rng(0), dim))
    return policy


def feed(policy, xs, ys):
    for x, y in zip(xs, ys, strict=True):
        policy.update(policy.select(x[None, None]), np.array([y]))


def test_the_filters_match_conditioning_on_all_the_data_at_once():
    rounds, dim, rng = 40, 3, np.random.default_rng(0)
    x = linear.geometry.unit(rng.normal(size=(rounds, dim)))
    y = x @ [1, -2, 0.5] + rng.normal(0, 0.5, rounds)
    policy = started(dim)

    def drift_only():
        policy.shape += kalman.DRIFTS[:, None, None, None] * np.eye(dim)

    policy._renew = drift_only
    feed(policy, x, y)
    t, evidence, means, variances = np.arange(rounds), [], [], []
    for drift, prior in zip(kalman.DRIFTS, kalman.PRIORS, strict=True):
        joint = (prior + drift * np.minimum.outer(t, t)) * (x @ x.T)
        joint += np.eye(rounds)
        solved = np.linalg.solve(joint, y)
        means.append(x.T @ ((prior + drift * t) * solved))
        variances.append(y @ solved / rounds)
        volume = np.linalg.slogdet(joint)[1]
        evidence.append(-(volume + rounds * np.log(y @ solved)) / 2)
    weight = np.exp(evidence) / np.exp(evidence).sum()
    assert np.allclose(policy.mean[0, :, 0], means)
    assert np.allclose(policy.variance[0, :, 0], variances)
    assert np.allclose(policy.weight[0, :, 0], weight)
    assert np.allclose(policy.estimate[0], weight @ means)


def test_weights_move_by_student_densities_after_renewals_too():
    rng = np.random.default_rng(1)
    policy = started(2)
    feed(policy, rng.normal(size=(300, 2)), rng.normal(size=300))
    x, y = np.array([0.3, -1]), 2.0
    scale = np.sqrt(policy.variance * (1 + policy.shape @ x @ x))
    density = stats.t.pdf(y, kalman.NOISE_MEMORY, policy.mean @ x, scale)
    expected = policy.weight * density
    policy._renew = lambda: None
    feed(policy, [x], [y])
    assert np.allclose(policy.weight, expected / expected.sum())


@pytest.mark.parametrize(
    ("reward", "feature"), [(1e-9, 1), (1e9, 1), (1, 1e-5), (7, 1e5)]
)
def test_units_change_no_choice(reward, feature):
    world = linear.Bandit(linear.Jumps(3, 2, 3), linear.RandomArms(6, 3))
    (theta,), (arms,) = world.sample(300, 1, seed=0)

    def choices(a, b):
        env = linear.Bandit(theta * a / b, arms * b, 0.3 * a)
        return ns.simulate(env, linear.recommended(), 300, 40, 0, record="arm")

    # Rounding breaks a tie the other way in up to one run in a hundred.
    differ = choices(1, 1).arm != choices(reward, feature).arm
    assert differ.any(axis=1).sum() <= 4


def test_select_changes_nothing_and_takes_any_number_of_arms():
    def state(policy):
        kept = vars(copy.deepcopy(policy))
        for name in ("features", "rng", "setup"):
            kept.pop(name, None)
        return {name: pickle.dumps(value) for name, value in kept.items()}

    policy, rng, best = started(3), np.random.default_rng(0), []
    for _ in range(200):
        before = state(policy)
        for _ in range(2):
            features = rng.normal(size=(1, rng.integers(1, 9), 3))
            arm = policy.select(features)
        assert state(policy) == before
        means = features[0] @ [1, 2, 3]
        policy.update(arm, means[arm] + rng.normal(0, 0.1))
        best.append(arm[0] == means.argmax())
    assert np.mean(best[50:]) > 0.9


@pytest.mark.parametrize("noise", [0.01, 1, 10])
def test_it_learns_the_noise_across_jumps(noise):
    env = linear.Bandit(linear.Jumps(3, 2, 4), linear.RandomArms(5, 3), noise)
    result = ns.simulate(env, linear.recommended(), 900, 10, 0, record="noise")
    assert result.noise[:, -1].mean() == pytest.approx(noise, rel=0.1)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_jump_is_learned_within_twenty_rounds(noise):
    theta = np.repeat([[1, 0], [-1, 0]], [500, 20], axis=0)
    env = linear.Bandit(theta, linear.RandomArms(10, 2), noise)
    run = ns.simulate(env, linear.recommended(), 520, 10, 0, record="estimate")
    assert abs(run.estimate[:, -1] - theta[-1]).mean() < 0.1


def test_a_neglected_arm_that_improves_is_found():
    theta = np.repeat([[0.5, 0], [0.5, 1]], [300, 1700], axis=0)
    env = linear.Bandit(theta, np.eye(2), 0.2)
    run = ns.simulate(env, linear.recommended(), 2000, 20, 0, record="arm")
    assert run.arm[:, -200:].mean() > 0.9


def test_a_large_common_reward_does_not_end_exploration():
    env = linear.Bandit(100 + np.arange(4), np.eye(4), 0.3)
    run = ns.simulate(env, linear.recommended(), 500, 20, 0, record="arm")
    assert (run.arm[:, -100:] == 3).mean() > 0.9


def test_it_beats_the_published_policies():
    problems = linear.random_instances(14, seed=3, shrink=0.3)
    study = trial(linear.recommended(), problems, runs=4, seed=0)
    assert study.gain("published") > 1.3


def test_the_family_is_seeded_and_within_its_ranges():
    problems = linear.random_instances(35, seed=0, shrink=0.1)
    for problem in problems:
        assert 2 <= problem.env.dim <= 10
        assert 0.1 <= problem.env.sd <= 1
        assert 100 <= problem.horizon <= 1000
        assert np.allclose(np.linalg.norm(problem.env.theta, axis=1), 1)
        still = linear.path_length(problem.env.theta) == 0
        assert still == problem.name.startswith("no drift")
    for seed in (0, 1):
        (first,) = linear.random_instances(1, seed, shrink=0.1)
        same = np.array_equal(first.env.theta, problems[0].env.theta)
        assert same == (seed == 0)


@pytest.mark.parametrize(
    ("name", "value"), [("count", 0), ("seed", -1), ("shrink", 2)]
)
def test_a_bad_argument_of_the_family_is_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must .* got {value}"):
        linear.random_instances(**{"count": 1, "seed": 0, name: value})


def test_exact_rewards_do_not_hide_an_arm_that_was_never_tried():
    env = linear.Bandit([0.1, 0.5, 0.9, 0.3, 0.7], np.eye(5), noise=0)
    result = ns.simulate(env, linear.recommended(), 500, 50, seed=0)
    assert (result.pulls > 0).all()
    assert result.regret[:, -1].max() < 20  # the second best would lose 100
