"""Bandit over bandit: Exp3 chooses the window."""

import math

import numpy as np

from nslib import checks, palette
from nslib.arrays import Fields, Floats, Ints
from nslib.linear.geometry import laid_out
from nslib.linear.ridge import Ridge
from nslib.linear.ucb import Optimistic, window_radius
from nslib.randomness import sample
from nslib.rounds import Setup


class _WindowPerRun(Ridge):
    """Ridge regression for one block, with a window for each run."""

    def begin(self, window: Ints, rounds: int) -> None:
        self.start(self.dim, self.runs)
        # Row 0 stays zero, and is dropped until a run's window is full.
        self.xs = np.zeros((rounds + 1, self.runs, self.dim))
        self.ys = np.zeros((rounds + 1, self.runs))
        # Where each run's oldest observation lies, with the rows end to end.
        self.oldest = np.arange(self.runs) - self.runs * window

    def remember(self, x: Floats, y: Floats) -> None:
        super().remember(x, y)
        self.xs[self.round], self.ys[self.round] = x, y
        self.oldest += self.runs
        old = self.xs.reshape(-1, self.dim).take(self.oldest, 0, mode="clip")
        self.drop(laid_out(old), self.ys.take(self.oldest, mode="clip"))


class BOB(Optimistic):
    r"""Bandit over bandit, of :cite:t:`cheung2019`, for unknown drift.

    Each block of :math:`H` rounds is played by a fresh :class:`SWLinUCB`.
    Exp3 chooses its window from the :math:`m = \lceil \ln H \rceil + 1`
    candidates :math:`\lfloor H^{j / (m - 1)} \rfloor`, with exploration

    .. math::

        \varepsilon = \min\left(1, \sqrt{\frac{m \ln m}
        {(e - 1) \lceil T / H \rceil}}\right).

    A block whose rewards total :math:`Y` pays Exp3

    .. math::

        \frac12 + \frac{Y}{2 H B L + 4 \sigma \sqrt{H \ln(T / \sqrt{H})}}.

    With means in :math:`[-1, 1]`, :math:`B L = 1`. These constants have not
    been compared with the paper.

    Parameters
    ----------
    block
        :math:`H`. The default is :math:`\lfloor d^{2/3} \sqrt{T} \rfloor`.
        It is capped at the horizon.
    ridge, delta, noise, theta_norm, arm_norm, scale
        As for :class:`LinUCB`.

    Attributes
    ----------
    window : array (runs,)
        The window for the next round, for ``record``.
    probability : array (runs, m)
        Exp3's probabilities for the current block. A result has the
        candidates as ``windows``, shaped (runs, m).

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import linear
    >>> env = linear.Bandit([1, 0], linear.RandomArms(5, dim=2))
    >>> ns.simulate(env, linear.BOB(block=122), 300, runs=1).windows
    array([[  1,   2,   6,  17,  46, 122]])
    """

    needs_horizon = True
    colour = palette.INDIGO
    estimator: _WindowPerRun

    def __init__(
        self,
        block: int | None = None,
        ridge: float = 1.0,
        delta: float = 0.01,
        noise: float = 1.0,
        theta_norm: float = 1.0,
        arm_norm: float = 1.0,
        scale: float = 1.0,
    ) -> None:
        estimator = _WindowPerRun(ridge)
        super().__init__(estimator, delta, noise, theta_norm, arm_norm, scale)
        self.block = None if block is None else checks.whole("block", block)

    def start(self, setup: Setup) -> None:
        """Set the block, the candidates and Exp3's constants."""
        super().start(setup)
        d, horizon = self.setup.dim, setup.horizon
        # The small terms stop an exact power from being rounded down.
        tuned = int(d ** (2 / 3) * math.sqrt(horizon) + 1e-9)
        self.length = h = min(self.block or tuned, horizon)
        checks.fits_in_memory(f"block={h}", 2 * setup.runs * h * (d + 1))
        m = math.ceil(math.log(h)) + 1
        self.windows = (h ** np.linspace(0, 1, m) + 1e-9).astype(np.int64)
        rate = m * math.log(m) / ((math.e - 1) * math.ceil(horizon / h))
        self.epsilon = min(1, math.sqrt(rate))
        luck = self.noise * math.sqrt(h * math.log(horizon / math.sqrt(h)))
        self.span = 2 * h * self.theta_norm * self.arm_norm + 4 * luck
        self.log_weight = np.zeros((setup.runs, m))
        self.begin_block()

    @property
    def radius(self) -> float | Floats:
        """The radius for each run's window, as a column."""
        return self._radius

    def begin_block(self) -> None:
        """Draw a window for each run, and start the estimator afresh."""
        self.log_weight -= self.log_weight.max(axis=1, keepdims=True)
        weight = np.exp(self.log_weight)
        weight /= weight.sum(axis=1, keepdims=True)
        floor = self.epsilon / len(self.windows)
        self.probability = (1 - self.epsilon) * weight + floor
        self.choice = sample(self.probability, self.rng)
        self.window = self.windows[self.choice]
        self._radius = window_radius(self, self.window[:, None])
        self.estimator.begin(self.window, self.length)
        self.total = np.zeros(self.setup.runs)

    def update(self, arm: Ints, reward: Floats) -> None:
        """Learn, and at the end of a block credit the window that played."""
        super().update(arm, reward)
        self.total += reward
        if self.estimator.round == self.length:
            chosen = self.run, self.choice
            gain = (0.5 + self.total / self.span) / self.probability[chosen]
            self.log_weight[chosen] += self.epsilon * gain / len(self.windows)
            self.begin_block()

    def report(self) -> Fields:
        """Return the candidate windows."""
        return {"windows": np.tile(self.windows, (self.setup.runs, 1))}
