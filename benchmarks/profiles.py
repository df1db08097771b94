"""Where the time goes, for the cases that are nearest to their targets."""

import cProfile
import time
from collections.abc import Callable
from typing import Any

from benchmarks.cases import CASES
from benchmarks.tables import Table
from nslib import arms, linear
from nslib.bestarm import Neyman
from nslib.interrupts import UCBBwI
from nslib.interrupts.estimators import MedianRates
from nslib.interrupts.score import Score
from nslib.ledger import Ledger
from nslib.randomness import Streams

Parts = dict[str, Callable[..., Any]]
"""Functions, none of which calls another, by what they do."""

GREEDY: Parts = {
    "selecting": arms.EpsilonGreedy.select,
    "learning": arms.EpsilonGreedy.update,
    "noise": Streams.fill,
    "recording": Ledger.enter,
}
LINEAR: Parts = {
    "drawing arms and means": linear.Bandit.stretches,
    "selecting": linear.EpsilonGreedy.select,
    "sums": linear.Ridge.remember,
    "solving": linear.Ridge.refit,
}
MASTER: Parts = {
    "drawing arms and means": linear.Bandit.stretches,
    "selecting": linear.MASTER.select,
    "scheduling and inverting": linear.MASTER.schedule,
    "tests": linear.MASTER.tests,
}
NEYMAN: Parts = {
    "selecting": Neyman.select,
    "learning": Neyman.update,
    "noise": Streams.fill,
    "recording": Ledger.enter,
}
BWI: Parts = {
    "selecting": UCBBwI.select,
    "medians of means": MedianRates.add,
    "recording": Score.enter,
}


def section() -> list[Table]:
    """Return each part's share of the CPU time."""
    table = Table("Profiles", ["Policy", "Runs", "Shares of the time"])
    for name, runs, parts in (
        ("arms.EpsilonGreedy", 1000, GREEDY),
        ("linear.EpsilonGreedy", 1000, LINEAR),
        ("linear.EpsilonGreedy", 20, LINEAR),
        ("linear.MASTER", 20, MASTER),
        ("bestarm.Neyman", 10_000, NEYMAN),
        ("interrupts.UCBBwI", 100, BWI),
    ):
        profile = cProfile.Profile(time.process_time)
        profile.runcall(CASES[name].but(runs=runs).simulate)
        spent = {entry.code: entry.totaltime for entry in profile.getstats()}
        whole = max(spent.values())
        shares = {k: spent[f.__code__] / whole for k, f in parts.items()}
        shares["the rest"] = 1 - sum(shares.values())
        listed = ", ".join(f"{k} {share:.0%}" for k, share in shares.items())
        table.add(name, f"{runs:,}", listed)
    return [table]
