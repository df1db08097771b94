"""Worlds and policies played together, against each one played alone."""

import weakref

import numpy as np
import pytest
from scipy import stats

import nslib as ns
from nslib import arms, bestarm, interrupts, linear, threshold
from nslib.rounds import ArmPolicy, Setup
from tests.helpers import same_fields

HORIZON = 300


class Keen(arms.UCB):
    """UCB with ties to the first arm, so that it tosses no coins."""

    def select(self):
        return self.index.argmax(axis=1)

    def report(self):
        return {"recommended": self.count.argmax(axis=1)}


class KeenLinear(linear.SWLinUCB):
    def best(self, scores):
        return (scores.round(9) + 0.0).argmax(axis=1)


class KeenTasks(interrupts.UCBBwI):
    def select(self):
        index = self.index.reshape(len(self.run), -1)
        return np.divmod(index.argmax(axis=1), len(self.setup.cutoffs))


def linear_world(theta, turnover, dim=3, noise=0.3):
    return linear.Bandit(theta, linear.RandomArms(4, dim, turnover), noise)


def task_world(tail, cutoffs=(2, 5), overhead=0.0):
    times = [stats.pareto(tail), [1.1, 4.3]]
    return interrupts.Bandit(times, cutoffs, [1, stats.expon()], overhead)


FAMILIES = {
    "arms": (
        [
            *(arms.SwitchingWinner(3, p, 0.8, 0.3) for p in (7, 100, 999)),
            arms.Bernoulli([0.2, 0.5, 0.6]),
            arms.Bernoulli(np.random.default_rng(0).random((HORIZON, 3))),
            arms.Bernoulli([0.4, 0.5]),
            arms.Gaussian([0, 1], sd=[1, 3]),
            arms.Gaussian([1, 0], sd=0.1),
            arms.GaussianTestbed(20, drift=0),
            arms.GaussianTestbed(20, drift=0.1),
            bestarm.Resampled([[0, 1, 5], [2, 3]]),
            bestarm.Resampled([[7], [2, 3, 9, 20]]),
        ],
        [Keen(0.5), Keen(2)],
        ["arm", "means", "count"],
    ),
    "linear": (
        [
            linear_world([1, 0, 0], 0),
            linear_world(linear.Jumps(3, 4, 5), 0.3, noise=1),
            linear_world(linear.rotation(HORIZON, dim=3), 1),
            linear.Bandit([0, 1, 0], np.eye(4, 3) + 0.1),
            linear_world(np.eye(8)[0], 1, dim=8),
            linear_world(np.eye(8)[1], 0, dim=8),
        ],
        [KeenLinear(20), KeenLinear(90)],
        ["arm", "estimate"],
    ),
    "interrupts": (
        [
            task_world(1.1),
            task_world(3),
            task_world(1.5),
            task_world(2, overhead=0.5),
            task_world(2, cutoffs=(2, 9)),
        ],
        [KeenTasks(0.1, 1, 1), interrupts.Static(1, 2)],
        ["arm", "cutoff"],
    ),
    "threshold": (
        [threshold.Bandit(0.2, 0.8, tau) for tau in (0.1, 0.4)],
        [threshold.Leftist(), threshold.GridUCB()],
        [],
    ),
}


@pytest.mark.parametrize("runs", [1, 13])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_entry_is_what_simulate_gives(family, runs):
    envs, policies, record = FAMILIES[family]
    envs, policies = dict(enumerate(envs)), dict(enumerate(policies))
    options = {"runs": runs, "seed": 0, "checkpoints": 70, "record": record}
    tables = ns.survey(envs, policies, HORIZON, **options)
    assert list(tables) == list(envs)
    for key, env in envs.items():
        assert list(tables[key]) == list(policies)
        for label, policy in policies.items():
            found = tables[key][label]
            alone = ns.simulate(env, policy, HORIZON, **options)
            assert found.env is env
            assert found.fields.keys() == alone.fields.keys()
            for name, values in alone.fields.items():
                assert found.fields[name].shape == values.shape
                assert np.allclose(found.fields[name], values), (key, name)


@pytest.mark.parametrize(
    ("runs", "rows"), [(10, [30] * 3), (20, [40, 20, 40]), (30, [30] * 3)]
)
def test_worlds_are_joined_up_to_the_block_size(runs, rows):
    class Sized(arms.UCB):
        block_size = 40

        def report(self):
            return {"rows": np.full(len(self.run), len(self.run))}

    envs = {p: arms.SwitchingWinner(period=p) for p in (5, 6, 7)}
    tables = ns.survey(envs, {"a": Sized()}, 10, runs, seed=0)
    assert [table["a"].rows[0] for table in tables.values()] == rows


@pytest.mark.parametrize("runs", [20, 300])
def test_workers_change_nothing(runs):
    envs = {p: arms.SwitchingWinner(period=p) for p in (5, 20, 50)}
    policies = {"a": arms.EpsilonGreedy(), "b": arms.Thompson(), "c": Keen()}
    one, two = (
        ns.survey(envs, policies, 60, runs, seed=0, n_jobs=n) for n in (1, 2)
    )
    for key in envs:
        assert all(same_fields(one[key][k], two[key][k]) for k in policies)


def test_policies_share_one_draw_of_the_world(monkeypatch):
    draws, noise = [], arms.GaussianTestbed.noise
    monkeypatch.setattr(
        arms.GaussianTestbed,
        "noise",
        lambda *args: draws.append(args[1]) or noise(*args),
    )
    policies = {c: arms.UCB(c) for c in (1, 2, 3)}
    ns.compare(arms.GaussianTestbed(), policies, 500, runs=5)
    assert sum(draws) == 500


def test_policies_that_might_hold_much_are_not_all_held_at_once():
    live, most = weakref.WeakSet(), []

    class Counted(arms.UCB):
        def start(self, setup):
            super().start(setup)
            live.add(self)
            most.append(len(live))

    policies = {c: Counted(c) for c in range(4)}
    ns.compare(arms.GaussianTestbed(1500), policies, 2, runs=1000)
    assert most == [1, 2, 1, 2]


def test_a_field_without_a_row_a_run_is_named():
    class Grid(arms.UCB):
        def report(self):
            return {"grid": np.arange(4.0)}

    envs = {p: arms.SwitchingWinner(period=p) for p in (5, 6)}
    with pytest.raises(ValueError, match="'grid' must have one row for each"):
        ns.survey(envs, {"a": Grid()}, 10, runs=3)


def test_a_policy_gets_the_very_setup_that_an_environment_made():
    class Told(Setup):
        pass

    class Costly(arms.Bernoulli):
        def setup(self, job):
            told = Told(**vars(super().setup(job)))
            told.cheapest = 1
            return told

    class Thrifty(arms.UCB):
        def select(self):
            return np.full(len(self.run), self.setup.cheapest)

    result = ns.simulate(Costly([1, 0]), Thrifty(), 5, runs=1)
    assert result.pulls.tolist() == [[0, 5]]


def test_an_environment_with_state_meets_one_policy_at_a_time():
    class Tiring(arms.Gaussian):
        def stretches(self, horizon, streams):
            self.pulls = 0
            return super().stretches(horizon, streams)

        def pay(self, mean, arm, noise):
            self.pulls += 1
            return mean / self.pulls

    envs = {m: Tiring([m, m]) for m in (1, 2)}
    tables = ns.survey(envs, {"a": arms.UCB(), "b": Keen()}, 600, runs=2)
    harmonic = (1 / np.arange(1, 601)).cumsum()
    for mean, table in tables.items():
        for result in table.values():
            assert np.allclose(result.reward, mean * harmonic)


def test_one_policy_cannot_change_the_arms_that_another_sees():
    class Vandal(linear.LinUCB):
        def select(self, features):
            features *= 0

    with pytest.raises(ValueError, match="read-only"):
        ns.compare(
            linear_world([1, 0, 0], 1), {0: Vandal(), 1: linear.LinUCB()}, 5
        )


@pytest.mark.parametrize(
    ("envs", "error", "message"),
    [
        ({}, ValueError, "envs must hold at least one"),
        ([arms.Bernoulli([1])], TypeError, "envs must be a dict"),
        (arms.Bernoulli([1]), TypeError, "envs must be a dict"),
        ({0: arms.Bernoulli([1]), 1: None}, TypeError, "env must be an nslib"),
        (
            {0: arms.Bernoulli([1]), 1: linear.Bandit([1], [[1]])},
            TypeError,
            "another setting",
        ),
        ({0: arms.Bernoulli([1]), 1: arms.Table([[1]])}, ValueError, "rows"),
    ],
)
def test_bad_environments_are_named_before_any_is_played(envs, error, message):
    class Unplayable(ArmPolicy):
        select = update = None

    with pytest.raises(error, match=message):
        ns.survey(envs, {"a": Unplayable()}, 10)
