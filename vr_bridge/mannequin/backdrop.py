"""The room behind the mannequins."""

import cv2
import numpy as np

from vr_bridge.body.arrays import Floats, Image, unit
from vr_bridge.body.camera import Camera
from vr_bridge.mannequin.look import dye

_CEILING = 3.0  # m
_COARSE = 2  # the room is worked out at one pixel in this many, which also puts it a little out of focus


def draw_backdrop(camera: Camera, seed: int) -> Image:
    """A room round the origin and the camera, with a boarded floor at y = 0 and things on its walls. BGR."""
    rng = np.random.default_rng(seed)
    width, height = camera.lens.size
    columns, rows = (np.linspace(0, side, side // _COARSE) for side in (width, height))
    rays = unit(camera.lens.rays(np.stack(np.meshgrid(columns, rows), -1))) @ camera.rotation.T + 1e-9
    half = np.maximum(np.abs(camera.position) + 1, (rng.uniform(3, 4.5), _CEILING, rng.uniform(3, 4.5)))
    reach = (np.where(rays > 0, half, half * (-1, 0, -1)) - camera.position) / rays
    x, y, z = np.moveaxis(camera.position + rays * reach.min(-1, keepdims=True), -1, 0)
    surface = reach.argmin(-1)

    walls = _walls(rng, np.where(surface == 0, z + 2 * half[0], x), y) * np.where(surface == 0, 0.88, 1)[..., None]
    boards = rng.uniform(0.92, 1.06, 64)[np.floor(x / 0.16).astype(int) % 64]
    floor = boards[..., None] * dye(rng.uniform(0.06, 0.14), rng.uniform(0.05, 0.35), rng.uniform(0.45, 0.7))
    room = np.where((surface == 1)[..., None], np.where((y < 1)[..., None], floor, 225), walls)
    lit = room * (1.04 - 0.025 * np.hypot(x - rng.uniform(-2, 2), z).clip(0, 10))[..., None]
    return np.asarray(cv2.blur(cv2.resize(lit.clip(0, 255).astype(np.uint8), (width, height)), (3, 3)), np.uint8)


def _walls(rng: np.random.Generator, along: Floats, up: Floats) -> Floats:
    """Colours [..., 3] at these distances along the walls and above the floor."""
    walls = np.full((*up.shape, 3), dye(rng.random(), rng.uniform(0.02, 0.16), rng.uniform(0.72, 0.92)))
    walls[up < 0.1] = 232
    for middle in np.arange(-4, 12, 1.6) + rng.uniform(-0.8, 0.8):
        bottom, top = (0, rng.uniform(0.5, 2)) if rng.random() < 0.4 else (rng.uniform(1, 1.4), rng.uniform(1.8, 2.3))
        inset = np.minimum(rng.uniform(0.25, 0.6) - np.abs(along - middle), np.minimum(up - bottom, top - up))
        walls[inset > 0] = dye(0.08, 0.3, rng.uniform(0.3, 0.9))
        walls[inset > 0.04] = dye(rng.random(), rng.uniform(0.05, 0.3), rng.uniform(0.55, 0.95))
    return walls
