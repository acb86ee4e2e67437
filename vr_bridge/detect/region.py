"""The square of a picture that the landmark network is shown."""

import math
from typing import NamedTuple

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.detect.window import WHOLE, Window


class Region(NamedTuple):
    x: float  # pixels; the centre, where the hips are
    y: float
    side: float
    tilt: float = 0.0  # radians clockwise
    window: Window = WHOLE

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

    def is_near(self, other: "Region", share: float) -> bool:
        """Whether the two differ by less than this share of a side in place, and the like in size and tilt."""
        return (
            math.hypot(other.x - self.x, other.y - self.y) < share * self.side
            and abs(other.side - self.side) < 2.5 * share * self.side
            and abs(math.remainder(other.tilt - self.tilt, math.tau)) < 6 * share
        )

    def toward(self, target: "Region") -> "Region":
        """Follow a real movement at once, and a tremor hardly at all: a shaking square shakes the landmarks."""
        across, down, growth = target.x - self.x, target.y - self.y, target.side - self.side
        turn = math.remainder(target.tilt - self.tilt, math.tau)
        move = min(math.hypot(across, down) / (0.02 * self.side), 1.0) ** 2
        return Region(
            self.x + across * move,
            self.y + down * move,
            self.side + growth * min(abs(growth) / (0.06 * self.side), 1.0) ** 2,
            self.tilt + turn * min(abs(turn) / 0.1, 1.0) ** 2,
            self.window,
        )
