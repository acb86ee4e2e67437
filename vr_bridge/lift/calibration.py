"""What settles while she stands or dances: the camera's tilt and height, and the lengths of her bones."""

import msgspec
import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats

_SETTLED = 3.0  # s of evidence; a remembered calibration counts for as much
_MEMORY = 30.0  # s; older evidence fades, so that a nudged camera or another dancer is followed
_RECENT = 2.0  # s
_MOVED = 0.14  # radians between the recent tilt and the settled one, past which the camera has been moved


class Calibration(msgspec.Struct, frozen=True):
    up: tuple[float, float, float]  # against gravity, in camera space
    camera_height: float  # above the floor, in metres for a dancer of the standard height
    proportions: tuple[float, float, float, float, float, float]  # see answer.PROPORTIONS


class Calibrator:
    """A running mean of what the network says in each frame. It gives an answer from the first frame on."""

    def __init__(self, known: Calibration | None = None) -> None:
        self._mean: Floats = np.array([*known.up, known.camera_height, *known.proportions]) if known else np.zeros(10)
        self._evidence = _SETTLED if known else 0.0
        self._recent, self._recent_evidence = self._mean.copy(), 0.0
        self._moved = False

    def step(self, up: Floats, camera_height: float, proportions: Floats, upright: float, dt: float) -> None:
        """`upright` is the cosine of her chest's lean."""
        # A frame after a gap says no more than any other, and a body that lies down says little about gravity.
        dt = min(dt, 0.07) * min(max((upright - 0.5) / 0.35, 0.03), 1)
        said = np.concatenate([up, [camera_height], proportions])
        self._recent_evidence = min(self._recent_evidence + dt, _RECENT)
        self._recent += (said - self._recent) * (dt / self._recent_evidence)
        apart = self._recent[:3] - self._mean[:3]
        self._moved = self._recent_evidence > 0.5 and apart @ apart > (_MOVED / 4 if self._moved else _MOVED) ** 2
        self._evidence = 0.5 if self._moved else min(self._evidence + dt, _MEMORY)
        self._mean += (said - self._mean) * (dt / self._evidence)
        if self._moved:
            self._recent += (said - self._recent) * (dt / self._evidence / 2)

    @property
    def level(self) -> Floats:
        """[3, 3]: camera space -> the world's axes. The camera's right stays over +X."""
        return rot.from_axes(rot.IDENTITY[0], self._mean[:3]).T

    @property
    def camera_height(self) -> float:
        return float(self._mean[3])

    @property
    def proportions(self) -> Floats:
        return self._mean[4:]

    @property
    def settled(self) -> Calibration | None:
        if self._evidence < _SETTLED:
            return None
        values = self._mean.tolist()
        return Calibration(tuple(values[:3]), values[3], tuple(values[4:]))
