"""Print the tables of docs/performance.md, or those of some sections."""

import argparse
import sys

from threadpoolctl import threadpool_limits

from benchmarks import (
    arm_races,
    cases,
    interfaces,
    loop_races,
    profiles,
    scaling,
    system,
    together,
)

SECTIONS = {
    "arms": arm_races.section,
    "linear": loop_races.linear,
    "threshold": loop_races.threshold,
    "bestarm": loop_races.bestarm,
    "interrupts": loop_races.interrupts,
    "policies": interfaces.policies,
    "together": together.section,
    "per_run": interfaces.per_run,
    "scaling": scaling.section,
    "workers": system.workers,
    "import": system.imports,
    "profiles": profiles.section,
}


def main() -> None:
    """Run the sections, and fail on a missing policy or a wrong result."""
    parser = argparse.ArgumentParser("python -m benchmarks", None, __doc__)
    allowed = ", ".join(SECTIONS)
    parser.add_argument("sections", nargs="*", help=f"any of {allowed}")
    chosen = parser.parse_args().sections or list(SECTIONS)
    if unknown := [name for name in chosen if name not in SECTIONS]:
        parser.error(f"sections must be among {allowed}; got {unknown}")
    if absent := cases.missing():
        sys.exit(f"benchmarks/cases.py has no case for {', '.join(absent)}")
    faults = []
    with threadpool_limits(1):
        for name in chosen:
            for table in SECTIONS[name]():
                print(table, flush=True)
                faults += table.faults
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
