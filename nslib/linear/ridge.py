"""Ridge regression, and three ways to make it forget."""

from collections import deque
from functools import cached_property

import numpy as np

from nslib import checks, palette
from nslib.arrays import Floats
from nslib.linear.estimator import Estimator
from nslib.linear.geometry import invert, laid_out, outer, solve, times


class Ridge(Estimator):
    r"""Ridge regression on all the data so far.

    The estimate is :math:`\hat\theta = V^{-1} b`, where

    .. math::

        V = \lambda I + \sum_s W_s X_s X_s^\top,
        \quad b = \sum_s W_s Y_s X_s.

    Here every weight :math:`W_s` is 1. A subclass forgets by changing
    :meth:`remember`, and then serves every policy that takes an estimator.

    Parameters
    ----------
    ridge
        :math:`\lambda`, above zero.

    Attributes
    ----------
    estimate, moment : array (runs, d)
        :math:`\hat\theta` and :math:`b`.
    gram, inverse : array (runs, d, d)
        :math:`V` and :math:`V^{-1}`.
    count : float
        :math:`\sum_s W_s^2`, which sets the radius of a confidence set.

    Examples
    --------
    >>> from nslib import linear
    >>> linear.Ridge().track([[1], [1], [1]], [6, 6, 0]).ravel()
    array([3., 4., 3.])
    """

    colour = palette.ORANGE
    arrays = ("estimate", "moment", "gram", "inverse")

    def __init__(self, ridge: float = 1.0) -> None:
        self.ridge = checks.positive("ridge", ridge)

    def floats(self, dim: int, rounds: int) -> int:
        """Count the matrices and their working copies."""
        return 6 * dim**2

    def start(self, dim: int, runs: int = 1) -> None:
        """Begin with the ridge alone."""
        super().start(dim, runs)
        self.round = 0
        self.prior = self.ridge * np.eye(self.dim)
        self.clear()
        self.refit()

    def clear(self) -> None:
        """Drop every observation from the sums."""
        self.gram = laid_out(np.tile(self.prior, (self.runs, 1, 1)))
        self.moment = laid_out(np.zeros((self.runs, self.dim)))
        self.count: float | Floats = 0.0

    def learn(self, x: Floats, y: Floats) -> None:
        """Bring the sums up to date, and solve for the estimate."""
        self.round += 1
        self.remember(x, y)
        self.refit()

    def remember(self, x: Floats, y: Floats) -> None:
        """Add an observation to the sums, with weight 1."""
        self.gram += outer(x, x)
        self.moment += y[:, None] * x
        self.count += 1

    def drop(self, x: Floats, y: Floats) -> None:
        """Take an observation of weight 1 out of the sums."""
        self.gram -= outer(x, x)
        self.moment -= y[:, None] * x
        self.count -= 1

    @cached_property
    def inverse(self) -> Floats:
        """The inverse of V. Once it has been read, every refit renews it."""
        return invert(self._solved)

    def refit(self) -> None:
        """Solve afresh, so that rounding errors cannot build up."""
        try:
            if "inverse" in vars(self):
                self.inverse = invert(self.gram)
                self.estimate = times(self.inverse, self.moment)
            else:  # quicker, for a policy that needs only the estimate
                self._solved = self.gram.copy("K")
                self.estimate = solve(self.gram, self.moment)
        except np.linalg.LinAlgError:
            raise ValueError(
                f"ridge={self.ridge:g} is lost in rounding beside these "
                f"features; raise it, or scale the features down"
            ) from None


class DiscountedRidge(Ridge):
    r"""Ridge regression with the weight :math:`\gamma^j` at age :math:`j`.

    This is the estimator of :cite:t:`russac2019`:

    .. math::

        V \leftarrow \gamma V + (1 - \gamma) \lambda I + X X^\top,
        \quad b \leftarrow \gamma b + Y X.

    The ridge is topped up each round, so :math:`V` stays invertible even in
    directions that the data never visit.

    Parameters
    ----------
    discount
        :math:`\gamma`, in (0, 1].
    ridge
        :math:`\lambda`, above zero.

    Examples
    --------
    >>> from nslib import linear
    >>> estimator = linear.DiscountedRidge(0.5)
    >>> estimator.track([[1], [1], [1]], [6, 6, 0]).ravel().round(2)
    array([3.  , 3.6 , 1.64])
    """

    colour = palette.BLUE

    def __init__(self, discount: float, ridge: float = 1.0) -> None:
        super().__init__(ridge)
        self.discount = checks.number("discount", discount, 0, 1, "(]")

    def remember(self, x: Floats, y: Floats) -> None:
        """Shrink the old observations, but not the ridge."""
        self.gram *= self.discount
        self.gram += (1 - self.discount) * self.prior
        self.moment *= self.discount
        self.count *= self.discount**2
        super().remember(x, y)


class WindowedRidge(Ridge):
    r"""Ridge regression on the last :math:`w` observations.

    This is the estimator of :cite:t:`cheung2019`.

    Parameters
    ----------
    window
        :math:`w`.
    ridge
        :math:`\lambda`, above zero.
    refit_every
        The rounds between solves. In between, ``estimate`` and ``inverse``
        stay as they were, which saves time and adds lag.

    Examples
    --------
    >>> from nslib import linear
    >>> linear.WindowedRidge(2).track([[1], [1], [1]], [6, 6, 0]).ravel()
    array([3., 4., 2.])
    """

    colour = palette.GREEN

    def __init__(
        self, window: int, ridge: float = 1.0, refit_every: int = 1
    ) -> None:
        super().__init__(ridge)
        self.window = checks.whole("window", window)
        self.refit_every = checks.whole("refit_every", refit_every)

    def floats(self, dim: int, rounds: int) -> int:
        """Count the observations in the window too."""
        held = min(self.window, rounds) * (dim + 1)
        return super().floats(dim, rounds) + held

    def clear(self) -> None:
        """Empty the window."""
        super().clear()
        self.recent: deque[tuple[Floats, Floats]] = deque()

    def remember(self, x: Floats, y: Floats) -> None:
        """Add the new observation, and drop the one that is too old."""
        super().remember(x, y)
        self.recent.append((np.copy(x), np.copy(y)))
        if len(self.recent) > self.window:
            self.drop(*self.recent.popleft())

    def refit(self) -> None:
        """Solve, if a solve is due."""
        if self.round % self.refit_every == 0:
            super().refit()


class RestartedRidge(Ridge):
    r"""Ridge regression that is wiped after every :math:`H` observations.

    This is the estimator of :cite:t:`zhao2020`. The wipe follows rounds
    :math:`H, 2H, \dots` at once, so the estimate after those rounds is zero.

    Parameters
    ----------
    period
        :math:`H`.
    ridge
        :math:`\lambda`, above zero.

    Examples
    --------
    >>> from nslib import linear
    >>> linear.RestartedRidge(3).track([[1]] * 4, [6, 6, 6, 2]).ravel()
    array([3., 4., 0., 1.])
    """

    colour = palette.PINK

    def __init__(self, period: int, ridge: float = 1.0) -> None:
        super().__init__(ridge)
        self.period = checks.whole("period", period)

    def remember(self, x: Floats, y: Floats) -> None:
        """Add the observation, and wipe the sums if a period has ended."""
        super().remember(x, y)
        if self.round % self.period == 0:
            self.clear()
