"""Draws posed bodies through a camera, farthest part first."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats, Image, dot, length, unit
from vr_bridge.body.camera import Camera
from vr_bridge.body.rotations import rotate
from vr_bridge.body.skeleton import OFFSETS, PARENTS
from vr_bridge.mannequin.head import draw_head
from vr_bridge.mannequin.look import Look, shade
from vr_bridge.mannequin.parts import build_parts

NEAREST = 0.2  # m; parts closer to the lens than this are left out
# A solid is shaded by ever narrower, brighter copies: (share of its width, shift toward the light, brightness).
_BANDS = ((1.0, 0.0, 0.7), (0.82, 0.1, 0.88), (0.5, 0.22, 1.0))
_LIGHT = np.array([-0.8, -0.6])  # toward the picture's top left
_TURN = np.linspace(0, 2 * np.pi, 20, endpoint=False) + np.pi / 20


@dataclass(frozen=True)
class Body:
    """One mannequin at one moment. Her size follows from the lengths of her bones."""

    world: Floats  # [22, 3, 3] world rotations
    positions: Floats  # [22, 3] metres
    look: Look = field(default_factory=Look)


class _Figure:
    """A look's parts as arrays."""

    def __init__(self, look: Look) -> None:
        parts = build_parts(look)
        ends = [(part.start, part.end) for part in parts]
        self.joints = np.array([[end.joint for end in both] for both in ends])  # [N, 2]
        self.offsets = np.array([[end.offset for end in both] for both in ends])  # [N, 2, 3]
        self.radii = np.array([[end.radii for end in both] for both in ends])  # [N, 2, 3]
        self.hosts = np.array([parts.index(part.on or part) for part in parts])
        self.hosted = np.array([part.on is not None for part in parts])
        self.facing = np.array([part.facing if part.on else (0, 0, 0) for part in parts], float)
        self.colours = [
            [shade(part.colour, brightness) for *_, brightness in _BANDS] if part.rounded else [part.colour]
            for part in parts
        ]


_figure = lru_cache(32)(_Figure)


class _View:
    """One body as a camera sees it."""

    def __init__(self, body: Body, camera: Camera) -> None:
        self.look, self.figure = body.look, _figure(body.look)
        scale = length(body.positions - body.positions[PARENTS])[1:].sum() / length(OFFSETS)[1:].sum()
        turns = (camera.rotation.T @ body.world)[self.figure.joints]
        centres = camera.see(body.positions)[self.figure.joints] + rotate(turns, self.figure.offsets * scale)
        distances = np.maximum(-centres[..., 2], NEAREST)[..., None, None]
        self.in_front = (-centres[..., 2] > NEAREST).all(1)
        self.pixels = camera.lens.project(centres) - 0.5  # [N, 2, 2]; OpenCV counts from a pixel's middle

        # Each ellipsoid is small beside its distance, so the projection is linear across it.
        axes = turns * self.figure.radii[..., None, :] * scale
        slanted = axes[..., :2, :] + centres[..., :2, None] / distances * axes[..., 2:, :]
        self.spreads = slanted / distances * camera.lens.focal * [[1], [-1]]  # [N, 2, 2, 3]: unit ball -> pixels

        middles = centres.mean(1)
        averted = dot(rotate(turns[:, 0], self.figure.facing), unit(middles))[:, 0]
        self.depths = -middles[self.figure.hosts, 2] + 1e-3 * averted + 1e-4 * self.figure.hosted
        self.outlines = self._outlines()

    def _outlines(self) -> NDArray[np.int32]:
        """[N, bands, corners, 2] in sixteenths of a pixel."""
        along = unit(self.pixels[:, 1] - self.pixels[:, 0] + (0, 1e-3))[:, None]
        across = along[..., ::-1] * (1, -1)
        outward = along * np.sin(_TURN)[:, None] + across * np.cos(_TURN)[:, None]  # [N, corners, 2]
        rims = unit(outward[:, None] @ self.spreads) @ self.spreads.swapaxes(-1, -2) + self.pixels[:, :, None]
        hull = np.where(dot(rims[:, 0] - rims[:, 1], outward) > 0, rims[:, 0], rims[:, 1])
        sideways = dot(hull - self.pixels[:, :1], across)
        toward_light = np.abs(sideways) * dot(across, _LIGHT)
        bands = [hull + across * (sideways * (width - 1) + toward_light * shift) for width, shift, _ in _BANDS]
        return np.asarray(np.stack(bands, 1) * 16, np.int32)

    def draw(self, picture: Image, part: int) -> None:
        if part == 0:
            draw_head(picture, self.look, self.pixels[0, 0], self.spreads[0, 0])
            return
        for outline, colour in zip(self.outlines[part], self.figure.colours[part], strict=False):
            cv2.fillConvexPoly(picture, outline, colour, cv2.LINE_AA, 4)


def draw_bodies(picture: Image, bodies: Sequence[Body], camera: Camera) -> None:
    """Draw onto a BGR picture of the camera's size."""
    views = [_View(body, camera) for body in bodies]
    parts = [(view, int(part)) for view in views for part in np.flatnonzero(view.in_front)]
    for view, part in sorted(parts, key=lambda seen: -seen[0].depths[seen[1]]):
        view.draw(picture, part)
