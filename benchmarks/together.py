"""What playing policies or worlds together saves over a loop."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from scipy import stats

import nslib as ns
from benchmarks.tables import Table, factor, figure
from benchmarks.timing import best
from nslib import arms, interrupts, linear
from nslib.protocol import Environment, Policy

HORIZON = 1000

WORLDS: dict[str, dict[Any, Environment[Any]]] = {
    "K arms": {d: arms.GaussianTestbed(drift=d / 100) for d in range(1, 6)},
    "linear": {
        n: linear.Bandit(linear.Jumps(4, n, n), linear.RandomArms(20, 4))
        for n in range(1, 6)
    },
    "interrupts": {
        k: interrupts.Bandit([stats.pareto(1 + k / 4)], [1.5, 3, 6])
        for k in range(1, 6)
    },
}
POLICIES: dict[str, dict[str, Policy]] = {
    "K arms": {f"{c}": arms.DiscountedUCB(0.99, c) for c in (0.5, 1, 2)},
    "linear": {f"{w}": linear.SWLinUCB(w) for w in (30, 100, 300)},
    "interrupts": {
        f"{beta}": interrupts.UCBBwI(beta, 1, 1, estimator="mean")
        for beta in (0.03, 0.1, 0.3)
    },
}


def section() -> list[Table]:
    """Time three policies in five worlds, through each interface."""
    table = Table(
        "Three policies in five worlds",
        ["Setting", "Runs", "simulate, s", "compare gains", "survey gains"],
    )
    for setting, worlds in WORLDS.items():
        for runs in (10, 200):
            alone, compared, surveyed = (
                best(partial(play, worlds, POLICIES[setting], runs))
                for play in (_simulate, _compare, _survey)
            )
            gains = factor(alone / compared), factor(alone / surveyed)
            table.add(setting, f"{runs}", figure(alone), *gains)
    return [table]


Worlds = Mapping[Any, Environment[Any]]


def _simulate(envs: Worlds, policies: dict[str, Policy], runs: int) -> None:
    for env in envs.values():
        for policy in policies.values():
            ns.simulate(env, policy, HORIZON, runs, 0, progress=False)


def _compare(envs: Worlds, policies: dict[str, Policy], runs: int) -> None:
    for env in envs.values():
        ns.compare(env, policies, HORIZON, runs, 0, progress=False)


def _survey(envs: Worlds, policies: dict[str, Policy], runs: int) -> None:
    ns.survey(envs, policies, HORIZON, runs, 0, progress=False)
