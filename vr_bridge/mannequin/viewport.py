"""A view of 3D poses for judging them by eye: mannequins on a gridded floor, with a camera that keeps up with them."""

from collections.abc import Sequence

import cv2
import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, Image, fade
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.retarget import world_of
from vr_bridge.body.skeleton import ANKLES, PARENTS, TOES
from vr_bridge.body.stream import Pose
from vr_bridge.mannequin.figure import Body, draw_bodies
from vr_bridge.mannequin.look import Look

GRID = 0.5  # m between the floor's lines
_SKY, _FLOOR, _LINE, _SHADOW = (244, 238, 232), (222, 214, 206), (188, 178, 168), (190, 182, 176)
_PLANTED = (90, 190, 70)
_DISTANCE, _HALF_WIDTH = 5.0, 0.95  # m: from here, this much shows on each side of a single dancer
_FOLLOW_HALF_LIFE = 0.25  # s
_SLACK = 0.3  # m; the most that the view trails a single dancer, so that a leap stays in it
_CIRCLE = np.array([(np.cos(turn), 0, np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 20)])
_ON_FLOOR = np.array([1.0, 0, 1])


class Viewport:
    """Looks from `bearing` radians round the dancers: 0 is the real camera's side, and pi/2 is from +X."""

    def __init__(self, size: tuple[int, int], bearing: float) -> None:
        self._lens = Lens(size, float(np.degrees(2 * np.arctan(_HALF_WIDTH / _DISTANCE))))
        self._turn = rot.about("y", bearing)
        self._framing = np.array([0.0, 0, 0, 1])  # the point of the floor in the middle, and how far back it stands
        self._time = -np.inf
        self._empty = np.full((size[1], size[0], 3), _SKY, np.uint8)

    def draw(self, dancers: Sequence[tuple[Pose, Look]]) -> Image:
        """A BGR picture. A green disc lies under each foot that is planted."""
        if dancers:
            self._follow([pose for pose, _ in dancers])
        middle, back = self._framing[:3], self._framing[3]
        target = middle + np.array([0, 1.1, 0])
        camera = Camera.looking_at(self._lens, target + self._turn @ (0, 0.7, _DISTANCE) * back, target)
        picture = self._empty.copy()

        def fixed(points: Floats) -> list[cv2.typing.MatLike]:
            return list((camera.project(points) * 16).astype(np.int32))

        steps = np.arange(-round(6 * back), round(6 * back) + 1)
        lines = np.array([[(step, 0, steps[0]), (step, 0, steps[-1])] for step in steps])
        floor = (np.concatenate([lines, lines[..., ::-1]]) + np.round(middle / GRID)) * GRID
        cv2.fillPoly(picture, fixed(floor[[0, len(steps) - 1]][None, [0, 0, 1, 1], [0, 1, 1, 0]]), _FLOOR, shift=4)
        cv2.polylines(picture, fixed(floor), False, _LINE, 1, cv2.LINE_AA, 4)
        for pose, _ in dancers:
            below = pose.positions * _ON_FLOOR
            cv2.polylines(picture, fixed(np.stack([below, below[PARENTS]], 1)[1:]), False, _SHADOW, 7, cv2.LINE_AA, 4)
            for foot in (below[ANKLES] + below[TOES])[pose.contacts] / 2:
                cv2.fillPoly(picture, fixed(foot + 0.17 * _CIRCLE[None]), _PLANTED, cv2.LINE_AA, 4)
        bodies = [Body(world_of(pose.rotations), pose.positions, look) for pose, look in dancers]
        draw_bodies(picture, bodies, camera)
        return picture

    def _follow(self, poses: Sequence[Pose]) -> None:
        roots = np.array([pose.root for pose in poses]) * _ON_FLOOR @ self._turn
        low, high = roots.min(0), roots.max(0)
        spread_across, _, spread_deep = (high - low) / 2
        wanted = np.r_[self._turn @ (low + high) / 2, 1 + spread_across / _HALF_WIDTH + spread_deep / _DISTANCE]
        self._framing += (wanted - self._framing) * fade(poses[0].time - self._time, _FOLLOW_HALF_LIFE)
        self._framing = wanted + (self._framing - wanted).clip(-_SLACK * wanted[3], _SLACK * wanted[3])
        self._time = poses[0].time
