import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import nslib as ns
from nslib import arms
from nslib.rounds import ArmPolicy, RoundEnvironment, Setup
from nslib.stretch import Stretch
from tests.helpers import FALSE_ALARM, same_fields

ENV = arms.GaussianTestbed(n_arms=3, drift=0.1)


class Cycle:
    def __init__(self, n_arms, rng, first=0):
        self.n_arms, self.arm = n_arms, first

    def select(self):
        return self.arm

    def update(self, arm, reward):
        self.arm = (arm + 1) % self.n_arms


class Says(ArmPolicy):
    """Pulls arm 0 twice, and then returns a given answer."""

    def __init__(self, answer):
        self.answer, self.round = answer, 0

    def select(self):
        self.round += 1
        return self.answer if self.round == 3 else np.zeros(2, int)

    def update(self, arm, reward):
        pass


@pytest.mark.parametrize("horizon", [1, 999, 1000, 1001, 2500, 1e4])
def test_checkpoints_are_even_and_end_at_the_horizon(horizon):
    t = ns.simulate(ENV, arms.UCB(), horizon, runs=1).t
    assert (len(t), t[-1]) == (min(horizon, 1000), horizon)
    steps = np.diff(t, prepend=0)
    assert 1 <= steps.min() >= steps.max() - 1


@pytest.mark.parametrize("runs", [4, 200, 500])
@pytest.mark.parametrize("count", [1, 7, 300])
def test_checkpoints_are_a_subset_of_the_full_record(count, runs):
    full = ns.simulate(ENV, arms.UCB(), 900, runs, 0, record="index")
    few = ns.simulate(
        ENV, arms.UCB(), 900, runs, 0, record="index", checkpoints=count
    )
    for name in ("reward", "regret", "optimal", "index"):
        assert np.allclose(few.fields[name], full.fields[name][:, few.t - 1])


@pytest.mark.parametrize("policy", [arms.EpsilonGreedy(), arms.UCB()], ids=str)
def test_a_subclass_may_keep_its_tables_in_any_order(policy):
    class RowMajor(type(policy)):
        def start(self, setup):
            super().start(setup)
            self.count = np.zeros((setup.runs, setup.n_arms))

        def select(self):
            return super().select().astype(np.uint8)

    usual, own = (
        ns.simulate(ENV, p, 50, 300, 0, record="count")
        for p in (policy, RowMajor())
    )
    assert same_fields(usual, own)
    assert np.array_equal(own.count[:, -1], own.pulls)


@pytest.mark.parametrize("runs", [1, 500])
def test_exploring_is_uniform_and_independent_between_rounds(runs):
    setup = Setup(runs, 3, 1, np.random.default_rng(0))
    chosen = np.array(
        [setup.explore(np.full(runs, 3), 0.3) for _ in range(20_000 // runs)]
    )
    pairs = np.bincount((4 * chosen[::2] + chosen[1::2]).ravel())
    chances = np.array([0.1, 0.1, 0.1, 0.7])  # 3 marks a run that did not
    expected = np.outer(chances, chances).ravel() * pairs.sum()
    assert stats.chisquare(pairs, expected).pvalue > FALSE_ALARM


def test_compare_gives_what_simulate_gives():
    policies = {"a": arms.UCB(), "b": arms.EpsilonGreedy()}
    table = ns.compare(ENV, policies, 50, 7, seed=2)
    assert list(table) == ["a", "b"]
    for label, policy in policies.items():
        assert same_fields(table[label], ns.simulate(ENV, policy, 50, 7, 2))


def test_without_a_seed_runs_are_fresh_but_repeatable():
    first, second = (ns.simulate(ENV, arms.UCB(), 20, 3) for _ in range(2))
    assert not same_fields(first, second)
    assert same_fields(first, ns.simulate(ENV, arms.UCB(), 20, 3, first.seed))


def test_a_result_pickles():
    result = ns.simulate(ENV, arms.UCB(), 20, 3, seed=0)
    assert same_fields(result, pickle.loads(pickle.dumps(result)))


def test_a_one_run_class_meets_the_same_world():
    policies = {"own": ns.per_run(Cycle, first=1), "UCB": arms.UCB()}
    table = ns.compare(ENV, policies, 6, 25, 0, record=["arm", "means"])
    assert (table["own"].arm == [1, 2, 0, 1, 2, 0]).all()
    assert np.array_equal(table["own"].means, table["UCB"].means)
    assert repr(policies["own"]) == "per_run(Cycle, first=1)"


def test_a_local_class_has_its_own_randomness_in_any_worker():
    class Dice(Cycle):
        def __init__(self, n_arms, rng):
            super().__init__(n_arms, rng)
            self.select = lambda: rng.integers(n_arms)

    alone, shared = (
        ns.simulate(ENV, ns.per_run(Dice), 40, 25, 0, record="arm", n_jobs=n)
        for n in (1, 2)
    )
    assert same_fields(alone, shared)
    assert len(np.unique(alone.arm, axis=0)) == 25


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.array([0, 3]), "arm 3 in round 3; arms are the integers 0 to 2"),
        (np.array([-1, 0]), "arm -1 in round 3"),
        (np.array([1.0, 0.0]), "arm 1.0 in round 3"),
        (np.array([None, None]), "arm None in round 3"),
        (np.array([0]), r"shape \(1,\) in round 3"),
        (1, r"shape \(\) in round 3"),
        (None, r"shape \(\) in round 3"),
    ],
)
@pytest.mark.parametrize("env", [ENV, arms.Bernoulli([0, 0, 1])], ids=repr)
def test_an_impossible_choice_names_policy_and_round(env, answer, message):
    with pytest.raises(ValueError, match=f"Says.*{message}"):
        ns.simulate(env, Says(answer), 5, runs=2)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"horizon": 0}, ValueError, "horizon must be a whole number"),
        ({"horizon": 10.5}, ValueError, "horizon must be a whole number"),
        ({"horizon": "10"}, TypeError, "horizon must be a number"),
        ({"horizon": 1e30}, ValueError, "horizon must be in"),
        ({"runs": 0}, ValueError, "runs must"),
        ({"runs": True}, TypeError, "runs must"),
        ({"runs": 10**12}, ValueError, "GB of memory"),
        ({"env": arms.GaussianTestbed(10**12)}, ValueError, "GB of memory"),
        ({"seed": -1}, ValueError, "seed must"),
        ({"n_jobs": 0}, ValueError, "n_jobs must"),
        ({"checkpoints": 0}, ValueError, "checkpoints must"),
        ({"record": "nothing"}, ValueError, "record must name"),
        ({"record": "update"}, ValueError, "record must name"),
        ({"policy": arms.UCB}, TypeError, r"call it first, as in UCB\("),
        ({"policy": Cycle}, TypeError, "wrapped in per_run"),
        ({"env": arms.UCB()}, TypeError, "env must be an nslib environment"),
    ],
)
def test_bad_arguments_are_named(change, error, message):
    good = {"env": ENV, "policy": arms.UCB(), "horizon": 10}
    with pytest.raises(error, match=message):
        ns.simulate(**good | change)


def test_compare_checks_every_policy_before_playing_any():
    policies = {"fails if played": Says(None), "unfit": arms.Thompson()}
    with pytest.raises(ValueError, match="needs rewards in"):
        ns.compare(ENV, policies, 10, runs=2)
    with pytest.raises(TypeError, match="policies must be a dict"):
        ns.compare(ENV, [arms.UCB()], 10)
    with pytest.raises(ValueError, match="at least one policy"):
        ns.compare(ENV, {}, 10)


def test_importing_is_light():
    code = "import sys, nslib.arms; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not {"matplotlib", "IPython", "scipy"} & set(loaded.split())


@pytest.mark.parametrize(
    ("rounds", "shape", "message"),
    [
        (5, (2,), r"means shaped \(5, 3, 2\)"),
        (5, (1, 1, 4), r"got \(1, 1, 4\)"),
        (4, (1, 1, 2), "5 rounds in all, got 4"),
        (6, (1, 3, 2), "5 rounds in all, got 6"),
    ],
)
def test_a_mistaken_environment_is_named(rounds, shape, message):
    class Mine(RoundEnvironment):
        n_arms = 2

        def stretches(self, horizon, streams):
            yield Stretch(rounds, np.zeros(shape))

    with pytest.raises(ValueError, match=f"Mine.stretches must .*{message}"):
        ns.simulate(Mine(), arms.UCB(), 5, runs=3)


@pytest.mark.parametrize("runs", [10, 25, 50, 95])
def test_blocks_are_joined_in_order_and_lose_no_digits(runs):
    class Sized(arms.UCB):
        block_size = 20

        def report(self):
            # Whole numbers from full lanes, and fractions from a short one.
            size = self.setup.runs
            return {"size": np.full(size, size + 0.5 if size % 10 else size)}

    env = arms.GaussianTestbed(n_arms=1)
    cut = ns.simulate(env, Sized(), 20, runs, seed=0)
    whole = ns.simulate(env, arms.UCB(), 20, runs, seed=0)
    assert np.array_equal(cut.reward, whole.reward)
    assert cut.size[-1] % 1 == (0.5 if runs % 10 else 0)
    blocks = round((1 / np.floor(cut.size)).sum())
    assert blocks == {10: 1, 25: 2, 50: 4, 95: 6}[runs]


STILL = Stretch(5, np.zeros((1, 1, 2)))


@pytest.mark.parametrize(
    ("method", "gives", "message"),
    [
        ("stretches", STILL, "a generator of Stretch"),
        ("stretches", [STILL.means], "must be a Stretch"),
        ("stretches", [Stretch(5, [[[0, 0]]])], "must be an array"),
        ("noise", np.zeros(5), r"\(5, 3, ...\), got .* \(5,\)"),
        ("pay", None, r"\(3,\), got a NoneType"),
        ("pay", np.array([0, np.nan, 0]), "finite rewards, got nan"),
    ],
)
def test_a_faulty_environment_s_method_is_named(method, gives, message):
    class Mine(RoundEnvironment):
        n_arms = 2

        def stretches(self, horizon, streams):
            yield STILL

    setattr(Mine, method, lambda *_: gives)
    errors = TypeError, ValueError
    with pytest.raises(errors, match=f"Mine.{method} .*{message}"):
        ns.simulate(Mine(), arms.UCB(), 5, runs=3)


def test_record_must_be_names():
    with pytest.raises(TypeError, match="record must be names"):
        ns.simulate(arms.Bernoulli([1]), arms.UCB(), 5, record=True)
