"""The loop over tasks, for one world or for several side by side."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nslib.arrays import Fields, Floats, Ints
from nslib.interrupts.policy import TaskPolicy, TaskSetup
from nslib.interrupts.score import Charges, Recording, Score
from nslib.protocol import Job, by_world, world_rows

if TYPE_CHECKING:
    from nslib.interrupts.environment import Bandit

DRAWN_AT_ONCE = 1500
"""About how many times are drawn ahead for each run, over all arms."""


def play(
    worlds: Sequence["Bandit"], entries: Iterable[tuple[TaskPolicy, Job]]
) -> list[list[Fields]]:
    """Return the fields of a block of runs, by policy and then by world."""
    # One policy at a time, since medians of means take much memory.
    return [_play(worlds, *entry) for entry in entries]


def _play(
    worlds: Sequence["Bandit"], policy: TaskPolicy, job: Job
) -> list[Fields]:
    """Play a block of runs in each world, until every budget is spent."""
    horizon, n_arms = float(job.t[-1]), worlds[0].n_arms
    terms = worlds[0].cutoffs, worlds[0].overhead
    runs = len(worlds) * job.runs
    policy.start(TaskSetup(runs, n_arms, *terms, horizon, job.rng))
    scores = [
        Score(
            job.t,
            (job.runs, n_arms, len(world.cutoffs)),
            Charges(world.tasks, *terms, world.best_rate, horizon),
        )
        for world in worlds
    ]
    recording = Recording(policy, job.t, job.record)
    luck = [[job.streams.child(a) for a in range(n_arms)] for _ in worlds]
    ahead, played = max(16, DRAWN_AT_ONCE // n_arms), 0
    rows = world_rows(len(worlds), job.runs)
    clock, drawn = np.zeros(runs), np.empty((2, ahead, runs, n_arms))
    while (slowest := clock.min()) < horizon:
        for world, streams, part in zip(worlds, luck, rows, strict=True):
            for arm, task in enumerate(world.tasks):
                drawn[:, :, part, arm] = task.draw(ahead, streams[arm])
        actions, ends, paid = _run_tasks(
            policy, drawn[0], drawn[1], clock, played, recording
        )
        for score, part in zip(scores, rows, strict=True):
            score.enter(actions[:, part], ends[:, part], paid[:, part])
        clock, played = ends[-1], played + ahead
        job.advance((min(clock.min(), horizon) - slowest) / horizon)
    kept = by_world(recording.fields | policy.report(), len(worlds), job)
    return [s.fields() | more for s, more in zip(scores, kept, strict=True)]


def _run_tasks(
    policy: TaskPolicy,
    times: Floats,
    rewards: Floats,
    clock: Floats,
    before: int,
    recording: Recording,
) -> tuple[Ints, Floats, Floats]:
    """Return the actions, when they end and their pay, a row a task."""
    tasks, runs, _ = times.shape
    setup = policy.setup
    horizon, overhead, shape = setup.horizon, setup.overhead, setup.shape[1:]
    first_arm = setup.n_arms * np.arange(runs)
    cutoffs = np.minimum(setup.cutoffs, horizon)
    actions = np.empty((tasks, runs), np.int64)
    ends, paid = np.empty((2, tasks, runs))
    for i in range(tasks):
        choice = policy.select()
        try:
            arm, level = choice
            actions[i] = np.ravel_multi_index((arm, level), shape)
            valid = arm.shape == level.shape == (runs,)
            valid &= arm.dtype.kind == level.dtype.kind == "i"
        except (TypeError, ValueError, AttributeError):
            valid = False
        if not valid:
            raise _bad_choice(policy, before + i + 1, choice, runs)
        drawn = first_arm + arm
        needed, cutoff = times[i].take(drawn), cutoffs[level]
        finished = needed <= cutoff
        time = np.minimum(needed, cutoff)
        reward = paid[i] = rewards[i].take(drawn) * finished
        clock = ends[i] = clock + (overhead + time)
        if recording.fields:
            recording.enter(arm, level, clock)
        policy.update(arm, level, time, reward, finished)
        if clock[0] >= horizon and clock.min() >= horizon:
            break
    return actions[: i + 1], ends[: i + 1], paid[: i + 1]


def _bad_choice(
    policy: TaskPolicy, task: int, choice: Any, runs: int
) -> ValueError:
    pair = isinstance(choice, tuple | list) and len(choice) == 2
    for name, values, size in zip(
        ("arm", "level"),
        choice if pair else (),
        policy.setup.shape[1:],
        strict=False,
    ):
        if isinstance(values, np.ndarray) and values.shape == (runs,):
            wrong = [v for v in values.tolist() if v not in range(size)]
            if wrong or values.dtype.kind != "i":
                return ValueError(
                    f"{policy!r} chose {name} "
                    f"{(wrong or values.tolist())[0]!r} for task {task}; "
                    f"{name}s are the signed integers 0 to {size - 1}"
                )
    return ValueError(
        f"{policy!r} chose {choice!r:.60} for task {task}; select must "
        f"return two arrays of shape ({runs},), the arms and the levels"
    )
