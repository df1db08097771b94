"""K-armed environments."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nslib import checks
from nslib.arrays import Floats, Ints
from nslib.randomness import Streams
from nslib.rounds import RoundEnvironment
from nslib.stretch import Stretch, spans

_MEANS = {1: "(K,)", 2: "(T, K)"}


class _GivenPath(RoundEnvironment):
    """Means that the user supplies, the same in every run."""

    argument = "means"

    def __init__(self, means: Floats) -> None:
        self.means = means
        self.n_arms = means.shape[-1]

    def check(
        self, policy: Any, horizon: int, record: tuple[str, ...]
    ) -> None:
        super().check(policy, horizon, record)
        if self.means.ndim == 2:
            checks.covers(self.argument, len(self.means), horizon)

    def stretches(self, horizon: int, streams: Streams) -> Iterator[Stretch]:
        yield Stretch(horizon, np.atleast_2d(self.means)[:horizon, None])


class _CoinFlips(RoundEnvironment):
    """Rewards of 1 with probability equal to the mean, and otherwise 0."""

    reward_range = (0, 1)

    def noise(self, rounds: int, streams: Streams) -> Floats:
        return streams.uniform(rounds)

    @staticmethod
    def pay(mean: Floats, arm: Ints, noise: Floats) -> Floats:
        return (noise < mean).astype(float)


class Bernoulli(_GivenPath, _CoinFlips):
    r"""Arms that pay 1 with probability :math:`\mu_t(a)`, and otherwise 0.

    Parameters
    ----------
    means
        The probabilities: shaped (K,) if they are fixed, or (T, K) with one
        row a round.

    Examples
    --------
    >>> from nslib import arms
    >>> arms.Bernoulli([0.2, 0.5])
    Bernoulli(means=[0.2, 0.5])
    """

    def __init__(self, means: ArrayLike) -> None:
        super().__init__(checks.array("means", means, _MEANS, 0, 1))


class Gaussian(_GivenPath):
    r"""Arms whose rewards are :math:`\mathcal{N}(\mu_t(a), \sigma_a^2)`.

    Parameters
    ----------
    means
        Shaped (K,) if they are fixed, or (T, K) with one row a round.
    sd
        The standard deviation: one number, or one for each arm.

    Examples
    --------
    >>> from nslib import arms
    >>> arms.Gaussian([0, 1], sd=[1, 3])
    Gaussian(means=[0.0, 1.0], sd=[1.0, 3.0])
    """

    def __init__(self, means: ArrayLike, sd: ArrayLike = 1.0) -> None:
        super().__init__(checks.array("means", means, _MEANS))
        sd = checks.array("sd", sd, {0: "()", 1: "(K,)"}, low=0)
        if sd.ndim == 1 and len(sd) != self.n_arms:
            raise ValueError(
                f"sd must be one number, or one for each of the "
                f"{self.n_arms} arms; got {len(sd)}"
            )
        self.sd = np.full(self.n_arms, sd)

    def noise(self, rounds: int, streams: Streams) -> Floats:
        """Return standard normal numbers."""
        return streams.normal(rounds)

    def pay(self, mean: Floats, arm: Ints, noise: Floats) -> Floats:
        """Return the mean plus noise on the pulled arm's scale."""
        return mean + self.sd[arm] * noise


class Table(_GivenPath):
    """A record of what each arm would have paid in each round.

    The table is all that is known, so each row serves as that round's means.
    Regret is therefore against the largest entry of every row, which on
    noisy data no policy can approach: compare policies by the differences
    between their regrets. Runs differ only in the policy's own randomness.

    Parameters
    ----------
    rewards
        An array or DataFrame shaped (T, K).

    Examples
    --------
    >>> from nslib import arms
    >>> arms.Table([[0, 1], [1, float("nan")]])
    Traceback (most recent call last):
    ValueError: rewards must be in (-inf, inf), got nan at row 1, column 1
    """

    argument = "rewards"

    def __init__(self, rewards: ArrayLike) -> None:
        self.rewards = checks.array("rewards", rewards, {2: "(T, K)"})
        self.reward_range = (self.rewards.min(), self.rewards.max())
        super().__init__(self.rewards)


class SwitchingWinner(_CoinFlips):
    """One arm pays and the others do not; now and then it is redrawn.

    Each run draws its own winners, uniformly from all the arms, so a redraw
    keeps the same winner one time in ``n_arms``. This is the problem in
    :cite:t:`tiapo2023`, with an option to make the rewards noisy.

    Parameters
    ----------
    n_arms
        The number of arms.
    period
        The number of rounds between redraws.
    high, low
        The probability that the winner pays 1, and that any other arm does.

    Examples
    --------
    >>> from nslib import arms
    >>> arms.SwitchingWinner(period=100)
    SwitchingWinner(n_arms=5, period=100, high=1.0, low=0.0)
    """

    def __init__(
        self,
        n_arms: int = 5,
        period: int = 500,
        high: float = 1.0,
        low: float = 0.0,
    ) -> None:
        self.n_arms = checks.whole("n_arms", n_arms)
        self.period = checks.whole("period", period)
        self.high = checks.number("high", high, 0, 1)
        self.low = checks.number("low", low, 0, self.high)

    def stretches(self, horizon: int, streams: Streams) -> Iterator[Stretch]:
        """Yield one stretch for each winner."""
        for first in range(0, horizon, self.period):
            winner = np.floor(streams.uniform(1, 1) * self.n_arms)
            wins = np.arange(self.n_arms) == winner
            means = np.where(wins, self.high, self.low)
            yield Stretch(min(self.period, horizon - first), means)


class GaussianTestbed(RoundEnvironment):
    r"""The testbed of :cite:t:`sutton2018`, with means that may wander.

    Each run draws :math:`\mu_1(a) \sim \mathcal{N}(0, \text{spread}^2)`.
    After each round every mean takes an independent
    :math:`\mathcal{N}(0, \text{drift}^2)` step. A reward is its arm's mean
    plus standard normal noise.

    Parameters
    ----------
    n_arms
        The number of arms.
    spread
        The standard deviation of the first means.
    drift
        The standard deviation of a step.

    Examples
    --------
    >>> from nslib import arms
    >>> arms.GaussianTestbed(spread=0, drift=0.01)
    GaussianTestbed(n_arms=10, spread=0.0, drift=0.01)
    """

    def __init__(
        self, n_arms: int = 10, spread: float = 1.0, drift: float = 0.0
    ) -> None:
        self.n_arms = checks.whole("n_arms", n_arms)
        self.spread = checks.number("spread", spread, 0)
        self.drift = checks.number("drift", drift, 0)

    def stretches(self, horizon: int, streams: Streams) -> Iterator[Stretch]:
        """Yield the random walk of the means."""
        current = self.spread * streams.normal(1, self.n_arms)
        if self.drift == 0:
            yield Stretch(horizon, current)
            return
        for span in spans(horizon, self.n_arms):
            steps = streams.normal(span.stop - span.start, self.n_arms)
            walk = np.concatenate([current, self.drift * steps])
            walk.cumsum(axis=0, out=walk)
            yield Stretch(len(steps), walk[:-1])
            current = walk[-1:]

    def noise(self, rounds: int, streams: Streams) -> Floats:
        """Return standard normal numbers."""
        return streams.normal(rounds)

    @staticmethod
    def pay(mean: Floats, arm: Ints, noise: Floats) -> Floats:
        """Return the mean plus the noise."""
        return mean + noise
