"""Consecutive rounds of an environment, small enough to hold at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nslib.arrays import Floats
from nslib.protocol import world_rows

FEW_ARMS = 50


def spans(rounds: int, width: int) -> Iterator[slice]:
    """Cut rounds into slices, shorter when a round takes many numbers.

    ``width`` is how many numbers one run needs for one round.
    """
    length = max(1, min(256, 2048 // width))
    for first in range(0, rounds, length):
        yield slice(first, min(first + length, rounds))


@dataclass(frozen=True)
class Stretch:
    """The true means, and what the policy is shown, for some rounds.

    In both arrays the first axis is the round and the second the run. An
    axis has length 1 where all rounds, or all runs, are alike.
    """

    rounds: int
    means: Floats
    """Shaped (rounds, runs, K)."""
    shown: Floats | None = None
    """If given, each round's part is the argument of ``policy.select``."""

    @cached_property
    def best(self) -> Floats:
        """The highest mean, shaped (rounds, runs)."""
        if self.means.shape[2] > FEW_ARMS:
            return self.means.max(axis=2)
        # NumPy is slow to reduce a short last axis.
        return np.moveaxis(self.means, 2, 0).copy().max(axis=0)

    @cached_property
    def total(self) -> Floats:
        """Each arm's means summed over the rounds, shaped (runs, K)."""
        return self.means.mean(axis=0) * self.rounds

    def during(self, span: slice) -> "Stretch":
        """Return some of the rounds."""
        return Stretch(
            span.stop - span.start,
            _during(span, self.means),
            None if self.shown is None else _during(span, self.shown),
        )

    def pieces(self) -> Iterator["Stretch"]:
        """Yield the same rounds in pieces of bounded size."""
        return map(self.during, spans(self.rounds, self.means.shape[2]))

    def each_round(
        self, runs: int
    ) -> Iterator[tuple[Floats, tuple[Floats, ...]]]:
        """Yield each round's means, (K,) or (runs, K), and what is shown."""
        means = self.means[:, 0] if self.means.shape[1] == 1 else self.means
        means = np.broadcast_to(means, (self.rounds, *means.shape[1:]))
        if self.shown is None:
            return ((row, ()) for row in means)
        shape = (self.rounds, runs, *self.shown.shape[2:])
        shown = zip(np.broadcast_to(self.shown, shape), strict=True)
        return zip(means, shown, strict=True)


def side_by_side(stretches: Sequence[Stretch], runs: int) -> Stretch:
    """Return the same rounds of several worlds, as one with all their runs."""
    means = _beside([stretch.means for stretch in stretches], runs)
    shown = [s.shown for s in stretches if s.shown is not None]
    return Stretch(
        stretches[0].rounds, means, _beside(shown, runs) if shown else None
    )


def _beside(arrays: list[Floats], runs: int) -> Floats:
    fullest = max(arrays, key=np.size)  # whose memory order is kept
    rounds = max(map(len, arrays))
    shape = rounds, len(arrays) * runs, *fullest.shape[2:]
    joined = np.empty_like(fullest, shape=shape)
    for rows, values in zip(
        world_rows(len(arrays), runs), arrays, strict=True
    ):
        joined[:, rows] = values
    return joined


def _during(span: slice, values: Floats) -> Floats:
    return values if len(values) == 1 else values[span]
