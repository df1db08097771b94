"""What a policy for the linear bandit must offer."""

from abc import abstractmethod

import numpy as np

from nslib import checks
from nslib.arrays import Floats, Ints
from nslib.linear.estimator import Estimator
from nslib.linear.geometry import laid_out, picked, times
from nslib.randomness import among
from nslib.rounds import LinearSetup, RoundPolicy, Setup
from nslib.single_run import PerRun


class LinearPolicy(RoundPolicy):
    """A policy that sees the features of the arms, for a block of runs.

    A subclass defines ``select(features)`` and ``update(arm, reward)``, and
    may extend ``start(setup)``. ``self.setup`` has ``runs``, ``n_arms``,
    ``dim`` and ``horizon``.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import linear
    >>> class Rightmost(linear.LinearPolicy):
    ...     def select(self, features):
    ...         return self.best(features[:, :, 0])
    ...
    ...     def update(self, arm, reward):
    ...         pass
    >>> env = linear.Bandit([1, 0], linear.RandomArms(5, dim=2))
    >>> ns.simulate(env, Rightmost(), 100, runs=2).regret[:, -1]
    array([0., 0.])
    """

    setup: LinearSetup
    block_size = 500

    @abstractmethod
    def select(self, features: Floats) -> Ints:
        """Return each run's arm, given features shaped (runs, K, d)."""

    def best(self, scores: Floats) -> Ints:
        """Return each run's top arm. Scores equal but for rounding tie."""
        scores = np.asfortranarray(scores)  # for a quicker maximum
        top = scores.max(axis=1, keepdims=True)
        return among(scores >= top * (1 - np.copysign(1e-13, top)), self.rng)


LinearPolicy.register(PerRun)


class EstimatingPolicy(LinearPolicy):
    """An exploration rule on top of any estimator.

    The estimator does the learning and the forgetting. A subclass defines
    only ``index(features)``, and the arm with the highest index is pulled.

    Parameters
    ----------
    estimator
        For example :class:`DiscountedRidge`.

    Attributes
    ----------
    estimate : array (runs, d)
        The estimator's estimate, for ``record``.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import linear
    >>> class Jittered(linear.EstimatingPolicy):
    ...     def index(self, features):
    ...         means = self.predict(features)
    ...         return means + self.rng.normal(0, 0.1, means.shape)
    >>> policy = Jittered(linear.WindowedRidge(50))
    >>> env = linear.Bandit([1, 0], linear.RandomArms(5, dim=2))
    >>> ns.simulate(env, policy, 100, 3, record="estimate").estimate.shape
    (3, 100, 2)
    """

    def __init__(self, estimator: Estimator) -> None:
        checks.instance(
            "estimator", estimator, Estimator, "an estimator such as Ridge()"
        )
        self.estimator = estimator
        self.colour = self.colour or estimator.colour

    def start(self, setup: Setup) -> None:
        """Start the estimator."""
        super().start(setup)
        dim = self.setup.dim
        checks.fits_in_memory(
            f"{self!r} in dimension {dim}",
            setup.runs * self.estimator.floats(dim, setup.horizon),
        )
        self.estimator.start(dim, setup.runs)

    @property
    def estimate(self) -> Floats:
        """Each run's estimate of the parameter."""
        return self.estimator.estimate

    def predict(self, features: Floats) -> Floats:
        """Return each arm's estimated mean, shaped (runs, K)."""
        return times(features, self.estimate)

    @abstractmethod
    def index(self, features: Floats) -> Floats:
        """Return each arm's score, shaped (runs, K)."""

    def select(self, features: Floats) -> Ints:
        """Return the arm with the highest index."""
        self.features = laid_out(features)
        return self.best(self.index(self.features))

    def update(self, arm: Ints, reward: Floats) -> None:
        """Pass the pulled arm's features and reward to the estimator."""
        self.pulled = picked(self.features, self.run, arm)
        self.estimator.learn(self.pulled, reward)
