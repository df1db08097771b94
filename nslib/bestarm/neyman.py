"""Neyman allocation with standard deviations learned on the way."""

import copy

import numpy as np

from nslib import checks, palette
from nslib.arrays import Floats
from nslib.bestarm.designs import Design, among_highest
from nslib.bestarm.inference import Estimates
from nslib.bestarm.scores import Scores, score
from nslib.rounds import Setup

TINY = 1e-300
"""Stands for the largest standard deviation until some arm has varied."""


class Neyman(Design):
    r"""Draw arms in proportion to their estimated standard deviations.

    After a warm-up that splits its rounds evenly, arm :math:`a` is drawn
    with probability

    .. math:: \pi_t(a) = \frac{\hat\sigma_a}{\sum_b \hat\sigma_b},

    from the outcomes before round :math:`t`. The arm with the highest
    estimate is recommended. Changing the unit or the origin of the outcomes
    changes none of the probabilities.

    Estimated Neyman shares with AIPW are the proposal of
    :cite:t:`kato2024`, for two arms. The warm-up, the clip and the rule for
    an arm that has not varied are this library's own: such an arm is taken
    to be as noisy as the noisiest, since it may be a coin that has yet to
    land heads. With more arms the shares minimise the sum of the variances
    of the estimates, and no theorem about regret is claimed.

    Parameters
    ----------
    warmup
        The number of pulls of each arm before the shares adapt. On a budget
        of at most ``warmup * K`` rounds the policy is :class:`Uniform`.
    clip
        No :math:`\hat\sigma_a` is taken to be less than this fraction of the
        largest, so no probability falls below ``clip / (clip + K - 1)``.
        ``Neyman(warmup=2, clip=0)`` is the bare plug-in rule, which can
        starve an arm, and whose intervals cannot be trusted.
    estimator
        "aipw" for the unbiased estimates of :func:`aipw`, or "mean" for the
        sample means. The pulls are the same with either.
    level
        The confidence level of the intervals.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms, bestarm
    >>> env = arms.Gaussian([0, 1], sd=[1, 3])
    >>> result = ns.simulate(env, bestarm.Neyman(), 2000, runs=100, seed=0)
    >>> (result.pulls.mean(axis=0) / 2000).round(2)
    array([0.25, 0.75])
    >>> result.effect_interval[:, 1].mean(axis=0).round(1)
    array([0.8, 1.2])
    """

    colour = palette.RED

    def __init__(
        self,
        warmup: int = 10,
        clip: float = 0.1,
        estimator: str = "aipw",
        level: float = 0.95,
    ) -> None:
        super().__init__(level)
        self.warmup = checks.whole("warmup", warmup)
        self.clip = checks.number("clip", clip, 0, 1)
        self.estimator = checks.one_of(
            "estimator", estimator, ("aipw", "mean")
        )

    def start(self, setup: Setup) -> None:
        """Begin the warm-up, with no round scored."""
        super().start(setup)
        self.warmup_rounds = min(self.warmup * setup.n_arms, setup.horizon)
        self.scores = Scores(0, *(setup.table(0) for _ in range(3)))

    def shares(self) -> Floats:
        """Return the probabilities for a round after the warm-up, (runs, K).

        A subclass may return any others that are positive, and its AIPW
        estimates stay unbiased. ``self.data`` has each arm's ``count``,
        ``mean`` and ``variance`` so far.
        """
        sd = np.sqrt(self.data.variance)
        largest = sd.max(axis=1, keepdims=True, initial=TINY)
        clipped = np.maximum(sd, self.clip * largest)
        trusted = np.where(sd > 0, clipped, largest)
        return trusted / trusted.sum(axis=1, keepdims=True)

    def assignment(self) -> Floats:
        """Take the arms in turn during the warm-up, and then by shares."""
        if self.rounds < self.warmup_rounds:
            return among_highest(-self.data.count)
        return self.shares()

    def learn(self, pulled: Floats, outcome: Floats) -> None:
        """Score the round before its outcome can reach the guesses."""
        if self.rounds > self.warmup_rounds:
            guess = self.data.mean
            self.scores.add(score(guess, pulled, outcome, self.probability))
        self.data.add(pulled, outcome)
        if self.rounds == self.warmup_rounds:
            self.warmup_data = copy.deepcopy(self.data)

    def estimates(self) -> Estimates:
        """Return the chosen estimates and their variances."""
        if self.estimator == "mean":
            return super().estimates()
        return self.scores.average(self.data, self.warmup_data)
