"""Seeded random streams, and the random choices that policies share."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.random import SFC64, Generator, SeedSequence
from numpy.typing import NDArray

from nslib.arrays import Bools, Floats, Ints

LANE = 10
"""The number of consecutive runs that share a generator."""

MANY = 400
"""From about this many rows, NumPy is quicker by column than by row."""


def generator(seed: int, *key: int) -> Generator:
    """Return the independent generator that ``key`` names under ``seed``."""
    return np.random.default_rng(SeedSequence(seed, spawn_key=key))


class Streams:
    """The environment's random numbers for a block of runs.

    Every ten runs have a generator of their own, so a run meets the same
    world however the runs are grouped into blocks. That is what lets any
    two policies be compared on the same drift.

    Parameters
    ----------
    seed
        The simulation's seed.
    runs
        The runs of this block. The first is a multiple of ten.
    key
        Tells this family of streams from the others under the same seed.

    Examples
    --------
    >>> import numpy as np
    >>> from nslib.randomness import Streams
    >>> whole = Streams(0, range(30)).uniform(4)
    >>> part = Streams(0, range(20, 30)).uniform(4)
    >>> whole.shape, np.array_equal(whole[:, 20:], part)
    ((4, 30), True)
    """

    def __init__(
        self, seed: int, runs: range, key: tuple[int, ...] = (0,)
    ) -> None:
        self._seed, self._runs, self._key = seed, runs, key
        self.runs = len(runs)

    def child(self, purpose: int) -> "Streams":
        """Return independent streams, one family for each ``purpose``."""
        return Streams(self._seed, self._runs, (*self._key, 0, purpose))

    def each_run(self) -> list[Generator]:
        """Return a generator for each run, to play runs one at a time."""
        return [generator(self._seed, *self._key, 1, r) for r in self._runs]

    def draw(
        self,
        sample: Callable[[Generator, tuple[int, ...]], NDArray[Any]],
        rounds: int,
        *shape: int,
    ) -> NDArray[Any]:
        """Return ``sample(rng, size)`` with shape (rounds, runs, ...)."""
        lanes = [sample(rng, (rounds, n, *shape)) for rng, n in self._lanes]
        return np.concatenate(lanes, axis=1)

    def fill(
        self,
        table: Floats,
        sample: Callable[[Generator, tuple[int, ...]], NDArray[Any]],
    ) -> Floats:
        """Do as :meth:`draw` does, into a table in any memory order."""
        for first, (rng, n) in zip(count(0, LANE), self._lanes):
            lane = table[:, first : first + n]
            lane[:] = sample(rng, lane.shape)
        return table

    def uniform(self, rounds: int, *shape: int) -> Floats:
        """Return uniform numbers on [0, 1), shaped (rounds, runs, ...)."""
        return self.fill(
            np.empty((rounds, self.runs, *shape)), Generator.random
        )

    def normal(self, rounds: int, *shape: int) -> Floats:
        """Return standard normal numbers, shaped (rounds, runs, ...)."""
        table = np.empty((rounds, self.runs, *shape))
        return self.fill(table, Generator.standard_normal)

    @cached_property
    def _lanes(self) -> list[tuple[Generator, int]]:
        lanes = []
        for first in self._runs[::LANE]:
            seed = SeedSequence(self._seed, spawn_key=(*self._key, 2, first))
            # Lanes draw nearly all the numbers, and SFC64 is the quickest.
            rng = Generator(SFC64(seed))
            lanes.append((rng, min(LANE, self._runs.stop - first)))
        return lanes


def argmax(values: Floats, rng: Generator) -> Ints:
    """Return the largest column of each row, with ties broken at random.

    Examples
    --------
    >>> import numpy as np
    >>> from nslib.randomness import argmax
    >>> values = np.tile([1.0, 0.0, 1.0], (100, 1))
    >>> set(argmax(values, np.random.default_rng(0)).tolist())
    {0, 2}
    """
    values = np.asfortranarray(values)  # for a quicker maximum
    return among(values == values.max(axis=1, keepdims=True), rng)


def among(top: Bools, rng: Generator) -> Ints:
    """Return one of each row's marked columns, chosen uniformly."""
    if np.count_nonzero(top) <= len(top):
        return _marked(top)
    if top.size < 4 * MANY:
        return _lottery(top, rng)
    choice = _marked(top)
    (tied,) = (_count(top) > 1).nonzero()
    choice[tied] = _lottery(top[tied], rng)
    return choice


def sample(probabilities: Floats, rng: Generator) -> Ints:
    """Return one column for each row, drawn with that row's probabilities.

    Examples
    --------
    >>> import numpy as np
    >>> from nslib.randomness import sample
    >>> sample(np.array([[0, 1.0], [1.0, 0]]), np.random.default_rng(0))
    array([1, 0])
    """
    cumulative = _cumulative(probabilities)
    level = rng.random((len(cumulative), 1)) * cumulative[:, -1:]
    return _count(cumulative[:, :-1] <= level).astype(np.int64)


def _lottery(marks: Bools, rng: Generator) -> Ints:
    """Return the marked column with the highest ticket, in each row."""
    return (rng.random(marks.shape) + marks).argmax(axis=1)


def _marked(marks: Bools) -> Ints:
    """Return the marked column, for each row that has just one."""
    rows, columns = marks.shape
    if rows < MANY:
        return marks.argmax(axis=1)
    found = np.einsum("ij,j", marks.view(np.uint8), _numbers(columns))
    return found.astype(np.int64)


def _count(marks: Bools) -> NDArray[Any]:
    """Count each row's marks."""
    return marks.sum(axis=1, dtype=_numbers(marks.shape[1]).dtype)


@cache
def _numbers(columns: int) -> NDArray[Any]:
    """Return 0, 1, ... in the narrowest and so the quickest type."""
    return np.arange(columns, dtype=np.min_scalar_type(columns))


def _cumulative(table: Floats) -> Floats:
    """Return the running totals along each row."""
    if len(table) < MANY // 4:  # cumsum is slower by row than argmax is
        return table.cumsum(axis=1)
    totals = np.array(table, float, order="F")
    for before, column in pairwise(totals.T):
        column += before
    return totals
