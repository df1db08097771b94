"""Bandits beyond the classical setting: the library under the textbook.

The top level holds what every setting shares. Each Part of the book has
its own subpackage, such as :mod:`nslib.arms`.
"""

from nslib.checker import Findings, check_policy
from nslib.driver import Agent, online
from nslib.estimates import Estimate, estimate
from nslib.explorer import explore
from nslib.results import Comparison, Result
from nslib.simulation import compare, simulate, survey
from nslib.single_run import per_run
from nslib.source import show_source
from nslib.sweeps import Sweep, sweep
from nslib.tables import Tabulated

__version__ = "0.2.0"

__all__ = [
    "Agent",
    "Comparison",
    "Estimate",
    "Findings",
    "Result",
    "Sweep",
    "Tabulated",
    "check_policy",
    "compare",
    "estimate",
    "explore",
    "online",
    "per_run",
    "show_source",
    "simulate",
    "survey",
    "sweep",
]
