"""Stacked linear algebra, in both layouts, against one matrix at a time."""

import numpy as np
import pytest

from nslib.linear import geometry

pytestmark = [
    pytest.mark.parametrize("dim", [1, 2, 6, 7, 11]),
    pytest.mark.parametrize("runs", [1, 100]),
]


def drawn(*shape):
    return geometry.laid_out(np.random.default_rng(0).normal(size=shape))


def test_invert_and_solve(dim, runs):
    x = drawn(runs, 3, dim)
    matrices = x.mT @ x + 1e-4 * np.eye(dim)
    assert np.allclose(geometry.invert(matrices) @ matrices, np.eye(dim))
    v = drawn(runs, dim)
    solved = geometry.solve(matrices, v)
    assert np.allclose(list(map(np.dot, matrices, solved)), v)


def test_a_singular_matrix_is_refused(dim, runs):
    matrices = geometry.laid_out(np.tile(np.eye(dim), (runs, 1, 1)))
    matrices[-1, -1] = 0
    with pytest.raises(np.linalg.LinAlgError):
        geometry.invert(matrices)
    with pytest.raises(np.linalg.LinAlgError):
        geometry.solve(matrices, drawn(runs, dim))


def test_products(dim, runs):
    x, m, v = drawn(runs, 3, dim), drawn(runs, dim, dim), drawn(runs, dim)
    assert np.allclose(geometry.times(x, v), list(map(np.dot, x, v)))
    assert np.allclose(geometry.product(x, m), list(map(np.dot, x, m)))
    run, arm = np.arange(runs), np.arange(runs, dtype=np.uint8) % 3
    assert np.array_equal(geometry.picked(x, run, arm), x[run, arm])
    lengths = np.linalg.norm(x @ m, axis=2)
    assert np.allclose(geometry.norm(x, m @ m.mT), lengths)


def test_each_round_of_a_table_is_laid_out(dim, runs):
    table = geometry.empty_by_round(4, runs, 3, dim)
    assert table.shape == (4, runs, 3, dim)
    assert np.shares_memory(geometry.laid_out(table[2]), table)
