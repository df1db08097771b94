"""The bandit whose pulls take time and can be interrupted."""

from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from nslib import checks
from nslib.arrays import Fields, Floats
from nslib.interrupts import loop
from nslib.interrupts.policy import TaskPolicy
from nslib.interrupts.rates import TIE
from nslib.interrupts.tasks import Task
from nslib.interrupts.times import (
    describe,
    is_distribution,
    positive_durations,
)
from nslib.protocol import Environment, Job, Kind

if TYPE_CHECKING:
    from nslib.results import Result

MOST_TASKS = 1e8
"""The most tasks that one run may need."""


class Bandit(Environment[TaskPolicy]):
    r"""Kinds of task to run one after another, within a budget of time.

    An action is an arm and a cutoff :math:`b`. The arm draws a time
    :math:`X` and a reward :math:`V`, and the policy sees only

    .. math:: \min(X, b) \quad \text{and} \quad Y = V \mathbf{1}\{X \le b\},

    and whether the task finished. The clock moves on by
    :math:`Z = t_0 + \min(X, b)`. The ``horizon`` of a simulation is the
    budget :math:`T`, and a task still running then pays nothing. This is the
    bandit with interrupts of :cite:t:`cayci2019`, with an overhead added.

    Each task adds :math:`r^* \mathbb{E}[Z] - \mathbb{E}[Y]` to the regret
    when it starts, where :math:`r^*` is the best rate on offer and the
    cutoff is shortened to the time left. The mean regret at the horizon is
    then :math:`r^* T` less the mean reward, except that a task is charged
    0, and no less, if its shortened cutoff beats all those on offer. As
    the charge is a mean, one giant task costs a run reward but adds no more
    regret than any other.

    Parameters
    ----------
    times
        A list with an entry for each arm: a frozen SciPy distribution,
        which need not have a mean, or an array of measured times, which is
        drawn from with replacement. A measured ``inf`` never finishes.
        A DataFrame gives an arm for each column.
    cutoffs
        The cutoffs on offer, above 0 and increasing. ``inf`` never
        interrupts, and is on offer only if it is listed.
    rewards
        What finishing pays, which is never negative: a number, a frozen
        distribution that is independent of the time, or a function from an
        array of times to their rewards. A list gives one for each arm.
    overhead
        :math:`t_0`, the time that it takes to start any task.

    Attributes
    ----------
    rates : array (K, L)
        The :func:`reward_rate` of each arm under each cutoff.
    best_rate : float
        The largest of them, :math:`r^*`.
    optimal : array (K, L)
        Whether each action has that rate.
    min_time : float
        The smallest :math:`\mathbb{E}[Z]` of any action.

    Examples
    --------
    >>> import nslib as ns
    >>> from scipy import stats
    >>> from nslib import interrupts
    >>> times = [stats.pareto(2), [1, 2, 9]]
    >>> env = interrupts.Bandit(times, cutoffs=[2, 3, float("inf")])
    >>> env.rates.round(3)
    array([[0.5  , 0.533, 0.5  ],
           [0.4  , 0.333, 0.25 ]])
    >>> result = ns.simulate(env, interrupts.Static(1, 2), 1000, seed=0)
    >>> round(result.summary()["reward rate"].mean, 2)
    0.4
    """

    time_label = "time"

    def __init__(
        self,
        times: Any,
        cutoffs: ArrayLike,
        rewards: Any = 1.0,
        overhead: float = 0.0,
    ) -> None:
        self.times = _each_time(times)
        self.n_arms = len(self.times)
        self.cutoffs = _increasing(cutoffs)
        self.rewards = _each_reward(rewards, self.n_arms)
        self.overhead = checks.number("overhead", overhead, 0)
        self.tasks = [
            Task(time, self.rewards[a], (f"times[{a}]", f"rewards[{a}]"))
            for a, time in enumerate(self.times)
        ]
        self.rates = np.array(
            [task.rate(self.cutoffs, self.overhead) for task in self.tasks]
        )
        self.best_rate = float(self.rates.max())
        self.optimal = self.rates >= (1 - TIE) * self.best_rate
        self.min_time = self._quickest(self.cutoffs[0])

    def __repr__(self) -> str:
        return (
            f"Bandit(times={describe(self.times)}, "
            f"cutoffs={describe(self.cutoffs)}, "
            f"rewards={describe(self.rewards)}, overhead={self.overhead})"
        )

    def _quickest(self, cutoff: float) -> float:
        """Return the least mean time of any arm under this cutoff."""
        b = np.array([cutoff])
        least = min(task.time.mean_until(b)[0] for task in self.tasks)
        return self.overhead + float(least)

    def checkpoints(self, horizon: float, count: int) -> Floats:
        """Return ``count`` evenly spaced times, ending at the budget."""
        budget = checks.positive("horizon", horizon)
        checks.fits_in_memory(f"checkpoints={count}", 4 * count)
        return np.linspace(0, budget, count + 1)[1:]

    def floats_per_run(self, checkpoints: int, recorded: int) -> int:
        """Count two curves, the recordings and two totals an action."""
        return checkpoints * (2 + recorded) + 2 * self.rates.size

    def check(
        self, policy: TaskPolicy, horizon: float, record: tuple[str, ...]
    ) -> None:
        """Refuse a policy for another setting, or too many tasks."""
        if not isinstance(policy, TaskPolicy):
            raise TypeError(
                f"{policy!r} is for another setting: a bandit with "
                f"interrupts takes policies of the class TaskPolicy"
            )
        policy.check(self.n_arms, self.cutoffs)
        quickest = self._quickest(min(self.cutoffs[0], horizon))
        if horizon > MOST_TASKS * quickest:
            raise ValueError(
                f"horizon={horizon:g} could need {horizon / quickest:.2g} "
                f"tasks in a run, since the quickest action takes "
                f"{quickest:.3g} on average, and at most {MOST_TASKS:g} are "
                f"allowed; lower horizon, or raise overhead or the smallest "
                f"of the cutoffs"
            )

    def play(self, policy: TaskPolicy, job: Job) -> Fields:
        """Play a block of runs until every budget is spent."""
        return loop.play([self], [(policy, job)])[0][0]

    def _kind(self, horizon: float) -> Kind:
        # Worlds side by side all wait for the one with the most tasks.
        pace = np.round(np.log2(self.min_time) / 2)
        return Kind(
            (pace, self.n_arms, self.overhead, *self.cutoffs), loop.play
        )

    def measures(self, result: "Result") -> Fields:
        """Return regret, the reward rate and time's share on best actions."""
        horizon = result.t[-1]
        return {
            "regret": result.regret[:, -1],
            "reward rate": result.reward[:, -1] / horizon,
            "share optimal": result.time_spent[:, self.optimal].sum(1)
            / horizon,
        }


def _each_time(times: Any) -> list[Any]:
    if is_distribution(times):
        return [times]
    if hasattr(times, "columns"):  # a DataFrame
        times = np.asarray(times).T
    listed = list(times) if isinstance(times, Iterable) else []
    if not listed or any(isinstance(x, Real | str) for x in listed):
        raise TypeError(
            f"times must list a distribution or an array for each arm, as in "
            f"[stats.expon(), measured] or [measured]; got {times!r:.60}"
        )
    return listed


def _each_reward(rewards: Any, n_arms: int) -> list[Any]:
    if not isinstance(rewards, Iterable):
        return [rewards] * n_arms
    listed = list(rewards)
    if len(listed) != n_arms:
        raise ValueError(
            f"rewards must be one reward, or a list with one for each of "
            f"the {n_arms} arms; got {rewards!r:.60}"
        )
    return listed


def _increasing(cutoffs: ArrayLike) -> Floats:
    shapes = {0: "()", 1: "(L,)"}
    b = positive_durations("cutoffs", cutoffs, shapes).reshape(-1)
    checks.every("cutoffs", b, np.append(True, b[1:] > b[:-1]), "increasing")
    b.flags.writeable = False
    return b
