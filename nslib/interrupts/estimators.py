"""Estimates of a mean, and of every action's reward rate."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nslib import checks
from nslib.arrays import Floats, Ints

TINY = 1e-100
"""Keeps an estimated time of zero out of the denominator."""

KEPT = 4096
"""The most running sums kept for one action."""


def median_of_means(values: ArrayLike, blocks: int) -> Any:
    r"""Return the median of the means of consecutive blocks of a sample.

    Each of the :math:`J` blocks holds :math:`\ell = \lfloor N / J \rfloor`
    of the :math:`N` values, and any left over at the end are not used. For
    independent values of variance :math:`\sigma^2`, the estimate is within
    :math:`2 \sigma / \sqrt{\ell}` of their mean with probability at least
    :math:`1 - e^{-J/8}` :cite:p:`lugosi2019`. On skewed data it is biased.

    Parameters
    ----------
    values
        A sample, or an array with one sample a row.
    blocks
        :math:`J`, from 1 (the mean) to :math:`N` (the median).

    Examples
    --------
    >>> from nslib import interrupts
    >>> interrupts.median_of_means([1, 3, 2, 1000, 4, 2], blocks=3)
    3.0
    """
    x = checks.array("values", values, {1: "(N,)", 2: "(samples, N)"})
    blocks = checks.whole("blocks", blocks)
    checks.number("blocks", blocks, 1, x.shape[-1])
    length = x.shape[-1] // blocks
    used = x[..., : blocks * length].reshape(*x.shape[:-1], blocks, length)
    median = np.median(used.mean(axis=-1), axis=-1)
    return median if x.ndim == 2 else float(median)


class MeanRates:
    """Total reward over total time, for each of many samples, or *cells*."""

    def __init__(self, cells: int) -> None:
        self.count, self.reward, self.time, self.rate = np.zeros((4, cells))

    def _tally(
        self, cell: Ints, reward: Floats, time: Floats
    ) -> tuple[Floats, Floats, Floats]:
        self.count[cell] = count = self.count[cell] + 1.0
        self.reward[cell] = reward = self.reward[cell] + reward
        self.time[cell] = time = self.time[cell] + time
        return count, reward, time

    def add(self, cell: Ints, reward: Floats, time: Floats, most: int) -> None:
        """Add an observation to each of some distinct cells."""
        _, reward, time = self._tally(cell, reward, time)
        self.rate[cell] = reward / (time + TINY)


class MedianRates(MeanRates):
    """The median of means of the rewards over that of the times.

    A cell of N observations has min(most, N // 2) blocks, and at least one.
    A block's sum is the difference of two running sums. When a cell has KEPT
    of those it drops every other one, so its memory is bounded, and block
    lengths are from then on multiples of the spacing of those that remain.
    """

    def __init__(self, cells: int) -> None:
        super().__init__(cells)
        # Reward and time lie together, as the parts of a complex number. A
        # block that is not yet full sums to NaN, and so is sorted last.
        self.sums = np.full(cells * (KEPT + 1), complex(math.nan, math.nan))
        self.first = np.arange(cells) * (KEPT + 1)  # where each cell begins
        self.sums[self.first] = 0
        self.spacing = np.ones(cells)
        self.due = np.ones(cells)  # the count at which the blocks next change
        self.most = 0

    def add(self, cell: Ints, reward: Floats, time: Floats, most: int) -> None:
        """Add the observations, and renew the rates whose blocks change."""
        count, reward, time = self._tally(cell, reward, time)
        # A slot is overwritten until its last observation arrives.
        slot = np.ceil(count / self.spacing[cell]).astype(np.int64)
        place = self.first[cell] + slot
        self.sums.real[place], self.sums.imag[place] = reward, time
        stale = cell[count >= self.due[cell]]
        if most != self.most:
            (capped,) = (self.count // 2 >= self.most).nonzero()
            stale, self.most = np.union1d(stale, capped), most
        for first in range(0, len(stale), 128):  # keeps the work in cache
            self._renew(stale[first : first + 128])

    def _renew(self, cell: Ints) -> None:
        slots = (self.count[cell] / self.spacing[cell]).astype(np.int64)
        widest = int(slots[slots.argmax()])  # quicker than max
        if widest == KEPT:
            self._thin(cell[slots == KEPT])
            return self._renew(cell)
        layout = _layouts(self.most).take(slots, axis=1)
        step, due, middle = layout[0], layout[1], layout[2:]
        self.due[cell] = due * self.spacing[cell]
        width = 1 + min(self.most, max(widest // 2, 1))
        place = step[:, None] * np.arange(width)
        place += self.first[cell][:, None]
        # The cells lie end to end, with a spare entry after each one's sums.
        edges = self.sums.take(place.ravel())
        edges[:-1] = edges[1:] - edges[:-1]
        sums = np.array([edges.real, edges.imag])
        sums.reshape(-1, width)[:, :-1].sort()
        middle += np.arange(0, len(edges), width)
        twice = sums.take(middle[0], axis=1) + sums.take(middle[1], axis=1)
        self.rate[cell] = twice[0] / (twice[1] + TINY)

    def _thin(self, cell: Ints) -> None:
        sums = self.sums.reshape(-1, KEPT + 1)
        sums[cell, : KEPT // 2 + 1] = sums[cell, ::2]
        self.spacing[cell] *= 2


@lru_cache(1)
def _layouts(most: int) -> Ints:
    """Return a column for each number of running sums that a cell may have.

    It holds the length of a block, the number at which the blocks next
    change, and the ranks of the two middle blocks.
    """
    slots = np.arange(KEPT)
    blocks = (slots // 2).clip(1, most)
    step = slots // blocks
    more = np.where(blocks < most, 2 * blocks + 2, KEPT)
    due = np.minimum((step + 1) * blocks, more)
    return np.array([step, due, (blocks - 1) // 2, blocks // 2])
