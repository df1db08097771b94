"""Cutting a simulation into tasks, and sharing those among workers."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nslib.arrays import Fields
from nslib.progress import progress_bar
from nslib.protocol import Environment, Job, Kind, Policy
from nslib.randomness import LANE, Streams, generator

T = TypeVar("T")

Worlds = dict[int, Any]
"""Environments, by their place in the simulation."""

Results = dict[tuple[int, str], Fields]
"""The fields of all the runs, by environment's place and policy's label."""

TEAM_FLOATS = 32e6
"""The most numbers that policies sharing a world might hold between them."""


@dataclass(frozen=True)
class Task:
    """A block of runs, for each of some policies in each of some worlds."""

    worlds: Worlds
    policies: dict[str, Policy]
    block: range
    runs: int
    t: NDArray[Any]
    seed: int
    record: tuple[str, ...]

    @property
    def size(self) -> int:
        """The number of runs in all."""
        return len(self.block) * len(self.worlds) * len(self.policies)

    def play(
        self, advance: Callable[[float], object], results: Results | None
    ) -> list[list[Fields]]:
        """Return the fields, by policy and then by world.

        Curves go straight into ``results``, if those are in this process.
        """
        worlds = list(self.worlds.values())
        kind = _kind(worlds[0], self.t[-1])
        entries = (
            (
                copy.deepcopy(p),
                self._job(k, advance, results if kind else None),
            )
            for k, p in self.policies.items()
        )
        if kind:
            return kind.play(worlds, entries)
        return [[worlds[0].play(*entry)] for entry in entries]

    def _job(
        self,
        label: str,
        advance: Callable[[float], object],
        results: Results | None,
    ) -> Job:
        room = None
        if results is not None and len(self.block) < self.runs:
            room = partial(self._room, results[min(self.worlds), label])
        return Job(
            self.t,
            Streams(self.seed, self.block),
            generator(self.seed, 1, self.block.start),
            self.record,
            lambda share: advance(share * len(self.block) * len(self.worlds)),
            room,
        )

    def _room(self, whole: Fields, name: str, kind: type) -> NDArray[Any]:
        if name not in whole:
            whole[name] = np.empty((self.runs, len(self.t)), kind, order="F")
        return whole[name][self.block.start : self.block.stop]

    def by_policy(self) -> list["Task"]:
        """Return a task for each policy."""
        return [
            replace(self, policies={k: p}) for k, p in self.policies.items()
        ]


def play_all(
    envs: Sequence[Environment[Any]],
    policies: Mapping[str, Policy],
    runs: int,
    seed: int,
    times: Sequence[NDArray[Any]],
    record: tuple[str, ...],
    n_jobs: int | None,
    progress: bool,
) -> Results:
    """Play every policy in every environment, each at its own ``times``."""
    tasks = [
        Task(worlds, team, block, runs, times[min(worlds)], seed, record)
        for worlds, team, block in _plan(envs, policies, runs, times[0][-1])
    ]
    results: Results = defaultdict(dict)
    for task, played in _run(tasks, results, n_jobs, progress):
        for label, parts in zip(task.policies, played, strict=True):
            for place, part in zip(task.worlds, parts, strict=True):
                _insert(part, task.block, results[place, label], runs)
    return results


def _plan(
    envs: Sequence[Environment[Any]],
    policies: Mapping[str, Policy],
    runs: int,
    horizon: float,
) -> Iterator[tuple[Worlds, dict[str, Policy], range]]:
    """Yield what is played together. The workers have no say in it."""
    kinds: dict[Kind, list[int]] = defaultdict(list)
    for place, env in enumerate(envs):
        if kind := _kind(env, horizon):
            kinds[kind].append(place)
            continue
        for label, policy in policies.items():
            for block in _blocks(runs, policy.block_size):
                yield {place: env}, {label: policy}, block

    for kind, places in kinds.items():
        teams = defaultdict(list)
        for label, policy in policies.items():
            for group in _groups(places, policy.block_size // runs):
                for block in _blocks(runs, policy.block_size):
                    teams[group, block].append(label)
        for (group, block), labels in teams.items():
            worlds = {place: envs[place] for place in group}
            held = len(group) * len(block) * kind.floats
            for team in _groups(labels, int(TEAM_FLOATS / (1 + held))):
                yield worlds, {k: policies[k] for k in team}, block


def _kind(env: Environment[Any], horizon: float) -> Kind | None:
    """Give a user's class no kind, since it might keep state between pulls."""
    ours = type(env).__module__.startswith("nslib.")
    return env._kind(horizon) if ours else None


def _groups(items: list[T], most: int) -> list[tuple[T, ...]]:
    """Deal the items into few groups, each of one item or at most so many."""
    count = math.ceil(len(items) / max(1, most))
    return [tuple(items[i::count]) for i in range(count)]


def _blocks(runs: int, block_size: int) -> list[range]:
    """Split the runs into nearly equal blocks of whole lanes."""
    lanes = math.ceil(runs / LANE)
    count = math.ceil(lanes / max(1, block_size // LANE))
    if 1 < count < lanes:
        count += count % 2  # so that two workers finish together
    cuts = [LANE * (lanes * i // count) for i in range(count)] + [runs]
    return list(map(range, cuts, cuts[1:]))


def _insert(part: Fields, block: range, whole: Fields, runs: int) -> None:
    """Move a block's rows into the result, so that its memory is reused."""
    for name in list(part):
        rows = part.pop(name)
        if len(block) == runs:
            whole[name] = rows
            continue
        if name not in whole:
            whole[name] = np.empty_like(rows, shape=(runs, *rows.shape[1:]))
        wide = np.result_type(whole[name], rows)
        whole[name] = whole[name].astype(wide, copy=False)
        whole[name][block.start : block.stop] = rows


def _run(
    tasks: list[Task], results: Results, n_jobs: int | None, progress: bool
) -> Iterator[tuple[Task, list[list[Fields]]]]:
    """Play the tasks in order, here or in workers, under one progress bar."""
    # Imported here to keep `import nslib` quick.
    from joblib import Parallel, delayed, effective_n_jobs

    workers = effective_n_jobs(n_jobs)
    if len(tasks) % workers and len(tasks) < 4 * workers:  # some would idle
        tasks = [part for task in tasks for part in task.by_policy()]
    with progress_bar(sum(task.size for task in tasks), progress) as advance:
        if workers == 1 or len(tasks) == 1:
            yield from ((task, task.play(advance, results)) for task in tasks)
        else:
            done = Parallel(n_jobs, return_as="generator")(
                delayed(task.play)(lambda _: None, None) for task in tasks
            )
            for task, played in zip(tasks, done, strict=True):
                advance(task.size)
                yield task, played
