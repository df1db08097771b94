"""Running policies in environments, and checking what is asked for."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from nslib import checks
from nslib.protocol import Environment, Policy
from nslib.results import Comparison, Result
from nslib.schedule import play_all

Key = TypeVar("Key")


def simulate(
    env: Environment[Any],
    policy: Policy,
    horizon: float,
    runs: int = 100,
    seed: int | None = None,
    *,
    checkpoints: int = 1000,
    record: str | Sequence[str] = (),
    n_jobs: int | None = None,
    progress: bool = True,
) -> Result:
    """Play a policy in an environment, many times independently.

    Parameters
    ----------
    env
        The bandit problem.
    policy
        The decision rule. It is copied, never changed.
    horizon
        The length of a run.
    runs
        The number of independent runs.
    seed
        Fixes every random number. Under one seed and number of runs, all
        policies meet the same drift and noise. With None a fresh seed is
        drawn and kept as ``result.seed``.
    checkpoints
        The most points in time at which results are kept, evenly spaced.
    record
        More to keep at each checkpoint: the names of attributes of the
        policy, such as ``"estimate"``, or of what the environment offers,
        such as ``"arm"`` and ``"means"``. Each becomes a result field.
    n_jobs
        The number of worker processes, or -1 for one a core. By default
        there is one, unless ``joblib.parallel_config`` chooses more or a
        cluster. Workers share out blocks of ``policy.block_size`` runs, so
        a single block gains nothing. The result is the same either way.
    progress
        Whether work that lasts over two seconds shows a progress bar.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> env = arms.Bernoulli([0.2, 0.8])
    >>> result = ns.simulate(env, arms.UCB(), horizon=500, runs=20, seed=0)
    >>> result.regret.shape
    (20, 500)
    """
    return compare(
        env,
        {"policy": policy},
        horizon,
        runs,
        seed,
        checkpoints=checkpoints,
        record=record,
        n_jobs=n_jobs,
        progress=progress,
    )["policy"]


def compare(
    env: Environment[Any],
    policies: Mapping[str, Policy],
    horizon: float,
    runs: int = 100,
    seed: int | None = None,
    *,
    checkpoints: int = 1000,
    record: str | Sequence[str] = (),
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Play several policies against the same drift and noise.

    Each entry is what :func:`simulate` gives for that policy and seed. It is
    quicker than a loop where the world is costly, since that is drawn once.

    Parameters
    ----------
    policies
        The policies, keyed by the labels to show in tables and plots.
    env, horizon, runs, seed, checkpoints, record, n_jobs, progress
        As for :func:`simulate`.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> table = ns.compare(
    ...     arms.SwitchingWinner(),
    ...     {
    ...         "average": arms.EpsilonGreedy(),
    ...         "step 0.9": arms.EpsilonGreedy(step_size=0.9),
    ...     },
    ...     horizon=2000,
    ...     runs=50,
    ...     seed=0,
    ... )
    >>> regret = {k: r.regret[:, -1].mean() for k, r in table.items()}
    >>> min(regret, key=regret.get)
    'step 0.9'
    """
    return survey(
        {"env": env},
        policies,
        horizon,
        runs,
        seed,
        checkpoints=checkpoints,
        record=record,
        n_jobs=n_jobs,
        progress=progress,
    )["env"]


def survey(
    envs: Mapping[Key, Environment[Any]],
    policies: Mapping[str, Policy],
    horizon: float,
    runs: int = 100,
    seed: int | None = None,
    *,
    checkpoints: int = 1000,
    record: str | Sequence[str] = (),
    n_jobs: int | None = None,
    progress: bool = True,
) -> dict[Key, Comparison]:
    """Compare the same policies in each of several environments.

    With few runs this is several times quicker than a loop over
    :func:`compare`, because like environments are played side by side: those
    of one nslib class with the same number of arms, dimension, cutoffs and
    overhead, and with tasks of a like length. Thresholds and environments of
    your own gain nothing.

    Each environment has the drift and noise that :func:`compare` would give
    it. A policy's own coin tosses may differ, and then depend on which other
    environments are in the survey. So does the number of tasks that a policy
    with interrupts is shown after a run's budget has ended.

    Parameters
    ----------
    envs
        The bandit problems, under keys of any kind. The comparisons are
        returned in a dict with the same keys.
    policies, horizon, runs, seed, checkpoints, record, n_jobs, progress
        As for :func:`compare`.

    Examples
    --------
    >>> import nslib as ns
    >>> from nslib import arms
    >>> envs = {p: arms.SwitchingWinner(period=p) for p in [50, 200, 1000]}
    >>> policies = {"step": arms.EpsilonGreedy(step_size=0.9)}
    >>> tables = ns.survey(envs, policies, horizon=2000, runs=20, seed=0)
    >>> regret = {p: tables[p]["step"].regret[:, -1].mean() for p in envs}
    >>> sorted(regret, key=regret.get)
    [1000, 200, 50]
    """
    _check_envs(envs)
    _check_policies(policies)
    runs = checks.whole("runs", runs)
    seed = _resolve(seed)
    if not isinstance(n_jobs, Integral | None) or n_jobs == 0:
        raise ValueError(
            f"n_jobs must be a number of workers, or -1; got {n_jobs!r}"
        )
    checks.instance("record", record, Iterable, 'names, such as ["arm"]')
    names = (record,) if isinstance(record, str) else tuple(record)
    count = checks.whole("checkpoints", checkpoints)
    times, floats = [], 0
    for env in envs.values():
        times.append(t := env.checkpoints(horizon, count))
        for policy in policies.values():
            env.check(policy, t[-1].item(), names)
        floats += env.floats_per_run(len(t), len(names))
    checks.fits_in_memory(
        f"runs={runs} with checkpoints={len(t)}",
        # Recordings and blocks that wait their turn are held twice.
        (len(policies) + 1) * runs * floats,
    )
    fields = play_all(
        [*envs.values()], policies, runs, seed, times, names, n_jobs, progress
    )
    return {
        key: Comparison(
            {
                k: Result(env, copy.deepcopy(p), seed, t, fields[i, k], names)
                for k, p in policies.items()
            }
        )
        for i, (key, env, t) in enumerate(
            zip(envs, envs.values(), times, strict=True)
        )
    }


def _check_envs(envs: Mapping[Any, Environment[Any]]) -> None:
    _check_dict("envs", envs, "environment", '{"calm": env}')
    for env in envs.values():
        checks.instance("env", env, Environment, "an nslib environment")


def _check_policies(policies: Mapping[str, Policy]) -> None:
    _check_dict("policies", policies, "policy", '{"UCB": UCB()}')
    for policy in policies.values():
        checks.instance(
            "policy",
            policy,
            Policy,
            "an nslib policy, or your own code wrapped in per_run",
        )


def _check_dict(name: str, given: object, item: str, example: str) -> None:
    checks.instance(name, given, Mapping, f"a dict such as {example}")
    if not given:
        raise ValueError(f"{name} must hold at least one {item}, got {{}}")


def _resolve(seed: int | None) -> int:
    if seed is None:
        return int(np.random.default_rng().integers(2**63))
    return checks.whole("seed", seed, least=0)
