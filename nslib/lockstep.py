"""The round loop, for several policies and several worlds at once.

Policies take turns on each piece of a world, so that it is drawn only once.
Worlds lie side by side as more runs, so that they share a round's fixed cost.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nslib import round_checks
from nslib.arrays import Fields, Floats, Ints
from nslib.ledger import Ledger, Trace
from nslib.protocol import Job, by_world, world_rows
from nslib.stretch import Stretch, side_by_side

if TYPE_CHECKING:
    from nslib.rounds import RoundEnvironment

Piece: TypeAlias = tuple[Stretch, NDArray[Any]]
"""Some rounds of a world, and the luck of their pulls."""


def play(
    worlds: Sequence["RoundEnvironment"], entries: Iterable[tuple[Any, Job]]
) -> list[list[Fields]]:
    """Return the fields of a block of runs, by policy and then by world."""
    players = [Player(worlds, *entry) for entry in entries]
    job = players[0].job
    paths = [_pieces(world, job) for world in worlds]
    for piece in paths[0] if len(paths) == 1 else _joined(paths, job.runs):
        for player in players:
            player.play(*piece)
    met = [world._met(job) for world in worlds]
    return [
        [
            part | {name: values.copy() for name, values in more.items()}
            for part, more in zip(player.fields(), met, strict=True)
        ]
        for player in players
    ]


def _pieces(world: "RoundEnvironment", job: Job) -> Iterator[Piece]:
    horizon, luck = int(job.t[-1]), job.streams.child(1)
    path = world.stretches(horizon, job.streams.child(0))
    full = horizon, job.runs, world.n_arms
    for stretch in round_checks.stretches(world, path, *full):
        for piece in stretch.pieces():
            noise = world.noise(piece.rounds, luck)
            round_checks.noise(world, noise, piece.rounds, job.runs)
            yield piece, noise


def _joined(paths: list[Iterator[Piece]], runs: int) -> Iterator[Piece]:
    """Lay paths side by side, cut wherever a piece of any of them ends."""
    ahead = [next(path, None) for path in paths]
    while pieces := [piece for piece in ahead if piece]:
        now = slice(0, min(stretch.rounds for stretch, _ in pieces))
        yield (
            side_by_side([stretch.during(now) for stretch, _ in pieces], runs),
            np.concatenate([noise[now] for _, noise in pieces], axis=1),
        )
        for i, (stretch, noise) in enumerate(pieces):
            later = slice(now.stop, stretch.rounds)
            ahead[i] = (
                (stretch.during(later), noise[later])
                if later.start < later.stop
                else next(paths[i], None)
            )


class Player:
    """A policy and its score, with a row for each run of each world."""

    def __init__(
        self, worlds: Sequence["RoundEnvironment"], policy: Any, job: Job
    ) -> None:
        self.worlds, self.policy, self.job = worlds, policy, job
        self.runs, self.n_arms = len(worlds) * job.runs, worlds[0].n_arms
        self.rows = world_rows(len(worlds), job.runs)
        # A static method is the same function in every world.
        alike = all(world.pay == worlds[0].pay for world in worlds)
        self.pay = worlds[0].pay if alike else self._pay_by_world
        setup = worlds[0].setup(job)
        policy.start(replace(setup, runs=self.runs) if worlds[1:] else setup)
        self.ledger = Ledger(job, self.runs, self.n_arms)
        self.trace = Trace(policy, job.t, job.record)

    def play(self, stretch: Stretch, noise: NDArray[Any]) -> None:
        """Play the next rounds, and enter them in the ledger."""
        policy, trace, before = self.policy, self.trace, self.ledger.now
        run = np.arange(self.runs)
        arms = np.empty((stretch.rounds, self.runs), np.int64)
        rewards, expected, _ = values = np.empty((3, *arms.shape))
        for i, (means, shown) in enumerate(stretch.each_round(self.runs)):
            t = before + i + 1
            arm = policy.select(*shown)
            try:
                mean = means[arm] if means.ndim == 1 else means[run, arm]
                valid = arm.shape == run.shape and arm.dtype.kind in "iu"
            except (IndexError, AttributeError):
                valid = False
            if not valid:
                raise self._bad_choice(t, arm)
            reward = self.pay(mean, arm, noise[i])
            if t == 1:  # before the policy can trip over it
                round_checks.rewards(self.worlds[0], reward, self.runs)
            arms[i], expected[i], rewards[i] = arm, mean, reward
            policy.update(arm, reward)
            if t in trace.due:
                trace.enter(arms[i], means)
        if arms.min() < 0:  # NumPy would take these as counted from the end
            i = int((arms < 0).any(axis=1).argmax())
            raise self._bad_choice(before + i + 1, arms[i])
        round_checks.rewards(self.worlds[0], rewards, *arms.shape)
        self.ledger.enter(stretch, arms, values)
        self.job.advance(stretch.rounds / int(self.job.t[-1]))

    def fields(self) -> list[Fields]:
        """Return each world's fields, once every round is played."""
        ledger = self.ledger
        fields = ledger.fields() | self.trace.fields() | self.policy.report()
        if "recommended" in fields:
            arm = fields["recommended"]
            if not np.isin(arm, range(self.n_arms)).all():
                raise self._bad_choice(ledger.now, arm)
            fields["simple_regret"] = ledger.shortfall(arm)
        return by_world(fields, len(self.worlds), self.job)

    def _pay_by_world(
        self, mean: Floats, arm: Ints, noise: NDArray[Any]
    ) -> Floats:
        return np.concatenate(
            [
                world.pay(mean[rows], arm[rows], noise[rows])
                for world, rows in zip(self.worlds, self.rows, strict=True)
            ]
        )

    def _bad_choice(self, t: int, arm: object) -> ValueError:
        size = self.runs, self.n_arms
        return round_checks.bad_choice(self.policy, t, arm, *size)
