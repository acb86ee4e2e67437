"""Rotations. Inside the project they are matrices [..., 3, 3]; files and the wire carry xyzw quaternions [..., 4].

Every function takes any leading shape, and uses few NumPy calls, because a live frame pays for each call.
"""

import numpy as np

from vr_bridge.body.arrays import Floats, cross, dot, length, unit

IDENTITY = np.eye(3)
_NUDGE = np.array([3e-8, 1e-8, 2e-8])
_SKEW = cross(IDENTITY[None], IDENTITY[:, None]).reshape(3, 9)  # v @ _SKEW is the matrix of "v x"


def _quadratic_form() -> Floats:
    """[16, 9]: a rotation matrix is linear in the outer product of its quaternion with itself."""
    form = np.zeros((4, 4, 3, 3))
    form[3, 3] = IDENTITY
    for i in range(3):
        form[i, 3] = form[3, i] = _SKEW[i].reshape(3, 3)
        form[i, i] -= IDENTITY
        for j in range(3):
            form[i, j, i, j] += 1
            form[i, j, j, i] += 1
    return form.reshape(16, 9)


_FORM = _quadratic_form()


def from_quaternions(quaternions: Floats) -> Floats:
    """Any length but zero will do, so a weighted sum of aligned quaternions is a blend."""
    q = unit(quaternions)
    outer = q[..., :, None] * q[..., None, :]
    return (outer.reshape(-1, 16) @ _FORM).reshape(*q.shape[:-1], 3, 3)


def to_quaternions(matrices: Floats) -> Floats:
    """Unit quaternions with w >= 0."""
    outer = (matrices.reshape(-1, 9) @ _FORM.T).reshape(-1, 4, 4) + np.eye(4)  # 4 q q^T
    q = unit(outer[np.arange(len(outer)), outer.diagonal(axis1=1, axis2=2).argmax(1)])
    return np.where(q[:, 3:] < 0, -q, q).reshape(*matrices.shape[:-2], 4)


def aligned(quaternions: Floats, reference: Floats) -> Floats:
    """The same rotations, with the sign that is nearer to `reference`."""
    return np.where(dot(quaternions, reference) < 0, -quaternions, quaternions)


def continuous(quaternions: Floats) -> Floats:
    """The same rotations [T, ..., 4], with no change of sign from one frame to the next."""
    flips = np.where(dot(quaternions[1:], quaternions[:-1]) < 0, -1.0, 1.0).cumprod(0)
    return np.concatenate([quaternions[:1], quaternions[1:] * flips])


def from_axis_angles(vectors: Floats) -> Floats:
    """Right-handed turns about each vector [..., 3], by its length in radians."""
    half = length(vectors) / 2
    return from_quaternions(np.concatenate([unit(vectors) * np.sin(half), np.cos(half)], -1))


def about(axis: str, radians: Floats | float) -> Floats:
    """Turns about "x", "y" or "z"."""
    return from_axis_angles(np.asarray(radians)[..., None] * IDENTITY["xyz".index(axis)])


def between(start: Floats, end: Floats) -> Floats:
    """The shortest turns that take the directions `start` to `end`. A zero vector gives no turn."""
    a, b = unit(start), unit(end)
    # Opposite directions leave the axis open: the nudge picks one that is square to them.
    return from_quaternions(np.concatenate([cross(a, b + _NUDGE), dot(a, b) + 1], -1))


def from_axes(left: Floats, up: Floats) -> Floats:
    """The rotations whose Y axis is along `up`, and whose X axis is as near to `left` as that allows."""
    y = unit(up)
    x = unit(left - y * dot(left, y))
    return np.concatenate([x[..., None], y[..., None], cross(x, y)[..., None]], -1)


def inverse(matrices: Floats) -> Floats:
    return matrices.swapaxes(-1, -2)


def rotate(matrices: Floats, vectors: Floats) -> Floats:
    turned: Floats = (matrices @ vectors[..., None])[..., 0]
    return turned


def blend(start: Floats, end: Floats, share: Floats | float) -> Floats:
    """`share` of the way from `start` to `end`, the short way round. An array of shares has the leading shape."""
    a, weight = to_quaternions(start), np.asarray(share)[..., None]
    return from_quaternions(a * (1 - weight) + aligned(to_quaternions(end), a) * weight)


def heading(matrices: Floats) -> Floats:
    """The turn about Y, in radians, that is nearest to each rotation. It stays defined for a body that lies down."""
    return np.arctan2(matrices[..., 0, 2] - matrices[..., 2, 0], matrices[..., 0, 0] + matrices[..., 2, 2])
