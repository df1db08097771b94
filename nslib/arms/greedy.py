"""Epsilon-greedy, with sample averages or a constant step."""

from nslib import checks, palette
from nslib.arrays import Floats, Ints
from nslib.randomness import argmax
from nslib.rounds import ArmPolicy, Setup


class EpsilonGreedy(ArmPolicy):
    r"""Pull the arm that looks best, or with probability epsilon any arm.

    After a reward :math:`Y`, the pulled arm's estimate becomes

    .. math:: \hat\mu \leftarrow \hat\mu + \alpha (Y - \hat\mu),

    as in :cite:t:`sutton2018`, chapter 2. The sample average takes
    :math:`\alpha = 1/n` at the arm's :math:`n`-th pull.

    Parameters
    ----------
    epsilon
        The probability of pulling an arm drawn uniformly from all of them.
    step_size
        A constant :math:`\alpha` in (0, 1], or None for the sample average.
    initial
        Each arm's estimate before its first pull.

    Attributes
    ----------
    estimate, count : array (runs, K)
        Each arm's estimate and number of pulls, for ``record``.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> policy = arms.EpsilonGreedy(step_size=0.5)
    >>> env = arms.Table([[8], [8], [0]])
    >>> result = ns.simulate(env, policy, 3, runs=1, record="estimate")
    >>> result.estimate.ravel()
    array([4., 6., 3.])
    """

    def __init__(
        self,
        epsilon: float = 0.1,
        step_size: float | None = None,
        initial: float = 0.0,
    ) -> None:
        self.epsilon = checks.number("epsilon", epsilon, 0, 1)
        self.initial = checks.number("initial", initial)
        if step_size is None:
            self.step_size = None
            self.colour = palette.ORANGE if epsilon else palette.GREY
        else:
            self.step_size = checks.number("step_size", step_size, 0, 1, "(]")
            self.colour = palette.SKY

    def start(self, setup: Setup) -> None:
        """Set every estimate to its initial value."""
        super().start(setup)
        self.estimate = setup.table(self.initial)
        self.count = setup.table(0)

    def select(self) -> Ints:
        """Return the greedy arm, or a random one where a run explores."""
        greedy = argmax(self.estimate, self.rng)
        return self.setup.explore(greedy, self.epsilon)

    def update(self, arm: Ints, reward: Floats) -> None:
        """Move the pulled arm's estimate towards the reward."""
        pulled, count, estimate = self.locate(arm, self.count, self.estimate)
        count[pulled] += 1
        step = 1 / count[pulled] if self.step_size is None else self.step_size
        estimate[pulled] += step * (reward - estimate[pulled])
