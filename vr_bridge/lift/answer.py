"""What the lifting network answers. Vectors are in the view, and lengths are those of a dancer of standard size."""

from itertools import accumulate

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats
from vr_bridge.body.skeleton import ANKLES, ELBOWS, KNEES, OFFSETS, SHOULDERS, WRISTS, Joint, pair

# The bones whose lengths vary together from one body to the next.
PROPORTIONS = (
    [Joint.Spine, Joint.Chest, Joint.UpperChest, *pair("Shoulder"), Joint.Neck],
    SHOULDERS,
    ELBOWS,
    WRISTS,
    KNEES,
    ANKLES,
)
_GROUPS = np.array([[joint in group for joint in Joint] for group in PROPORTIONS], float)

_SIZES = {
    "along": 3 * len(Joint),  # [3, 22] the way each bone points
    "across": 3 * len(Joint),  # [3, 22] a second axis, which gives its twist
    "doubt": len(Joint),  # log of each joint's expected error, in units of DOUBT
    "hips": 3,  # x and y in the picture plane over the view's scale; log of distance times scale
    "up": 3,  # against gravity
    "height": 1,  # of the Hips above the floor
    "clearance": 1,  # of her lowest point above the floor, in units of CLEARANCE
    "velocity": 3,  # of the Hips
    "contacts": 2,  # logits
    "proportions": len(PROPORTIONS),  # log of each group's length over the standard, in units of SPREAD
}
OUTPUTS = sum(_SIZES.values())
SLOTS = {
    name: slice(end - size, end) for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
AXES = slice(SLOTS["along"].start, SLOTS["across"].stop)
DOUBT, CLEARANCE, SPREAD = 0.05, 0.1, 0.05
LONGEST_STEP = 0.5  # s; after a longer gap the network starts afresh

_ARM = (np.arange(len(Joint)) >= Joint.LeftShoulder) & (np.arange(len(Joint)) < Joint.LeftUpperLeg)
# [22, 3, 3]: in each joint's own frame, X is `across` and Y is `along`.
BONE_AXES: Floats = np.where(_ARM[:, None, None], rot.about("z", -np.pi / 2), rot.IDENTITY)


def proportioned(proportions: Floats) -> Floats:
    """The offsets [..., 22, 3] of a body with these proportions [..., 6]."""
    offsets: Floats = OFFSETS * np.exp(SPREAD * proportions @ _GROUPS)[..., None]
    return offsets


def world_rotations(answer: Floats) -> Floats:
    """[..., OUTPUTS] -> [..., 22, 3, 3]."""
    along, across = (answer[..., SLOTS[name]].reshape(*answer.shape[:-1], 3, -1) for name in ("along", "across"))
    return rot.from_axes(across.swapaxes(-1, -2), along.swapaxes(-1, -2)) @ rot.inverse(BONE_AXES)


def hips_position(answer: Floats, scale: Floats) -> Floats:
    """[..., 3] in the view."""
    hips = answer[..., SLOTS["hips"]]
    position: Floats = np.concatenate([hips[..., :2], -1 / scale], -1) * np.exp(hips[..., 2:])
    return position
