"""Linear algebra on stacks of vectors, one for each run.

BLAS and LAPACK take one matrix at a time. In a few dimensions it is quicker
to lay the runs side by side in memory, and to treat them all at once.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nslib import checks
from nslib.arrays import Floats, Ints

FEW_DIMENSIONS = 6

MANY_RUNS = 40
"""From about this many runs, inverting them side by side beats LAPACK."""


def laid_out(stack: NDArray[Any]) -> Floats:
    """Return a stack shaped (runs, ..., d) in its quicker memory order."""
    few = stack.shape[-1] <= FEW_DIMENSIONS
    return np.asfortranarray(stack) if few else stack


def empty_by_round(*shape: int) -> Floats:
    """Return (rounds, runs, K, d) with each round as `laid_out` gives it."""
    rounds, runs, n_arms, dim = shape
    if dim > FEW_DIMENSIONS:
        return np.empty(shape)
    return np.empty((rounds, dim, n_arms, runs)).swapaxes(1, 3)


def picked(stack: Floats, run: Ints, arm: Ints) -> Floats:
    """Return ``stack[run, arm]``, from a stack that is `laid_out`."""
    runs, _, dim = stack.shape
    if dim > FEW_DIMENSIONS:
        return stack[run, arm]
    place = runs * arm.astype(np.int64, copy=False) + run
    return stack.T.reshape(dim, -1).take(place, axis=1).T


def times(matrix: Floats, vector: Floats) -> Floats:
    """Return each matrix times its vector."""
    if vector.shape[-1] <= FEW_DIMENSIONS:
        return np.einsum("...ij,...j->...i", matrix, vector)
    return (matrix @ vector[..., None])[..., 0]


def product(left: Floats, right: Floats) -> Floats:
    """Return the product of each pair of matrices."""
    if left.shape[-1] <= FEW_DIMENSIONS:
        return np.einsum("rij,rjk->rik", left, right)
    return left @ right


def norm(x: Floats, matrix: Floats) -> Floats:
    """Return sqrt(x' M x) for each run's vectors x and its matrix M."""
    if x.shape[-1] <= FEW_DIMENSIONS:
        squared = np.einsum("rki,rij,rkj->rk", x, laid_out(matrix), x)
    else:
        squared = dot(x @ matrix, x)
    return np.sqrt(abs(squared))  # rounding can take a zero below 0


def outer(x: Floats, y: Floats) -> Floats:
    """Return the outer product of each pair of vectors."""
    return np.einsum("...i,...j->...ij", x, y)


def dot(x: Floats, y: Floats) -> Floats:
    """Return the inner product of each pair of vectors."""
    return np.einsum("...i,...i->...", x, y)


def length(x: Floats) -> Floats:
    """Return the Euclidean length of each vector."""
    return np.sqrt(dot(x, x))


def unit(x: Floats) -> Floats:
    """Return each vector scaled to length 1."""
    return x / length(x)[..., None]


def invert(matrices: Floats) -> Floats:
    """Return the inverse of each positive definite matrix in a stack."""
    runs, dim, _ = matrices.shape
    if dim > FEW_DIMENSIONS or runs < MANY_RUNS:
        return laid_out(np.linalg.inv(matrices))
    return _eliminate(matrices, np.eye(dim)[..., None])


def solve(matrices: Floats, vectors: Floats) -> Floats:
    """Return each positive definite matrix's inverse times its vector."""
    runs, dim = vectors.shape
    if dim > FEW_DIMENSIONS or runs < 2 * MANY_RUNS:
        return laid_out(np.linalg.solve(matrices, vectors[..., None])[..., 0])
    return _eliminate(matrices, vectors.T[None])[..., 0]


def _eliminate(matrices: Floats, right: Floats) -> Floats:
    """Solve by Gauss-Jordan, which needs no row swaps for these matrices.

    ``right`` is one column or the identity, with the axes (column, row, run).
    Either way, a step changes at most the next d columns.
    """
    runs, dim, _ = matrices.shape
    columns = np.empty((dim + len(right), dim, runs))
    columns[:dim], columns[dim:] = matrices.T, right
    for k in range(dim):
        pivot, changing = columns[k, k], columns[k + 1 : k + 1 + dim]
        if np.count_nonzero(pivot) < runs:
            raise np.linalg.LinAlgError("Singular matrix")
        row = changing[:, k] / pivot
        changing -= row[:, None] * columns[k]
        changing[:, k] = row
    return columns[dim:].T


def ellipse(centre: ArrayLike, shape: ArrayLike, radius: float) -> Floats:
    r"""Return 100 points round an ellipse, as the rows ``x`` and ``y``.

    With :math:`M` for ``shape``, the points satisfy
    :math:`(\theta - \text{centre})^\top M^{-1} (\theta - \text{centre})
    = \text{radius}^2`.

    Parameters
    ----------
    centre
        A point of the plane.
    shape
        A symmetric 2 by 2 matrix with no negative eigenvalue, such as a
        covariance or the inverse of a Gram matrix.
    radius
        The radius, in the units that ``shape`` sets.

    Examples
    --------
    >>> from nslib import linear
    >>> x, y = linear.ellipse([1, 0], [[4, 0], [0, 1]], radius=1)
    >>> print(f"{x.min():.1f} {x.max():.1f} {y.max():.1f}")
    -1.0 3.0 1.0
    """
    centre = checks.array("centre", centre, {1: "(2,)"})
    shape = checks.array("shape", shape, {2: "(2, 2)"})
    if (centre.shape, shape.shape) != ((2,), (2, 2)):
        raise ValueError(
            f"centre and shape must have shapes (2,) and (2, 2), "
            f"got {centre.shape} and {shape.shape}"
        )
    values, axes = np.linalg.eigh(shape)
    rounding = 1e-8 * abs(shape).max()
    if values[0] < -rounding or abs(shape - shape.T).max() > rounding:
        raise ValueError(
            f"shape must be symmetric with no negative eigenvalue, "
            f"got {shape.tolist()}"
        )
    reach = checks.number("radius", radius, 0) * np.sqrt(values.clip(0))
    angle = np.linspace(0, 2 * np.pi, 100)
    return centre[:, None] + (axes * reach) @ [np.cos(angle), np.sin(angle)]
