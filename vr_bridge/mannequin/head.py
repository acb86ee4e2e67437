"""The head: an ellipsoid wrapped in a painted face and hair, so that it reads rightly from every side."""

from functools import lru_cache

import cv2
import numpy as np

from vr_bridge.body.arrays import Floats, Image, cross, unit
from vr_bridge.body.landmarks import LANDMARK_OFFSETS, Landmark
from vr_bridge.mannequin.look import Colour, Look, shade

CENTRE = np.array([0.0, 0.05, 0.005])  # m from the Head joint
RADII = np.array([0.078, 0.112, 0.098])  # m
STRAP: Colour = (48, 46, 44)

_WRAP = (256, 128)  # pixels once round the head, and from crown to chin
_LARGEST_SPRITE = 128  # pixels; a nearer head is enlarged
# The hair's lower edge in metres above the Head joint, at these degrees from the nose.
_HAIRLINE_AT = (0, 35, 58, 72, 100, 125, 180)
_SHORT_HAIRLINE = (0.118, 0.112, 0.088, 0.058, 0.058, 0.0, -0.025)
_BOB_HAIRLINE = (0.108, 0.1, 0.07, -0.04, -0.062, -0.062, -0.062)


def _unwrap(directions: Floats) -> Floats:
    """Points [..., 3] of the unit ball -> pixels [..., 2] of the wrap."""
    x, y, z = np.moveaxis(directions, -1, 0)
    pixels: Floats = np.stack([(np.arctan2(x, z) / np.pi + 1) * _WRAP[0] / 2, (1 - y) * _WRAP[1] / 2], -1) - 0.5
    return pixels


@lru_cache(32)
def _wrap(look: Look) -> Image:
    wrap = np.full((_WRAP[1], _WRAP[0], 3), look.skin, np.uint8)

    def spot(x: float, y: float, half_width: float, half_height: float, colour: Colour) -> None:
        """An ellipse on each side of the face, in metres from the Head joint."""
        turn = np.linspace(0, 2 * np.pi, 16)
        for side in (-x, x):
            outline = np.stack([side + half_width * np.cos(turn), y + half_height * np.sin(turn)], -1)
            flat = (outline - CENTRE[:2]) / RADII[:2]
            ball = np.c_[flat, np.sqrt(np.maximum(1 - (flat**2).sum(1), 0))]
            cv2.fillConvexPoly(wrap, (_unwrap(ball) * 16).astype(np.int32), colour, cv2.LINE_AA, 4)

    (eye_x, eye_y, _), (mouth_x, mouth_y, _) = LANDMARK_OFFSETS[[Landmark.LeftEye, Landmark.LeftMouth]]
    blue, green, red = look.skin
    spot(eye_x, eye_y + 0.003, 0.021, 0.014, shade(look.skin, 0.8))
    spot(0, 0.016, 0.017, 0.006, shade(look.skin, 0.68))
    wrap[:] = cv2.GaussianBlur(wrap, (0, 0), 1.5)
    spot(eye_x, eye_y + 0.021, 0.019, 0.004, shade(look.hair, 0.7))
    spot(eye_x, eye_y + 0.002, 0.016, 0.007, (30, 30, 36))
    spot(eye_x, eye_y, 0.014, 0.0055, (225, 228, 232))
    spot(eye_x, eye_y, 0.007, 0.007, (26, 30, 42))
    spot(0, mouth_y, mouth_x, 0.009, (blue * 0.62, green * 0.52, red * 0.8))
    spot(0, mouth_y, mouth_x, 0.0015, shade(look.skin, 0.3))

    degrees = np.abs(np.linspace(-180, 180, _WRAP[0]))
    heights = CENTRE[1] + RADII[1] * np.linspace(1, -1, _WRAP[1])[:, None]
    hairline = np.interp(degrees, _HAIRLINE_AT, _BOB_HAIRLINE if look.hairstyle == "bob" else _SHORT_HAIRLINE)
    strands = 1 + 0.14 * np.sin(degrees * 0.41) + 0.1 * np.sin(degrees * 0.93)
    wrap[:] = np.where((heights > hairline)[..., None], strands[:, None] * look.hair, wrap)
    if look.headset:
        wrap[np.abs(heights[:, 0] - eye_y - 0.008) < 0.014] = STRAP
    return wrap


@lru_cache(_LARGEST_SPRITE)
def _ball(side: int) -> tuple[Floats, Floats, Image]:
    """The near half of a unit ball on a square sprite: its points [S, S, 3], its light [S, S, 3] and its cover."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
    light = (0.7 + 0.34 * z - 0.1 * x - 0.08 * y)[..., None].repeat(3, -1)
    return np.stack([x, y, z], -1), light, (z > 0).astype(np.uint8) * np.uint8(255)


def draw_head(picture: Image, look: Look, centre: Floats, spread: Floats) -> None:
    """`spread` [2, 3] takes the head's unit ball to pixels about `centre` [2]."""
    reach = np.linalg.norm(spread, axis=1) + 1
    corner = np.maximum(centre - reach, 0).astype(int)
    right, bottom = np.maximum(centre + reach + 1, 0).astype(int)
    patch = picture[corner[1] : bottom, corner[0] : right]
    if not patch.size:
        return
    across, near = unit(spread[0]), unit(cross(spread[1], spread[0]))
    axes = np.stack([across, cross(across, near), near])
    side = min(int(2.5 * reach.max()) + 2, _LARGEST_SPRITE)
    points, light, cover = _ball(side)
    places = _unwrap(points @ axes.astype(np.float32))
    colours = cv2.remap(_wrap(look), places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    sprite = np.dstack([cv2.multiply(colours, light, dtype=cv2.CV_8U), cover])
    stretch = spread @ axes[:2].T
    placing = np.c_[stretch * 2 / (side - 1), centre - corner - stretch.sum(1)]
    placed = cv2.warpAffine(sprite, placing, patch.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    alpha = placed[..., 3].astype(np.float32) / 255
    patch[:] = cv2.blendLinear(placed[..., :3], patch, alpha, 1 - alpha)
