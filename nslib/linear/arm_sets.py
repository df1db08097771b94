"""Random arms, some or all of which are replaced each round."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.random import Generator

from nslib import checks
from nslib.arrays import Floats
from nslib.linear.geometry import empty_by_round, length
from nslib.linear.process import Process
from nslib.randomness import Streams


class RandomArms(Process):
    r"""Arms that each run draws independently, of length at most 1.

    Parameters
    ----------
    n_arms, dim
        The number of arms in a round, and their dimension.
    turnover
        The share of the arms, chosen at random, that is replaced after each
        round: 0 keeps them fixed, and 1 makes all of them new. Fractions of
        an arm carry over, so 0.05 of ten arms is one every second round.
    law
        ``"sphere"`` is uniform on the unit sphere. ``"cube"`` is uniform on
        :math:`[-1, 1]^d` and then scaled to length 1 if it is longer, as in
        the experiments of :cite:t:`russac2019`.

    Examples
    --------
    >>> from nslib import linear
    >>> env = linear.Bandit([1, 0], linear.RandomArms(10, 2, turnover=0.2))
    >>> _, arms = env.sample(horizon=4, runs=1, seed=0)
    >>> (arms[0, 1:] != arms[0, :-1]).any(axis=2).sum(axis=1)
    array([2, 2, 2])
    """

    def __init__(
        self, n_arms: int, dim: int, turnover: float = 1.0, law: str = "sphere"
    ) -> None:
        self.n_arms = checks.whole("n_arms", n_arms)
        self.dim = checks.whole("dim", dim)
        self.turnover = checks.number("turnover", turnover, 0, 1)
        self.law = checks.one_of("law", law, ("sphere", "cube"))
        self.shape = (self.n_arms, self.dim)

    def draw(
        self, horizon: int, spans: Iterable[slice], streams: Streams
    ) -> Iterator[Floats]:
        """Yield the arms in each span."""
        current = self._new(1, self.n_arms, streams)
        for span in spans:
            if self.turnover == 0:
                yield current
            elif self.turnover == 1:
                yield self._new(span.stop - span.start, self.n_arms, streams)
            else:
                yield self._replace(current[0], span, streams)

    def _new(self, rounds: int, count: int, streams: Streams) -> Floats:
        x = empty_by_round(rounds, streams.runs, count, self.dim)
        if self.law == "sphere":
            streams.fill(x, Generator.standard_normal)
            x /= length(x)[..., None]
        else:
            streams.fill(x, Generator.random)
            x -= 0.5  # half the size, and so half the least length
            x /= np.maximum(length(x), 0.5)[..., None]
        return x

    def _replace(self, arms: Floats, span: slice, streams: Streams) -> Floats:
        """Return the span's arms, and leave the next round's in ``arms``."""
        rate = self.turnover * self.n_arms
        # The small term keeps rounding from losing an arm.
        total = np.floor(rate * np.arange(span.start, span.stop + 1) + 1e-6)
        counts = np.diff(total).astype(int).clip(0, math.ceil(rate))
        new = self._new(len(counts), max(counts.max(), 1), streams)
        slots = streams.uniform(len(counts), self.n_arms).argsort(axis=2)
        run = np.arange(streams.runs)[:, None]
        shown = empty_by_round(len(counts), *arms.shape)
        for i, count in enumerate(counts):
            shown[i] = arms
            arms[run, slots[i, :, :count]] = new[i, :, :count]
        return shown
