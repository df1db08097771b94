"""Upper confidence bounds on reward rates."""

import math

import numpy as np

from nslib import checks, palette
from nslib.arrays import Bools, Floats, Ints
from nslib.interrupts.estimators import KEPT, MeanRates, MedianRates
from nslib.interrupts.policy import TaskPolicy, TaskSetup
from nslib.interrupts.sharing import shared_samples
from nslib.interrupts.times import describe
from nslib.randomness import argmax

ESTIMATORS = {"median": MedianRates, "mean": MeanRates}


class UCBBwI(TaskPolicy):
    r"""Run the arm and cutoff whose reward rate could plausibly be highest.

    After :math:`n` tasks, let :math:`G = \ln(2 e^{1/8} (n + 1)^4)`. An
    action with :math:`N` samples has the index

    .. math:: \hat r + \frac{(1 + r_{\max}) \rho}{z_{\min} + \rho},
              \quad \rho = \beta \left( \frac{G}{N} \right)^{1 - 1/p},

    or infinity if :math:`N = 0`. Here :math:`\hat r` is the
    :func:`median_of_means` of its rewards over that of its times, with
    :math:`\lfloor \min(8G, N/2) \rfloor` blocks. Its samples come from every
    task of its arm whose cutoff was at least as long.

    This is UCB-BwI of :cite:t:`cayci2019`. The index is rebuilt from an
    imperfect copy of the authors' poster and derived in Chapter 11; it has
    not been compared with the paper. These details are this library's:

    - The cap :math:`N/2` on the blocks, of which there is at least one.
    - Ties go to a random arm, and within it to the longest cutoff.
    - Times include the overhead, and ``inf`` need not be a cutoff.
    - From 4,096 samples on, a block's length is rounded down to a multiple
      of a power of two that is at most :math:`N / 2048`. This bounds the
      memory, at 66 kB a run and action, and the proof still holds.

    Parameters
    ----------
    beta
        :math:`\beta`, the width of the bonus. With ``moment=2``, the regret
        bound needs at least :math:`4 r_{\max} z_{\min}`, and 8 standard
        deviations of any action's time or reward. That is far too wide in
        practice. When times and rewards are about 1, try 0.1 to 0.3, which
        has no guarantee. The policy depends on the units of both.
    max_rate
        :math:`r_{\max}`, an upper bound on every action's reward rate.
    min_time
        :math:`z_{\min}`, a lower bound on every action's mean time.
    moment
        :math:`p`, in (1, 2]: an order at which times and rewards have finite
        moments. Near 1, the bonus hardly shrinks as samples accumulate.
    estimator
        ``"median"``, or ``"mean"`` for total reward over total time. That
        variant has no theorem under heavy tails, but is often better.
    share
        Whether a task also gives samples to shorter cutoffs.

    Attributes
    ----------
    count, estimate : array (runs, K, L)
        Each action's :math:`N` and :math:`\hat r`, for ``record``.

    Examples
    --------
    >>> import nslib as ns
    >>> from scipy import stats
    >>> from nslib import interrupts
    >>> env = interrupts.Bandit([stats.pareto(1.2)], cutoffs=[1.1, 3, 100])
    >>> policy = interrupts.UCBBwI(beta=0.1, max_rate=0.5, min_time=1)
    >>> result = ns.simulate(env, policy, horizon=20_000, runs=5, seed=0)
    >>> env.cutoffs[result.pulls.sum(axis=0).argmax()].item()
    3.0
    """

    colour = palette.RED
    block_size = 100

    def __init__(
        self,
        beta: float,
        max_rate: float,
        min_time: float,
        moment: float = 2.0,
        estimator: str = "median",
        share: bool = True,
    ) -> None:
        self.beta = checks.number("beta", beta, 0)
        self.max_rate = checks.positive("max_rate", max_rate)
        self.min_time = checks.positive("min_time", min_time)
        self.moment = checks.number("moment", moment, 1, 2, "(]")
        self.estimator = checks.one_of("estimator", estimator, ESTIMATORS)
        self.share = bool(checks.one_of("share", share, (True, False)))
        if estimator == "mean" and type(self) is UCBBwI:
            self.colour = palette.SKY
            self.block_size = 500  # it needs far less memory

    def start(self, setup: TaskSetup) -> None:
        """Empty every action's sample."""
        super().start(setup)
        cells = math.prod(setup.shape)
        each = 2 * KEPT if self.estimator == "median" else 10
        checks.fits_in_memory(
            f"{self!r} with (runs, arms, cutoffs) = {setup.shape}",
            cells * each,
        )
        self.samples = ESTIMATORS[self.estimator](cells)
        self.tasks = 0
        # Column-major views, because comparing a few actions is then faster.
        self.cell = np.arange(cells).reshape(setup.shape, order="F")
        self.count = self.samples.count.reshape(setup.shape, order="F")
        self.estimate = self.samples.rate.reshape(setup.shape, order="F")

    @property
    def confidence(self) -> float:
        """The logarithm G, which grows with the number of tasks."""
        return math.log(2 * (self.tasks + 1) ** 4) + 1 / 8

    @property
    def index(self) -> Floats:
        """Each action's upper confidence bound for the next task."""
        n = np.maximum(self.count, 1)
        radius = self.beta * (self.confidence / n) ** (1 - 1 / self.moment)
        bonus = (1 + self.max_rate) * radius / (self.min_time + radius)
        bonus[self.count == 0] = np.inf
        return self.estimate + bonus

    def select(self) -> tuple[Ints, Ints]:
        """Return the action with the highest index."""
        index = self.index
        arm = argmax(index.max(axis=2), self.rng)
        longest_first = index[self.run, arm, ::-1]
        return arm, index.shape[2] - 1 - longest_first.argmax(axis=1)

    def update(
        self,
        arm: Ints,
        level: Ints,
        time: Floats,
        reward: Floats,
        finished: Bools,
    ) -> None:
        """Give a sample to the action, and to its shorter cutoffs."""
        run, setup = self.run, self.setup
        if self.share:
            run, level, time, reward = shared_samples(
                setup.cutoffs, level, time, reward
            )
        self.tasks += 1
        cell = self.cell[run, arm[run], level]
        most_blocks = int(8 * self.confidence)
        self.samples.add(cell, reward, setup.overhead + time, most_blocks)


class NeverInterrupt(UCBBwI):
    """Learn which arm has the best rate, but let every task finish.

    This baseline is :class:`UCBBwI` confined to the cutoff ``inf``, which
    the environment must offer.

    Parameters
    ----------
    beta, max_rate, min_time, moment, estimator
        As for :class:`UCBBwI`.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import interrupts
    >>> env = interrupts.Bandit([[1, 9], [4]], cutoffs=[1, float("inf")])
    >>> policy = interrupts.NeverInterrupt(0.3, max_rate=1, min_time=1)
    >>> ns.simulate(env, policy, 1000, runs=1).pulls[0, :, 0]
    array([0, 0])
    """

    colour = palette.ORANGE

    def __init__(
        self,
        beta: float,
        max_rate: float,
        min_time: float,
        moment: float = 2.0,
        estimator: str = "median",
    ) -> None:
        super().__init__(beta, max_rate, min_time, moment, estimator, False)

    def check(self, n_arms: int, cutoffs: Floats) -> None:
        """Refuse an environment in which every task has a cutoff."""
        if cutoffs[-1] < np.inf:
            raise ValueError(
                f"cutoffs must end with inf for {self!r}, "
                f"got {describe(cutoffs)}"
            )

    def select(self) -> tuple[Ints, Ints]:
        """Return the arm whose index without a cutoff is highest."""
        arm = argmax(self.index[:, :, -1], self.rng)
        return arm, np.full_like(arm, len(self.setup.cutoffs) - 1)
