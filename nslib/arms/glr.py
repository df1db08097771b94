"""A change detector, and UCB restarted whenever it fires."""

import math

import numpy as np
from numpy.typing import ArrayLike

from nslib import checks, palette
from nslib.arms.ucb import HOEFFDING, TINY, UCB
from nslib.arrays import Bools, Fields, Floats, Ints
from nslib.rounds import Setup

SPLITS_PER_SCALE = 2


def _fit(total: Floats, count: Floats) -> Floats:
    """Return the log-likelihood of rewards under their own sample mean."""
    mean = total / np.maximum(count, 1)
    wins = total * np.log(np.maximum(mean, TINY))
    losses = (count - total) * np.log(np.maximum(1 - mean, TINY))
    return wins + losses


def _evidence(
    early_total: Floats, early_count: Floats, total: Floats, count: Floats
) -> Floats:
    """Return how much better two means fit than one, for each split."""
    total, count = total.copy("C"), count.copy("C")  # as the splits are kept
    early = _fit(early_total, early_count)
    late = _fit(total - early_total, count - early_count)
    return early + late - _fit(total, count)


def _threshold(count: Floats, delta: float) -> Floats:
    return np.log(3 / delta) + 1.5 * np.log(np.maximum(count, 1))


def glr_statistic(rewards: ArrayLike) -> Floats:
    r"""Return the evidence for a change after each of the first n - 1 rewards.

    For a split after :math:`i` of :math:`n` rewards it is the generalised
    log-likelihood ratio of :cite:t:`besson2022`,

    .. math::
        i \, \mathrm{kl}(\hat\mu_{1:i}, \hat\mu_{1:n})
        + (n - i) \, \mathrm{kl}(\hat\mu_{i+1:n}, \hat\mu_{1:n}).

    Parameters
    ----------
    rewards
        One arm's rewards in order, each in [0, 1].

    Examples
    --------
    >>> from nslib import arms
    >>> arms.glr_statistic([0, 0, 1, 1]).round(3)
    array([0.863, 2.773, 0.863])
    """
    totals = checks.array("rewards", rewards, {1: "(n,)"}, 0, 1).cumsum()
    counts = np.arange(1.0, len(totals) + 1)
    return _evidence(totals[:-1], counts[:-1], totals[-1:], counts[-1:])


def glr_threshold(count: int, delta: float) -> float:
    r"""Return :math:`\ln(3 n^{3/2} / \delta)`, at which a change is declared.

    This is the leading term of the threshold for which :cite:t:`besson2022`
    prove that false alarms have probability at most :math:`\delta`. Their
    experiments use it too, without the 3.

    Parameters
    ----------
    count
        :math:`n`, the number of rewards tested.
    delta
        :math:`\delta`, in (0, 1].

    Examples
    --------
    >>> from nslib import arms
    >>> round(arms.glr_threshold(100, delta=0.01), 2)
    12.61
    """
    n = np.array(float(checks.whole("count", count)))
    return float(_threshold(n, checks.number("delta", delta, 0, 1, "(]")))


class GLRUCB(UCB):
    r"""UCB that forgets everything when some arm's rewards have changed.

    A run restarts when an arm's :func:`glr_statistic` reaches
    :func:`glr_threshold`. So that neglected arms are tested too, a run that
    has restarted :math:`k` times pulls a random arm with probability
    :math:`\varepsilon \sqrt{k + 1}`. Rewards must lie in [0, 1].

    It follows GLR-klUCB with global restarts :cite:p:`besson2022`, but
    their theorem does not cover it, because of these differences:

    * the index is that of :class:`UCB`, not kl-UCB;
    * the threshold is only the leading term of theirs;
    * forced pulls come at random, not in a fixed cycle;
    * all arms are tested together, every ``test_every`` rounds;
    * splits are thinned to two for each doubling of age, so that a test
      costs :math:`O(K \log T)`.

    Parameters
    ----------
    delta
        The threshold's :math:`\delta`; by default :math:`1 / \sqrt{T}`.
    exploration
        :math:`\varepsilon`; by default :math:`\sqrt{K \ln(T) / T}`.
    c
        The width of the bonus, as for :class:`UCB`.
    test_every
        The number of rounds between tests.

    Attributes
    ----------
    restarts : array (runs,)
        The number of restarts. It is also a field of the result.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> env = arms.Bernoulli(arms.piecewise([[1, 0], [0, 1]], horizon=400))
    >>> ns.simulate(env, arms.GLRUCB(), 400, runs=3, seed=0).restarts
    array([1, 1, 1])
    """

    needs_horizon = True
    reward_range = (0, 1)
    colour = palette.PINK
    block_size = 250

    def __init__(
        self,
        delta: float | None = None,
        exploration: float | None = None,
        c: float = HOEFFDING,
        test_every: int = 10,
    ) -> None:
        super().__init__(c)
        if delta is not None:
            delta = checks.number("delta", delta, 0, 1, "(]")
        if exploration is not None:
            exploration = checks.number("exploration", exploration, 0, 1)
        self.delta, self.exploration = delta, exploration
        self.test_every = checks.whole("test_every", test_every)

    def start(self, setup: Setup) -> None:
        """Tune what was left open, and clear the stored splits."""
        super().start(setup)
        horizon = setup.horizon
        tuned = math.sqrt(setup.n_arms * math.log(horizon) / horizon)
        self.epsilon = tuned if self.exploration is None else self.exploration
        self.risk = horizon**-0.5 if self.delta is None else self.delta
        self.round = 0
        self.remembered: Floats = np.zeros((setup.runs, 1))
        self.restarts = np.zeros(setup.runs, np.int64)
        # The totals and counts as they stood at some earlier tests.
        self.early_total = np.zeros((0, setup.runs, setup.n_arms))
        self.early_count = np.zeros((0, setup.runs, setup.n_arms))

    def select(self) -> Ints:
        """Return UCB's arm, or a random one where a pull is forced."""
        rate = self.epsilon * np.sqrt(self.restarts + 1)
        return self.setup.explore(super().select(), rate)

    def update(self, arm: Ints, reward: Floats) -> None:
        """Learn as UCB does, and now and then test for a change."""
        super().update(arm, reward)
        self.round += 1
        if self.round % self.test_every == 0:
            self.restart(self.changed())
            self._keep_split(self.round // self.test_every)

    def changed(self) -> Bools:
        """Return whether each run has an arm that fails the test."""
        evidence = _evidence(
            self.early_total, self.early_count, self.total, self.count
        )
        alarms = evidence >= _threshold(self.count, self.risk)
        return np.asarray(alarms.any(axis=(0, 2)))

    def restart(self, runs: Bools) -> None:
        """Make the chosen runs forget every arm."""
        self.restarts += runs
        self.total[runs] = self.count[runs] = self.remembered[runs] = 0
        self.early_total[:, runs] = self.early_count[:, runs] = 0

    def _keep_split(self, test: int) -> None:
        """Store the present as a split, replacing an old one of its scale.

        Test number ``odd * 2**scale`` has that scale, so each scale comes
        round half as often as the one below, and is kept twice as long.
        """
        scale = (test & -test).bit_length() - 1
        turn = (test >> scale + 1) % SPLITS_PER_SCALE
        slot = SPLITS_PER_SCALE * scale + turn
        if slot >= len(self.early_total):
            more = ((0, SPLITS_PER_SCALE), (0, 0), (0, 0))
            self.early_total = np.pad(self.early_total, more)
            self.early_count = np.pad(self.early_count, more)
        self.early_total[slot] = self.total
        self.early_count[slot] = self.count

    def report(self) -> Fields:
        """Return the number of restarts in each run."""
        return {"restarts": self.restarts}
