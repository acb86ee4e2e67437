"""Films mannequins in a room, as a real camera would."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, Image, interpolate
from vr_bridge.body.camera import Camera
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import to_world
from vr_bridge.mannequin.backdrop import draw_backdrop
from vr_bridge.mannequin.figure import Body, draw_bodies
from vr_bridge.mannequin.look import Look

_EXPOSURES = 5  # drawings that are averaged into one blurred frame
_GRAIN_MARGIN = 64  # pixels; each frame takes its noise from another place in one larger sheet


def body_at(motion: Motion, time: float, look: Look) -> Body:
    """The pose at any time, held beyond the take's ends. The motion must have rotations and no gaps."""
    if motion.rotations is None:
        raise ValueError("The mannequin needs rotations: pass the motion through body.retarget.standardize.")
    after = int(np.searchsorted(motion.times, time))
    near, at = slice(max(after - 1, 0), after + 1), np.array([time])
    rotations = rot.aligned(motion.rotations[near], motion.rotations[near][0])
    local = rot.from_quaternions(interpolate(motion.times[near], rotations, at)[0])
    return Body(to_world(local), interpolate(motion.times[near], motion.positions[near], at)[0], look)


class Studio:
    """A camera in a room that `seed` furnishes. Pictures are BGR.

    `light` scales the brightness, `noise` is the sensor's standard deviation in levels of 255, and `exposure` is how
    many seconds the shutter stays open. A dim room on a webcam is about 0.4, 6 and 1/30.
    """

    def __init__(
        self, camera: Camera, seed: int = 0, light: float = 1.0, noise: float = 0.0, exposure: float = 0.0
    ) -> None:
        self.camera = camera
        self._light, self._exposure = light, exposure
        self._backdrop = draw_backdrop(camera, seed)
        self._rng = np.random.default_rng(seed)
        sheet = np.add(self._backdrop.shape, (_GRAIN_MARGIN, _GRAIN_MARGIN, 0))
        self._grain = self._rng.normal(0, noise, sheet).round().astype(np.int8) if noise else None

    def draw(self, bodies: Sequence[Body]) -> Image:
        """One picture of bodies that hold still. With no bodies, the empty room."""
        return self._develop([bodies])

    def shoot(self, motions: Sequence[Motion], time: float, looks: Sequence[Look] | None = None) -> Image:
        """One picture of these takes, blurred evenly about `time`. For another height, scale a take's positions."""
        looks = looks or [Look.random(dancer) if dancer else Look() for dancer in range(len(motions))]
        moments = time + self._exposure * np.linspace(-0.4, 0.4, _EXPOSURES) if self._exposure else [time]
        takes = list(zip(motions, looks, strict=True))
        return self._develop([[body_at(motion, moment, look) for motion, look in takes] for moment in moments])

    def film(
        self, motions: Sequence[Motion], looks: Sequence[Look] | None = None, times: Floats | None = None
    ) -> Iterator[tuple[float, Image]]:
        """A time and a picture for each of `times`, which default to the first take's."""
        for time in motions[0].times if times is None else times:
            yield float(time), self.shoot(motions, time, looks)

    def _develop(self, moments: Sequence[Sequence[Body]]) -> Image:
        picture = self._backdrop.copy()
        draw_bodies(picture, moments[0], self.camera)
        for count, bodies in enumerate(moments[1:], 2):
            later = self._backdrop.copy()
            draw_bodies(later, bodies, self.camera)
            cv2.addWeighted(picture, 1 - 1 / count, later, 1 / count, 0, picture)
        if self._light != 1:
            cv2.convertScaleAbs(picture, picture, self._light)
        if self._grain is not None:
            top, left = self._rng.integers(_GRAIN_MARGIN, size=2)
            cv2.add(picture, self._grain[top:, left:][: len(picture), : picture.shape[1]], picture, dtype=cv2.CV_8U)
        return picture
