"""Taking the tremble out of what holds still, without holding back what moves."""

import numpy as np

from vr_bridge.body.arrays import Floats, fade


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
