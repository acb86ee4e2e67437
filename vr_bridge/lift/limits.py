"""How far and how fast a dancer's joints can turn."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, dot, unit
from vr_bridge.body.skeleton import ANKLES, WRISTS, Joint, pair

T_POSE: Floats = np.tile([0.0, 0, 0, 1], (len(Joint), 1))
_FASTEST = np.where(np.arange(len(Joint)) <= Joint.Head, 20.0, 30.0)[:, None]  # rad/s, of the trunk and the limbs
_FURTHEST = np.full((len(Joint), 1), 2 * np.pi)  # radians from the T-pose
_FURTHEST[Joint.Spine : Joint.Head + 1] = _FURTHEST[pair("Shoulder") + ANKLES] = np.radians(75)
_FURTHEST[WRISTS] = np.radians(115)


def humanly(wanted: Floats, before: Floats, dt: float) -> Floats:
    """Local quaternions [22, 4] with w >= 0, held within a joint's range, and to its top speed since `before`.

    When the detector takes her back for her front, the avatar then turns rather than snaps.
    """
    return _within(rot.aligned(_within(wanted, T_POSE, _FURTHEST), before), before, _FASTEST * dt)


def _within(rotations: Floats, centres: Floats, radians: Floats) -> Floats:
    cosine, half = dot(rotations, centres), np.minimum(radians / 2, np.pi)
    beyond = cosine < np.cos(half)
    if not beyond.any():
        return rotations
    return np.where(beyond, centres * np.cos(half) + unit(rotations - centres * cosine) * np.sin(half), rotations)
