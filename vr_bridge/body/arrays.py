"""Array types, and the vector maths that NumPy lacks or is slow at for a few dozen points."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Image: TypeAlias = NDArray[np.uint8]

_NEXT, _PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])
_BLOCK = 256  # frames


def dot(a: Floats, b: Floats) -> Floats:
    """[..., N] x [..., N] -> [..., 1]."""
    product: Floats = np.vecdot(a, b)[..., None]
    return product


def length(vectors: Floats) -> Floats:
    """[..., N] -> [..., 1]."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Scale to length one. A zero vector stays zero."""
    return vectors / (length(vectors) + 1e-12)


def cross(a: Floats, b: Floats) -> Floats:
    normal: Floats = a.take(_NEXT, -1) * b.take(_PREVIOUS, -1) - a.take(_PREVIOUS, -1) * b.take(_NEXT, -1)
    return normal


def smoothstep(value: Floats, low: float, high: float) -> Floats:
    """0 below `low`, 1 above `high`, and an S-curve between."""
    x = np.minimum(np.maximum((value - low) / (high - low), 0.0), 1.0)
    curve: Floats = x * x * (3 - 2 * x)
    return curve


def fade(dt: float, half_life: float) -> float:
    """The share of the way to its target that a smoothed value moves in `dt` seconds."""
    return 1.0 - float(0.5 ** (dt / half_life))


def interpolate(times: Floats, values: Floats, at: Floats) -> Floats:
    """Values [T, ...] at other times, linearly, holding the first and last beyond the ends."""
    place = np.interp(at, times, np.arange(len(times)))
    share = (place % 1).reshape(-1, *[1] * (values.ndim - 1))
    between: Floats = values[np.floor(place).astype(int)] * (1 - share) + values[np.ceil(place).astype(int)] * share
    return between


def stretches(flags: Bools) -> Ints:
    """[count, 2]: the start and stop of each run of true values."""
    return np.flatnonzero(np.diff(np.concatenate([[False], flags, [False]]))).reshape(-1, 2)


def in_blocks(work: Callable[..., Floats], *arrays: Floats) -> Floats:
    """`work(*arrays)`, for work that treats each frame by itself. What it needs on the way stays in the cache."""
    first = work(*(array[:_BLOCK] for array in arrays))
    whole = np.empty((len(arrays[0]), *first.shape[1:]), first.dtype)
    whole[:_BLOCK] = first
    for start in range(_BLOCK, len(whole), _BLOCK):
        whole[start : start + _BLOCK] = work(*(array[start : start + _BLOCK] for array in arrays))
    return whole
