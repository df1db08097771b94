"""Upper confidence bounds, over all the past or only its recent part."""

import math
from collections import deque

import numpy as np

from nslib import checks, palette
from nslib.arrays import Floats, Ints
from nslib.randomness import argmax
from nslib.rounds import ArmPolicy, Setup

HOEFFDING = math.sqrt(2)
"""The usual width of the bonus, for rewards in [0, 1]."""

TINY = 1e-100
"""A count that has been discounted below this is treated as no data."""


class UCB(ArmPolicy):
    r"""Pull the arm with the highest upper confidence bound.

    After :math:`t` pulls, :math:`N(a)` of them on arm :math:`a`, its index is

    .. math:: \hat\mu(a) + c \sqrt{\frac{\ln t}{N(a)}},

    or infinity if :math:`N(a) = 0`. The default is UCB1 of
    :cite:t:`auer2002ucb`, with the first pulls in random order.

    Parameters
    ----------
    c
        The width of the bonus, in units of reward. The default suits
        rewards in [0, 1]. For normal noise of scale :math:`\sigma`
        the same guarantee needs :math:`c = 2 \sqrt{2} \sigma`.

    Attributes
    ----------
    count, total : array (runs, K)
        Each arm's remembered pulls and their summed rewards, for ``record``.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> ns.simulate(arms.Bernoulli([0, 1]), arms.UCB(), 1000, runs=1).pulls
    array([[ 12, 988]])
    """

    colour = palette.ORANGE

    def __init__(self, c: float = HOEFFDING) -> None:
        self.c = checks.number("c", c, 0)

    def start(self, setup: Setup) -> None:
        """Empty the counts and totals."""
        super().start(setup)
        self.count = setup.table(0)
        self.total = setup.table(0)
        # The sum of a run's counts: one number, or a column with one a run.
        self.remembered: float | Floats = 0.0

    @property
    def estimate(self) -> Floats:
        """Each arm's mean remembered reward, or 0 if it has none."""
        unseen = self.count < TINY
        return np.where(unseen, 0, self.total / np.maximum(self.count, TINY))

    @property
    def index(self) -> Floats:
        """Each arm's upper confidence bound for the next round."""
        n = np.maximum(self.count, TINY)
        t = np.maximum(self.remembered, 1)
        index = self.total / n + self.c * np.sqrt(np.log(t) / n)
        index[self.count < TINY] = np.inf
        return index

    def select(self) -> Ints:
        """Return the arm with the highest index."""
        return argmax(self.index, self.rng)

    def update(self, arm: Ints, reward: Floats) -> None:
        """Add the pull to its arm's count and total."""
        pulled, count, total = self.locate(arm, self.count, self.total)
        count[pulled] += 1
        total[pulled] += reward
        self.remembered += 1


class DiscountedUCB(UCB):
    r"""UCB in which a pull made :math:`j` rounds ago counts :math:`\gamma^j`.

    The index is that of :class:`UCB`, with :math:`N(a)` and
    :math:`\hat\mu(a)` weighted in this way and :math:`t` replaced by
    :math:`\sum_a N(a)`. This is D-UCB as analysed by :cite:t:`garivier2011`,
    whose constant :math:`2 B \sqrt{\xi}` is ``c`` here.

    Parameters
    ----------
    discount
        :math:`\gamma`, in (0, 1]. The memory is about
        :math:`1 / (1 - \gamma)` rounds.
    c
        The width of the bonus, as for :class:`UCB`.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> policy = arms.DiscountedUCB(discount=0.5)
    >>> result = ns.simulate(arms.Bernoulli([1]), policy, 3, record="count")
    >>> result.count[0].ravel()
    array([1.  , 1.5 , 1.75])
    """

    colour = palette.BLUE

    def __init__(self, discount: float, c: float = HOEFFDING) -> None:
        super().__init__(c)
        self.discount = checks.number("discount", discount, 0, 1, "(]")

    def update(self, arm: Ints, reward: Floats) -> None:
        """Discount every arm, pulled or not, and add the new pull."""
        self.count *= self.discount
        self.total *= self.discount
        self.remembered *= self.discount
        super().update(arm, reward)


class SlidingWindowUCB(UCB):
    r"""UCB on the last :math:`w` rounds alone.

    The index is that of :class:`UCB`, with :math:`N(a)` and
    :math:`\hat\mu(a)` taken from those rounds and :math:`t` replaced by
    :math:`\min(t, w)`. This is SW-UCB of :cite:t:`garivier2011`, whose
    constant :math:`B \sqrt{\xi}` is ``c`` here.

    Parameters
    ----------
    window
        :math:`w`, the number of rounds remembered.
    c
        The width of the bonus, as for :class:`UCB`.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> env = arms.Table([[1], [2], [4], [8]])
    >>> policy = arms.SlidingWindowUCB(window=2)
    >>> result = ns.simulate(env, policy, 4, record="total")
    >>> result.total[0].ravel()
    array([ 1.,  3.,  6., 12.])
    """

    colour = palette.GREEN

    def __init__(self, window: int, c: float = HOEFFDING) -> None:
        super().__init__(c)
        self.window = checks.whole("window", window)

    def start(self, setup: Setup) -> None:
        """Empty the window."""
        super().start(setup)
        held = 2 * setup.runs * min(self.window, setup.horizon)
        checks.fits_in_memory(f"window={self.window}", held)
        self.recent: deque[tuple[Ints, Floats]] = deque()

    def update(self, arm: Ints, reward: Floats) -> None:
        """Add the new pull, and take away the one that leaves the window."""
        super().update(arm, reward)
        self.recent.append((arm, reward))
        if len(self.recent) > self.window:
            old_arm, old_reward = self.recent.popleft()
            old, count, total = self.locate(old_arm, self.count, self.total)
            count[old] -= 1
            total[old] -= old_reward
            self.remembered -= 1
