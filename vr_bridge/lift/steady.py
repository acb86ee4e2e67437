"""Taking out tremble and snaps, without holding back real movement."""

import numpy as np

from vr_bridge.body.arrays import Floats, dot, fade, unit
from vr_bridge.body.skeleton import Joint

_FASTEST = np.where(np.arange(len(Joint)) <= Joint.Head, 20.0, 30.0)[:, None]  # rad/s, of the trunk and the limbs


class Steadier:
    """A low-pass filter for each column of an array [N, columns], whose cut-off rises with that column's speed."""

    speed_half_life = 0.05  # s

    def __init__(self, still_rate: float, gain: float) -> None:
        self._still_rate = still_rate  # 1/s, at which a still value is followed
        self._gain = gain  # 1/s more, for each unit a second of speed
        self._value: Floats | None = None
        self._velocity: Floats = np.zeros(1)

    def step(self, value: Floats, dt: float) -> Floats:
        change = value - (value if self._value is None else self._value)
        self._velocity = self._velocity + (change / dt - self._velocity) * fade(dt, self.speed_half_life)
        rate = self._still_rate + self._gain * (self._velocity**2).sum(0)
        steadied: Floats = value - change * np.exp(-rate * dt)
        self._value = steadied
        return steadied


def humanly_near(rotations: Floats, before: Floats, dt: float) -> Floats:
    """Aligned local quaternions [22, 4], held to a dancer's top speed. The same array, if they keep to it.

    When the detector takes her back for her front, the avatar then turns rather than snaps.
    """
    cosine, allowed = dot(rotations, before), np.minimum(_FASTEST * dt / 2, np.pi / 2)
    too_fast = cosine < np.cos(allowed)
    if not too_fast.any():
        return rotations
    return np.where(too_fast, before * np.cos(allowed) + unit(rotations - before * cosine) * np.sin(allowed), rotations)
