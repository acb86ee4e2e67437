"""Generated kneeling, crawling, sitting and lying, of which the recordings have very little."""

import numpy as np
from numpy.random import Generator

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, interpolate, length, smoothstep
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import END, MIDDLE, UPPER, standardize
from vr_bridge.body.skeleton import LIMBS, OFFSETS, REST, Joint

# Degrees, seen from her side: the trunk's lean from upright; upper arm, thigh, forearm and shin from hanging, forward
# being positive; and a roll onto her side. Each pose leads to its neighbours.
_POSES = np.array(
    [
        (88, 92, -88, 95, -90, 0),  # prone, arms ahead
        (50, -15, -85, 10, -90, 0),  # on her front, chest up
        (70, 0, -70, 5, -72, 0),  # plank
        (80, 0, 0, 5, -90, 0),  # all fours
        (10, 15, 70, 50, -92, 0),  # on her heels
        (0, 10, 0, 40, -90, 0),  # kneeling
        (35, 30, 100, 45, -35, 0),  # squatting
        (-10, 35, 132, 70, 40, 0),  # sitting, knees up
        (-18, -30, 88, -20, 88, 0),  # sitting, legs out
        (-90, 88, 135, 100, 35, 0),  # on her back, knees up
        (-90, 88, 90, 95, 90, 0),  # on her back
        (-90, 135, 125, 180, 60, 88),  # on her side
    ]
)
_KEYS, _RATE = 6, 30


def floor_work(random: Generator) -> Motion:
    """About ten seconds of going from pose to pose on the floor, now and then with a limb raised."""
    walk = random.integers(len(_POSES)) + random.integers(-1, 2, _KEYS).cumsum()
    poses = _POSES[walk.clip(0, len(_POSES) - 1)]
    raised = (random.random((_KEYS, 1, 4)) < (0.25, 0.25, 0.1, 0.1)) * random.uniform(20, 90, (_KEYS, 1, 4))
    raised[:, :, 2:] *= -np.sign(poses[:, :1, None])  # away from the floor
    limbs = poses[:, 1:5].repeat(2, 1).reshape(_KEYS, 2, 4) + raised + random.normal(0, 4, (_KEYS, 2, 4))
    spread = abs(random.normal(0, (25, 25, 14, 14), (_KEYS, 1, 4))) * random.uniform(0.3, 1.3, (_KEYS, 2, 4))
    spread *= 1 - poses[:, 5:, None] / 100
    body = np.c_[poses[:, 0] + random.normal(0, 3, _KEYS), poses[:, 5] * random.choice([-1, 1])]

    moments = random.uniform(1.2, 3, _KEYS).cumsum()
    times = np.arange(moments[0], moments[-1], 1 / _RATE)
    place = np.interp(times, moments, np.arange(_KEYS))
    place = place // 1 + smoothstep(place % 1, 0.15, 0.85)
    body, limbs, spread = (
        np.radians(interpolate(np.arange(_KEYS, dtype=float), keys, place)) for keys in (body, limbs, spread)
    )
    positions = _limb_joints(body[:, 0], limbs, spread) @ rot.about("z", body[:, 1])
    positions[..., 1] -= positions[:, LIMBS, 1].min(1, keepdims=True)
    return standardize(Motion(times, positions))


def _limb_joints(lean: Floats, angles: Floats, spread: Floats) -> Floats:
    """[T, 22, 3], NaN but for the limbs, from the angles [T, 2, 4] of their upper and lower bones."""
    outward = np.sin(spread) * np.sign(REST[UPPER, 0])
    bones = np.stack([outward, -np.cos(angles) * np.cos(spread), np.sin(angles) * np.cos(spread)], -1)
    positions = np.full((len(lean), len(Joint), 3), np.nan)
    positions[:, UPPER] = (REST[UPPER] - REST[Joint.Hips]) @ rot.about("x", -lean)
    positions[:, MIDDLE] = positions[:, UPPER] + bones[:, 0] * length(OFFSETS[MIDDLE])
    positions[:, END] = positions[:, MIDDLE] + bones[:, 1] * length(OFFSETS[END])
    return positions
