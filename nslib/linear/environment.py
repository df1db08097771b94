"""The linear bandit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nslib import checks
from nslib.arrays import Fields, Floats, Ints
from nslib.linear.geometry import length, times
from nslib.linear.policy import LinearPolicy
from nslib.linear.process import Given, Process
from nslib.protocol import Job, Kind, Settings
from nslib.randomness import Streams
from nslib.rounds import LinearSetup, RoundEnvironment
from nslib.stretch import Stretch, spans

_SHAPES = {
    "theta": {1: "(d,)", 2: "(T, d)"},
    "arms": {2: "(K, d)", 3: "(T, K, d)"},
}


class Bandit(RoundEnvironment):
    r"""Arms with features :math:`x` that pay :math:`x^\top \theta_t + \eta_t`.

    The policy sees the features of every arm before it chooses. A result
    also has ``path_length``, the :math:`P_T` that each run really had.

    Parameters
    ----------
    theta
        The parameter: shaped (d,) if it is fixed, (T, d) with one row a
        round, or :class:`Jumps`.
    arms
        The features: shaped (K, d) if they are fixed, (T, K, d), or
        :class:`RandomArms`.
    noise
        The standard deviation :math:`\sigma` of the normal noise.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import linear
    >>> env = linear.Bandit([1, 0], [[1, 0], [0, 1], [-1, 0]], noise=0.1)
    >>> result = ns.simulate(env, linear.LinUCB(noise=0.1), 500, 20, seed=0)
    >>> int(result.pulls.sum(axis=0).argmax())
    0
    """

    policy_type = LinearPolicy

    def __init__(
        self,
        theta: ArrayLike | Process,
        arms: ArrayLike | Process,
        noise: float = 1.0,
    ) -> None:
        self._path = _process("theta", theta)
        self._sets = _process("arms", arms)
        self.theta, self.arms = (
            source.values if isinstance(source, Given) else source
            for source in (self._path, self._sets)
        )
        self.sd = checks.number("noise", noise, 0)
        self.n_arms, self.dim = self._sets.shape
        if self._path.shape != (self.dim,):
            raise ValueError(
                f"theta and arms must have the same dimension d, their last "
                f"axis; got {self._path.shape[0]} and {self.dim}"
            )

    def __repr__(self) -> str:
        # The attribute is sd, because noise is a method of the base class.
        return f"{Settings.__repr__(self)[:-1]}, noise={self.sd})"

    def sample(
        self, horizon: int, runs: int, seed: int
    ) -> tuple[Floats, Floats]:
        """Return the parameters and arms that a simulation would meet.

        They are shaped (runs, T, d) and (runs, T, K, d), and are those of
        :func:`nslib.simulate` with the same horizon, runs and seed.
        """
        horizon = checks.whole("horizon", horizon)
        runs = checks.whole("runs", runs)
        streams = Streams(checks.whole("seed", seed, least=0), range(runs))
        self._check_horizon(horizon)
        checks.fits_in_memory(
            f"horizon={horizon} with runs={runs}",
            runs * horizon * (self.n_arms + 1) * self.dim,
        )
        theta = np.empty((horizon, runs, self.dim))
        arms = np.empty((horizon, runs, self.n_arms, self.dim))
        for span, *drawn in self._world(horizon, streams.child(0)):
            theta[span], arms[span] = drawn
        return theta.swapaxes(0, 1), arms.swapaxes(0, 1)

    def check(
        self, policy: Any, horizon: int, record: tuple[str, ...]
    ) -> None:
        """Refuse a path or arm sets that cannot fill the horizon."""
        super().check(policy, horizon, record)
        self._check_horizon(horizon)

    def floats_per_run(self, checkpoints: int, recorded: int) -> int:
        """Allow for recordings of estimates as well as of arms."""
        extra = checkpoints * recorded * self.dim
        return super().floats_per_run(checkpoints, recorded) + extra

    def setup(self, job: Job) -> LinearSetup:
        """Tell the policy the dimension too."""
        checks.fits_in_memory(
            f"{self.n_arms} arms of dimension {self.dim}",
            5 * job.runs * self.n_arms * self.dim,
        )
        horizon = int(job.t[-1])
        return LinearSetup(job.runs, self.n_arms, horizon, job.rng, self.dim)

    def stretches(self, horizon: int, streams: Streams) -> Iterator[Stretch]:
        """Yield the means and the features."""
        for span, theta, arms in self._world(horizon, streams):
            yield Stretch(span.stop - span.start, times(arms, theta), arms)

    def noise(self, rounds: int, streams: Streams) -> Floats:
        """Return the normal noise."""
        return self.sd * streams.normal(rounds)

    @staticmethod
    def pay(mean: Floats, arm: Ints, noise: Floats) -> Floats:
        """Return the mean plus the noise."""
        return mean + noise

    def _kind(self, horizon: float) -> Kind:
        kind = super()._kind(horizon)
        floats = kind.floats + self.dim * (
            horizon + self.n_arms + 50 * self.dim
        )
        return Kind((kind.traits, self.dim), kind.play, floats)

    def _met(self, job: Job) -> Fields:
        """Measure the path that each run met."""
        travelled, last = np.zeros(job.runs), None
        for theta in self._thetas(int(job.t[-1]), job.streams.child(0)):
            before = theta[:1] if last is None else last
            moves = np.diff(theta, axis=0, prepend=before)
            travelled += length(moves).sum(axis=0)
            last = theta[-1:]
        return {"path_length": travelled}

    def _check_horizon(self, horizon: int) -> None:
        self._path.check(horizon)
        self._sets.check(horizon)

    def _spans(self, horizon: int) -> Iterator[slice]:
        return spans(horizon, self.n_arms * self.dim)

    def _thetas(self, horizon: int, streams: Streams) -> Iterator[Floats]:
        return self._path.draw(horizon, self._spans(horizon), streams.child(0))

    def _world(
        self, horizon: int, streams: Streams
    ) -> Iterator[tuple[slice, Floats, Floats]]:
        arms = self._sets.draw(horizon, self._spans(horizon), streams.child(1))
        thetas = self._thetas(horizon, streams)
        return zip(self._spans(horizon), thetas, arms, strict=True)


def _process(name: str, value: ArrayLike | Process) -> Process:
    shapes = _SHAPES[name]
    axes = min(shapes)
    if not isinstance(value, Process):
        return Given(name, checks.array(name, value, shapes), axes)
    if len(value.shape) != axes:
        raise TypeError(
            f"{name} must have shape {shapes[axes]} in each round, "
            f"but {value!r} has shape {value.shape}"
        )
    return value
