"""The square of a picture that the landmark network is shown."""

import math
from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Floats


@dataclass(frozen=True, slots=True)
class Region:
    x: float  # pixels; the centre, where the hips are
    y: float
    side: float
    tilt: float = 0.0  # radians clockwise

    @classmethod
    def around(cls, hips: Floats, above: Floats) -> "Region":
        """From BlazePose's two guide points: the hip centre, and the top of a circle round the whole body."""
        across, down = (above - hips).tolist()
        return cls(float(hips[0]), float(hips[1]), 2.5 * math.hypot(across, down), math.atan2(across, -down))

    @property
    def placement(self) -> Floats:
        """[2, 3]: takes (x, y, 1), from 0 to 1 across the square, to pixels of the picture."""
        c, s = self.side * math.cos(self.tilt), self.side * math.sin(self.tilt)
        return np.array([[c, -s, self.x - (c - s) / 2], [s, c, self.y - (s + c) / 2]])

    def to_picture(self, places: Floats) -> Floats:
        """[..., 2] from 0 to 1 across the square -> pixels."""
        placement = self.placement
        return places @ placement[:, :2].T + placement[:, 2]
