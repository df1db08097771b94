import numpy as np
import pytest
from scipy import stats

from nslib.randomness import Streams, argmax, sample
from tests.helpers import FALSE_ALARM, is_uniform


@pytest.mark.parametrize("copies", [10, 3000])
def test_argmax_is_uniform_over_the_largest_only(copies):
    rows = [[np.inf, 0, np.inf, np.inf], [1, 3, 2, 0], [-np.inf] * 4]
    table, rng = np.tile(rows, (copies, 1)), np.random.default_rng(0)
    choice = np.hstack([argmax(table, rng) for _ in range(3000 // copies)])
    assert is_uniform(np.searchsorted([0, 2, 3], choice[0::3]), 3)
    assert 1 not in choice[0::3]
    assert (choice[1::3] == 1).all()
    assert is_uniform(choice[2::3], 4)


def test_sample_follows_the_probabilities():
    p = np.array([0.2, 0.0, 0.5, 0.3])
    choice = sample(np.tile(p, (20_000, 1)), np.random.default_rng(0))
    counts = np.bincount(choice)
    assert counts[1] == 0
    assert (
        stats.chisquare(counts[p > 0], 20_000 * p[p > 0]).pvalue > FALSE_ALARM
    )


def test_streams_do_not_depend_on_blocks_or_on_how_rounds_are_cut():
    whole = Streams(5, range(25)).normal(9, 2)
    blocks = [Streams(5, range(10)), Streams(5, range(10, 25))]
    pieces = [[block.normal(n, 2) for block in blocks] for n in (4, 5)]
    joined = np.concatenate([np.concatenate(p, axis=1) for p in pieces])
    assert np.array_equal(whole, joined)


def test_no_two_streams_coincide():
    streams = Streams(0, range(30))
    draws = [
        streams.uniform(1),
        streams.child(0).uniform(1),
        streams.child(1).uniform(1),
        streams.child(0).child(0).uniform(1),
        [[rng.random() for rng in streams.each_run()]],
    ]
    assert len(np.unique(draws)) == 150
