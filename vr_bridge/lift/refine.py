"""Refining the limbs against the 2D points."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, cross, dot, fade, unit
from vr_bridge.body.landmarks import landmark_pair
from vr_bridge.body.retarget import END, HINGES, MIDDLE, UPPER
from vr_bridge.lift.view import View

_JOINTS = np.concatenate([UPPER, MIDDLE, END])
_POINTS = np.array([landmark_pair(part) for part in ("Shoulder", "Hip", "Elbow", "Knee", "Wrist", "Ankle")]).ravel()


class Refiner:
    """Draws elbows, wrists, knees and ankles toward their rays, where the detector is sure of them.

    The network has already weighed the detector's usual error, so only a larger miss counts in full. That is a pose
    unlike any in the training motion or the library.
    """

    usual_miss = 0.03  # m
    half_life = 0.05  # s, of the correction alone

    def __init__(self) -> None:
        self._correction: Floats = np.zeros((len(_JOINTS), 3))

    def step(self, world: Floats, positions: Floats, view: View, dt: float) -> Floats:
        """A pose in the view -> the directions [2, 4, 3] of the upper and the lower bone of each limb."""
        joints = positions.take(_JOINTS, 0)
        sure = view.observation.visibility.take(_POINTS, 0) ** 4
        miss = view.points.take(_POINTS, 0) * -joints[:, 2:] - joints[:, :2]
        miss -= (miss * sure).sum(0) / (sure.sum() + 0.1)  # what all share is the root's error
        size = dot(miss, miss)
        wanted = miss * (sure * size / (size + self.usual_miss**2))
        self._correction[4:, :2] += (wanted[4:] - self._correction[4:, :2]) * fade(dt, self.half_life)
        start, middle, end = (joints + self._correction).reshape(3, 4, 3)
        upper = unit(middle - start)
        return np.array([upper, _unbend_backward(world, upper, end - middle)])


def _unbend_backward(world: Floats, upper: Floats, lower: Floats) -> Floats:
    """The lower bones' directions [4, 3], with no elbow or knee bent the wrong way."""
    inward = unit(cross(rot.rotate(world.take(UPPER, 0), HINGES), upper))
    return unit(lower - inward * np.minimum(dot(lower, inward), 0))
