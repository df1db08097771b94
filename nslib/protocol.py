"""What `simulate` asks of a policy and an environment, in any setting."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from nslib import checks
from nslib.arrays import Fields
from nslib.randomness import Streams

if TYPE_CHECKING:
    from nslib.results import Result


class Settings:
    """An object that prints as the call that made it."""

    def __repr__(self) -> str:
        names = inspect.signature(type(self)).parameters
        shown = (
            f"{name}={_brief(vars(self)[name])}"
            for name in names
            if name in vars(self)
        )
        return f"{type(self).__name__}({', '.join(shown)})"


def _brief(value: object) -> str:
    if not isinstance(value, np.ndarray):
        return repr(value)
    if value.size <= 12:
        return repr(value.tolist())
    return f"<array of shape {value.shape}>"


class Policy(Settings):
    """A decision rule. The object holds settings; copies of it learn."""

    block_size = 1000
    """The most runs that one copy plays at once."""

    colour: str | None = None
    """The colour of this method in plots; by default a free one."""

    def report(self) -> Fields:
        """Return extra result fields, each with one row a run."""
        return {}


@dataclass(frozen=True)
class Job:
    """One block of runs, for an environment to play a policy through."""

    t: NDArray[Any]
    """The checkpoints. The last is the horizon."""
    streams: Streams
    """The environment's randomness."""
    rng: Generator
    """The policy's randomness."""
    record: tuple[str, ...]
    """What to keep at each checkpoint, beside the usual fields."""
    advance: Callable[[float], object]
    """Takes each share of the job as it is done, for the progress bar."""
    # Takes a curve's name and type, and gives this block's rows of the result.
    _room: Callable[[str, type], NDArray[Any]] | None = None

    @property
    def runs(self) -> int:
        """The number of runs in the block."""
        return self.streams.runs


class Kind(NamedTuple):
    """Worlds that can be played together, and how."""

    traits: Hashable
    """What they have in common."""
    play: Callable[
        [Sequence[Any], Iterable[tuple[Any, Job]]], list[list[Fields]]
    ]
    """Takes the worlds and each policy with its job, for the same runs.
    Returns the fields, by policy and then by world."""
    floats: float = 0
    """How many numbers a run of a waiting policy might hold: some tables,
    and every observation."""


def world_rows(worlds: int, runs: int) -> list[slice]:
    """Return the rows of each of some worlds that lie side by side."""
    return [slice(i * runs, (i + 1) * runs) for i in range(worlds)]


def by_world(fields: Fields, worlds: int, job: Job) -> list[Fields]:
    """Split the rows of worlds that were played side by side."""
    if worlds == 1:
        return [fields]
    runs = worlds * job.runs
    for name, rows in fields.items():
        if np.shape(rows)[:1] != (runs,):
            raise ValueError(
                f"in a survey, {name!r} must have one row for each of the "
                f"policy's {runs} runs, got shape {np.shape(rows)}"
            )
    return [
        {name: values[rows] for name, values in fields.items()}
        for rows in world_rows(worlds, job.runs)
    ]


P = TypeVar("P", bound=Policy)


class Environment(Settings, ABC, Generic[P]):
    """A bandit problem. It pays the rewards and keeps the score."""

    time_label = "round"
    """What the horizon counts, for the axis of a plot."""

    curves: tuple[str, ...] = ("reward", "regret")
    """The cumulative fields, which have one number a checkpoint."""

    @abstractmethod
    def check(self, policy: P, horizon: Any, record: tuple[str, ...]) -> None:
        """Raise if this policy, horizon or recording cannot be played."""

    @abstractmethod
    def play(self, policy: P, job: Job) -> Fields:
        """Return ``reward``, ``regret`` and more, with one row a run."""

    def _kind(self, horizon: float) -> Kind | None:
        """Return which worlds this one can be played with, if any."""
        return None

    def checkpoints(self, horizon: float, count: int) -> NDArray[Any]:
        """Return up to ``count`` evenly spaced rounds, ending at the last."""
        rounds = checks.whole("horizon", horizon)
        checks.number("horizon", rounds, 1, 2**53)
        count = min(count, rounds)
        checks.fits_in_memory(f"checkpoints={count}", 4 * count)
        step, spare = divmod(rounds, count)
        i = np.arange(1, count + 1)
        return i * step + i * spare // count

    def floats_per_run(self, checkpoints: int, recorded: int) -> int:
        """Return about how many numbers a run's results take."""
        return checkpoints * (2 + recorded)

    def measures(self, result: "Result") -> Fields:
        """Return the columns of a summary, each with one value a run."""
        return {"regret": result.regret[:, -1], "reward": result.reward[:, -1]}
