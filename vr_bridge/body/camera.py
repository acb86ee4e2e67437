"""A pinhole camera.

Camera space has X to the picture's right, Y up and Z toward the viewer, so the camera looks along -Z, and a level
camera's axes are the world's. Pixels have x to the right and y down, from the picture's top left corner.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from vr_bridge.body.arrays import Floats, cross
from vr_bridge.body.rotations import IDENTITY, from_axes

USUAL_FOV = 68.0  # degrees across the longer side of the picture, as on most webcams and phones


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]  # width and height in pixels
    fov: float | None = None  # horizontal, in degrees; None for a usual lens

    @property
    def focal(self) -> float:
        """In pixels."""
        side, fov = (max(self.size), USUAL_FOV) if self.fov is None else (self.size[0], self.fov)
        return side / 2 / math.tan(math.radians(fov) / 2)

    @property
    def edges(self) -> Floats:
        """[2]: the tangents of half the field of view, across and up."""
        return np.array([side / (2 * self.focal) for side in self.size])

    def project(self, points: Floats) -> Floats:
        """Camera-space points [..., 3] -> pixels [..., 2]."""
        distance = np.maximum(-points[..., 2:], 0.05)
        pixels: Floats = points[..., :2] / distance * (self.focal, -self.focal) + np.divide(self.size, 2)
        return pixels

    def rays(self, pixels: Floats) -> Floats:
        """Pixels [..., 2] -> camera-space directions [..., 3] with z = -1."""
        rays = np.full((*pixels.shape[:-1], 3), -1.0)
        rays[..., :2] = (pixels - np.divide(self.size, 2)) / (self.focal, -self.focal)
        return rays

    def shows(self, pixels: Floats) -> Floats:
        """How far inside the picture each pixel [..., 2] is, as a share of its height; negative outside."""
        margin: Floats = np.minimum(pixels, self.size - pixels).min(-1) / self.size[1]
        return margin


@dataclass(frozen=True)
class Camera:
    lens: Lens
    position: Floats = field(default_factory=lambda: np.array([0.0, 1.0, 3.5]))
    rotation: Floats = field(default_factory=IDENTITY.copy)  # camera space -> world

    @classmethod
    def looking_at(cls, lens: Lens, position: Floats, target: Floats) -> "Camera":
        """A camera with a level horizon."""
        back = position - target
        right = cross(IDENTITY[1], back)
        return cls(lens, position, from_axes(right, cross(back, right)))

    def see(self, points: Floats) -> Floats:
        """World points [..., 3] in camera space."""
        return (points - self.position) @ self.rotation

    def project(self, points: Floats) -> Floats:
        """World points [..., 3] -> pixels [..., 2]."""
        return self.lens.project(self.see(points))
