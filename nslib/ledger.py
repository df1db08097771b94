"""The score of a block of runs, kept only at the checkpoints."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nslib.arrays import Fields, Floats, Ints
from nslib.protocol import Job, Policy
from nslib.stretch import Stretch

CURVES = {"reward": np.float64, "regret": np.float64, "optimal": np.int64}


class Ledger:
    """Cumulative reward, regret and pulls, from the true means."""

    def __init__(self, job: Job, runs: int, n_arms: int) -> None:
        self.t = job.t
        self.now = 0
        # Reward, regret and pulls of a best arm: so far, and by checkpoint.
        self.score = np.zeros((3, runs))
        self.curves = {
            name: job._room(name, kind)
            if job._room
            else np.empty((runs, len(job.t)), kind, order="F")
            for name, kind in CURVES.items()
        }
        self.pulls = np.zeros((runs, n_arms), np.int64)
        self.summed_means = np.zeros((runs, n_arms))

    def enter(self, stretch: Stretch, arms: Ints, values: Floats) -> None:
        """Add the pulls of a stretch, given with one row a round.

        ``values`` has their rewards, their means and a third table to work
        in. Both arrays are overwritten, since fresh memory is slow.
        """
        np.subtract(stretch.best, values[1], out=values[1])
        np.equal(values[1], 0, out=values[2])
        span = self.now, self.now + stretch.rounds
        first, last = np.searchsorted(self.t, span, side="right")
        stops = self.t[first:last] - self.now
        curves = [curve.T[first:last] for curve in self.curves.values()]
        running = _at_once if arms.size < 400 * len(stops) else _in_turn
        self.score = running(self.score, values, stops, curves)

        runs, n_arms = self.pulls.shape
        arms += n_arms * np.arange(runs)
        counts = np.bincount(arms.ravel(), minlength=runs * n_arms)
        self.pulls += counts.reshape(runs, n_arms)
        self.summed_means += stretch.total
        self.now += stretch.rounds

    def shortfall(self, arm: Ints) -> Floats:
        """Return how far each run's arm is below the best, on average."""
        means = self.summed_means / self.now
        return means.max(axis=1) - means[np.arange(len(arm)), arm]

    def fields(self) -> Fields:
        """Return the cumulative curves and the pulls, one row a run."""
        return self.curves | {"pulls": self.pulls}


def _at_once(
    score: Floats, values: Floats, stops: Ints, curves: list[NDArray[Any]]
) -> Floats:
    """Add each round's values to the score, and note it after the stops."""
    values[:, 0] += score
    values.cumsum(axis=1, out=values)
    for curve, totals in zip(curves, values[:, stops - 1], strict=True):
        curve[:] = totals
    return values[:, -1].copy()


def _in_turn(
    score: Floats, values: Floats, stops: Ints, curves: list[NDArray[Any]]
) -> Floats:
    """Do the same for many runs or few stops, where cumsum is slower."""
    start = 0
    for i, stop in enumerate(stops.tolist()):
        if stop == start + 1:  # a sum of one round would only copy it
            score += values[:, start]
        else:
            score += values[:, start:stop].sum(axis=1)
        for curve, totals in zip(curves, score, strict=True):
            curve[i] = totals
        start = stop
    return score + values[:, start:].sum(axis=1)


class Trace:
    """The arm, the true means or a policy's attributes at the checkpoints."""

    def __init__(
        self, policy: Policy, t: Ints, names: tuple[str, ...]
    ) -> None:
        self.policy = policy
        self.due = set(t.tolist()) if names else set()
        self.rows: dict[str, list[NDArray[Any]]] = {k: [] for k in names}
        for name in names:
            value = getattr(policy, name, None)
            numeric = np.asarray(value).dtype.kind in "biuf"
            if name not in ("arm", "means") and not numeric:
                raise ValueError(
                    f"record must name 'arm', 'means' or an array kept by "
                    f"{policy!r}; got {name!r}"
                )

    def enter(self, arm: Ints, means: Floats) -> None:
        """Keep a copy of each value as it stands after a round."""
        runs = len(arm)
        means = np.broadcast_to(means, (runs, means.shape[-1]))
        offered: Fields = {"arm": arm, "means": means}
        for name, rows in self.rows.items():
            value = np.array(
                offered[name]
                if name in offered
                else getattr(self.policy, name)
            )
            rows.append(np.full(runs, value) if value.ndim == 0 else value)

    def fields(self) -> Fields:
        """Return each recording, shaped (runs, checkpoints, ...)."""
        return {k: np.stack(rows, axis=1) for k, rows in self.rows.items()}
