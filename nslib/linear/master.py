"""MASTER: copies of LinUCB on many time scales, and two tests for change."""

import math

import numpy as np

from nslib import checks, palette
from nslib.arrays import Bools, Fields, Floats, Ints
from nslib.linear.geometry import laid_out
from nslib.linear.ridge import Ridge
from nslib.linear.ucb import Optimistic
from nslib.rounds import Setup


class _Copies(Ridge):
    """Sums for one copy of each order in each run. One a run is loaded."""

    def floats(self, dim: int, rounds: int) -> int:
        return super().floats(dim, rounds) + rounds.bit_length() * dim**2

    def allot(self, orders: int) -> None:
        copies = orders * self.runs  # with a run's own at every runs-th place
        self.run = np.arange(self.runs)
        self.grams = np.zeros((copies, self.dim, self.dim))
        self.moments = np.zeros((copies, self.dim))
        self.counts = np.zeros((copies, 1))

    def renew(self, run: Ints, order: Ints) -> None:
        at = order * self.runs + run
        self.grams[at], self.moments[at], self.counts[at] = self.prior, 0, 0

    def load(self, order: Ints) -> None:
        self.at = at = order * self.runs + self.run
        self.gram = laid_out(self.grams.take(at, axis=0))
        self.moment = laid_out(self.moments.take(at, axis=0))
        self.count = self.counts.take(at, axis=0)
        self.refit()

    def learn(self, x: Floats, y: Floats) -> None:
        self.remember(x, y)
        self.grams[self.at], self.moments[self.at] = self.gram, self.moment
        self.counts[self.at] = self.count


class MASTER(Optimistic):
    r"""MASTER of :cite:t:`wei2021` over :class:`LinUCB`, for unknown drift.

    Blocks last :math:`2^n` rounds, for :math:`n = 0, 1, \dots` In a block,
    each aligned interval of :math:`2^m` rounds, :math:`m \le n`, gets a fresh
    copy of LinUCB with probability :math:`2^{(m - n)/2}`. The shortest copy
    that covers a round plays it, and only that copy learns. With :math:`U_t`
    its highest index, everything restarts from :math:`n = 0` if

    1. a copy of length :math:`2^m` ends, and the mean reward over its
       interval exceeds the block's least :math:`U_t` by
       :math:`9 \hat\rho(2^m)`; or
    2. the mean of :math:`U_t - Y_t` over the block's :math:`j` rounds so far
       reaches :math:`3 \hat\rho(j)`.

    The thresholds use

    .. math::

        \hat\rho(j) = 6 (\log_2 T + 1) \ln(T / \delta) \cdot
        \frac{4 d \ln(T / \delta)}{\sqrt{j}}.

    For rewards of order 1 they are so high that the tests stay silent at any
    practical horizon :cite:p:`gerogiannis2025`. The paper takes rewards and
    indices in :math:`[0, 1]` and a fixed arm set. Here, as in the code of
    :cite:t:`wang2026`, neither is clipped or rescaled, and the arms may
    change. The copies use the radius of :class:`LinUCB`, where the paper has
    :math:`8 \sqrt{d \ln(T / \delta)}`.

    Parameters
    ----------
    ridge, delta, noise, theta_norm, arm_norm, scale
        As for :class:`LinUCB`.
    test1_scale, test2_scale
        Factors on the two thresholds. Only 1 has a theorem.

    Attributes
    ----------
    order, acting : array (runs,)
        For the next round, the block's :math:`n` and the playing copy's
        :math:`m`, for ``record``.
    alarms : array (runs, 2)
        How often each test fired. Every result has its final value.
    closest : array (runs, 2)
        Each test's largest statistic as a share of its threshold, or 0 if
        none was positive. Every result has its final value.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import linear
    >>> env = linear.Bandit(linear.rotation(500), linear.RandomArms(5, dim=2))
    >>> ns.simulate(env, linear.MASTER(), 500, runs=10).alarms.sum(axis=0)
    array([0, 0])
    """

    needs_horizon = True
    colour = palette.RED
    estimator: _Copies

    def __init__(
        self,
        ridge: float = 1.0,
        delta: float = 0.01,
        noise: float = 1.0,
        theta_norm: float = 1.0,
        arm_norm: float = 1.0,
        scale: float = 1.0,
        test1_scale: float = 1.0,
        test2_scale: float = 1.0,
    ) -> None:
        super().__init__(
            _Copies(ridge), delta, noise, theta_norm, arm_norm, scale
        )
        self.delta = checks.number("delta", delta, 0, 1, "()")
        self.test1_scale = checks.positive("test1_scale", test1_scale)
        self.test2_scale = checks.positive("test2_scale", test2_scale)

    def start(self, setup: Setup) -> None:
        """Begin a block of one round."""
        super().start(setup)
        runs, orders = setup.runs, (setup.horizon + 1).bit_length()
        self.estimator.allot(orders)
        self.lengths = 2 ** np.arange(orders)[:, None]
        self.low_bits = self.lengths - 1
        # Row m, column n: the chance of a copy of order m in a block of n.
        self.chance = np.triu(np.sqrt(self.lengths / self.lengths.T))
        self.slack = 9 * self.test1_scale * self.tolerance(self.lengths)
        # Of each run's block: its order, rounds, least index and two sums.
        self.order, self.elapsed = np.zeros((2, runs), np.int64)
        self.least = np.full(runs, np.inf)
        self.earned, self.promised = np.zeros((2, runs))
        # Of each order: whether it has a copy, and what was earned before.
        self.alive = np.zeros((orders, runs), bool)
        self.earned_before = np.zeros((orders, runs))
        self.alarms = np.zeros((runs, 2), np.int64)
        self.closest = np.zeros((runs, 2))
        self.schedule()

    def tolerance(self, rounds: Ints) -> Floats:
        """Return rho-hat, the slack allowed to a mean over some rounds."""
        horizon = self.setup.horizon
        log = math.log(horizon) - math.log(self.delta)
        rho_at_one = 4 * self.setup.dim * log
        factor = 6 * (math.log2(horizon) + 1) * log
        return factor * rho_at_one / np.sqrt(rounds)

    def boundary(self) -> Bools:
        """Return which lengths divide the rounds elapsed in each block."""
        return np.logical_not(self.elapsed & self.low_bits)

    def schedule(self) -> None:
        """Toss for a copy on each interval that begins, and pick a player."""
        m, run = self.boundary().nonzero()
        won = self.rng.random(len(m)) < self.chance[m, self.order[run]]
        self.alive[m, run] = won
        m, run = m[won], run[won]
        self.earned_before[m, run] = self.earned[run]
        self.estimator.renew(run, m)
        self.acting = self.alive.argmax(axis=0)  # the shortest
        self.estimator.load(self.acting)

    def index(self, features: Floats) -> Floats:
        """Return the playing copy's indices, and keep them for the tests."""
        self.indices = super().index(features)
        return self.indices

    def tests(self) -> Floats:
        """Return each test's statistic as a share of its threshold."""
        ended = self.alive & self.boundary()
        mean = (self.earned - self.earned_before) / self.lengths
        first = (ended * (mean - self.least) / self.slack).max(axis=0)
        shortfall = (self.promised - self.earned) / self.elapsed
        allowed = 3 * self.test2_scale * self.tolerance(self.elapsed)
        return np.array([first, shortfall / allowed]).T

    def update(self, arm: Ints, reward: Floats) -> None:
        """Teach the playing copy, test, and move on or restart."""
        super().update(arm, reward)
        promise = self.indices[self.run, arm]
        self.elapsed += 1
        self.earned += reward
        self.promised += promise
        self.least = np.minimum(self.least, promise)

        shares = self.tests()
        self.closest = np.maximum(self.closest, shares)
        alarms, ended = shares >= 1, self.elapsed >> self.order
        if np.count_nonzero(alarms) or np.count_nonzero(ended):
            self.alarms += alarms
            fired = alarms.any(axis=1)
            over = fired | (ended > 0)
            self.order = np.where(fired, 0, self.order + over)
            self.elapsed[over] = self.earned[over] = self.promised[over] = 0
            self.least[over] = np.inf
        self.schedule()

    def report(self) -> Fields:
        """Return the alarms, and how near each test came to firing."""
        return {"alarms": self.alarms, "closest": self.closest}
