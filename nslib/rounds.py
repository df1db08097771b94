"""Settings in which a policy pulls one of K arms each round."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from nslib import checks, lockstep
from nslib.arrays import Fields, Floats, Ints
from nslib.protocol import Environment, Job, Kind, Policy
from nslib.randomness import Streams
from nslib.stretch import Stretch

if TYPE_CHECKING:
    from nslib.results import Result


@dataclass(frozen=True)
class Setup:
    """All that a policy is told before its first round."""

    runs: int
    n_arms: int
    horizon: int
    rng: Generator

    usual: ClassVar[tuple[str, ...]] = ("n_arms", "rng")  # for per_run
    choice: ClassVar[tuple[str, ...]] = ("arm",)

    def table(self, fill: float = 0.0) -> Floats:
        """Return an array with a row for each run and a column each arm."""
        # Column-major, because comparing a few arms is then much faster.
        return np.full((self.runs, self.n_arms), fill, float, order="F")

    def explore(self, arm: Ints, probability: float | Floats) -> Ints:
        """Replace each run's arm by a random one, with that probability."""
        if not self._tosses:  # for a few runs, a call costs more than a draw
            rounds = 1 + 10_000 // (self.runs + 100)
            spin = self.n_arms * self.rng.random((rounds, self.runs))
            # The whole part and the fraction are independent and uniform.
            whole = spin.astype(np.int64)
            self._tosses.extend(zip(whole, spin - whole, strict=True))
        random_arm, coin = self._tosses.pop()
        np.copyto(arm, random_arm, "unsafe", coin < probability)
        return arm

    @cached_property
    def _column_starts(self) -> Ints:
        return self.runs * np.arange(self.n_arms)

    @cached_property
    def _tosses(self) -> list[tuple[Ints, Floats]]:
        return []


@dataclass(frozen=True)
class LinearSetup(Setup):
    """The same, where each arm is shown as ``dim`` features."""

    dim: int

    usual = ("dim", "rng")


class RoundPolicy(Policy, ABC):
    """A policy that plays a whole block of runs, one round at a time."""

    reward_range: tuple[float, float] = (-math.inf, math.inf)
    """The rewards that the policy can learn from."""

    needs_horizon = False
    """Whether :func:`nslib.online` must be told the horizon."""

    def start(self, setup: Setup) -> None:
        """Forget everything. Subclasses extend this to make their state.

        It sets ``self.setup``, ``self.rng`` and ``self.run``, the row
        numbers, so that ``table[self.run, arm]`` is each run's pulled arm.
        """
        self.setup = setup
        self.rng = setup.rng
        self.run = np.arange(setup.runs)

    @abstractmethod
    def update(self, arm: Ints, reward: Floats) -> None:
        """Learn from the arm that each run pulled and what it paid."""


class ArmPolicy(RoundPolicy):
    """A policy for arms that it knows only by their numbers."""

    def locate(self, arm: Ints, *tables: Floats) -> tuple[Any, ...]:
        """Return ``pulled`` and a view of each table, for quick indexing.

        The tables are shaped (runs, K), and ``view[pulled]`` reads and writes
        ``table[self.run, arm]``.
        """
        for table in tables:
            if not table.flags.f_contiguous:  # flattening would copy it
                return (self.run, arm), *tables
        pulled = self.setup._column_starts[arm] + self.run
        return pulled, *[table.ravel("F") for table in tables]

    @abstractmethod
    def select(self) -> Ints:
        """Return the arm that each run pulls next, counting from zero."""


class RoundEnvironment(Environment[Any]):
    """Arms whose means follow a path that the policy cannot influence.

    A subclass sets ``n_arms`` and defines :meth:`stretches`. Noisy rewards
    also need :meth:`noise` and :meth:`pay`.

    A policy may report ``recommended``, an arm for each run. The result
    then has ``simple_regret``: how far that arm's mean falls short of the
    best, with means averaged over the horizon.
    """

    curves = ("reward", "regret", "optimal")
    n_arms: int
    reward_range: tuple[float, float] = (-math.inf, math.inf)
    """The rewards that the environment can pay."""
    policy_type: ClassVar[type] = ArmPolicy
    """The class of the policies that can play here."""

    @abstractmethod
    def stretches(self, horizon: int, streams: Streams) -> Iterator[Stretch]:
        """Yield the path of the means, in pieces that total the horizon."""

    def noise(self, rounds: int, streams: Streams) -> NDArray[Any]:
        """Return the luck of each pull, shaped (rounds, runs, ...)."""
        return np.zeros((rounds, streams.runs))

    def pay(self, mean: Floats, arm: Ints, noise: NDArray[Any]) -> Floats:
        """Return each run's reward, from its arm's mean and its luck."""
        return mean

    def setup(self, job: Job) -> Setup:
        """Return what the policy is told."""
        return Setup(job.runs, self.n_arms, int(job.t[-1]), job.rng)

    def check(
        self, policy: Any, horizon: int, record: tuple[str, ...]
    ) -> None:
        """Refuse a policy for another setting or for other rewards."""
        if not isinstance(policy, self.policy_type):
            raise TypeError(
                f"{policy!r} is for another setting: {type(self).__name__} "
                f"takes policies of the class {self.policy_type.__name__}"
            )
        checks.fits_in_memory(f"n_arms={self.n_arms}", 100 * self.n_arms)
        self._check_rewards(policy)

    def _check_rewards(self, policy: Any) -> None:
        low, high = policy.reward_range
        least, most = self.reward_range
        if least < low or most > high:
            raise ValueError(
                f"{policy!r} needs rewards in [{low:g}, {high:g}], but "
                f"{type(self).__name__} pays from {least:g} to {most:g}"
            )

    def floats_per_run(self, checkpoints: int, recorded: int) -> int:
        """Count three curves, the recordings and some working tables."""
        return checkpoints * (3 + recorded * self.n_arms) + 4 * self.n_arms

    def _kind(self, horizon: float) -> Kind:
        floats = 2 * horizon + 10 * self.n_arms
        return Kind((type(self), self.n_arms), lockstep.play, floats)

    def play(self, policy: Any, job: Job) -> Fields:
        """Play every round of a block of runs, and return its fields."""
        return lockstep.play([self], [(policy, job)])[0][0]

    def _met(self, job: Job) -> Fields:
        """Return the fields of a result that no policy can influence."""
        return {}

    def measures(self, result: "Result") -> Fields:
        """Return regret, reward per round and the share of best pulls."""
        horizon = result.t[-1]
        columns = {
            "regret": result.regret[:, -1],
            "reward per round": result.reward[:, -1] / horizon,
            "share optimal": result.optimal[:, -1] / horizon,
        }
        if "simple_regret" in result.fields:
            columns["simple regret"] = result.simple_regret
        return columns
