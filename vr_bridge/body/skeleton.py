"""The 22-joint skeleton, and forward kinematics.

Metres, right-handed, Y up. With every rotation at identity the figure stands in a T-pose, palms down, facing +Z,
with her left at +X. A joint sits at the start of its bone. `local` rotations are relative to the parent's;
`world` rotations are not.
"""

from enum import IntEnum

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.rotations import IDENTITY, inverse, rotate


class Joint(IntEnum):
    Hips = 0
    Spine = 1
    Chest = 2
    UpperChest = 3
    Neck = 4
    Head = 5
    LeftShoulder = 6
    LeftUpperArm = 7
    LeftLowerArm = 8
    LeftHand = 9
    RightShoulder = 10
    RightUpperArm = 11
    RightLowerArm = 12
    RightHand = 13
    LeftUpperLeg = 14
    LeftLowerLeg = 15
    LeftFoot = 16
    LeftToes = 17
    RightUpperLeg = 18
    RightLowerLeg = 19
    RightFoot = 20
    RightToes = 21


NAMES = tuple(joint.name for joint in Joint)
PARENTS = np.array([-1, 0, 1, 2, 3, 4, 3, 6, 7, 8, 3, 10, 11, 12, 0, 14, 15, 16, 0, 18, 19, 20])
# The joint at the far end of each bone; itself for the head, hands and toes.
CHILDREN = np.array([next(iter(np.flatnonzero(joint == PARENTS)), joint) for joint in Joint])


def pair(part: str) -> list[int]:
    """The left and the right joint of a part, such as "Hand"."""
    return [Joint["Left" + part].value, Joint["Right" + part].value]


SHOULDERS, ELBOWS, WRISTS = pair("UpperArm"), pair("LowerArm"), pair("Hand")
HIPS, KNEES, ANKLES, TOES = pair("UpperLeg"), pair("LowerLeg"), pair("Foot"), pair("Toes")
LIMBS = SHOULDERS + ELBOWS + WRISTS + HIPS + KNEES + ANKLES  # what every motion must have
OTHER_SIDE = np.r_[0:6, 10:14, 6:10, 18:22, 14:18]
FLIP = np.array([-1.0, 1.0, 1.0])

STANDARD_HEIGHT = 1.70
_TRUNK = [(0, 0.93, 0), (0, 0.10, 0), (0, 0.12, 0), (0, 0.12, 0), (0, 0.17, 0), (0, 0.09, 0)]
_ARM = np.array([(0.04, 0.12, 0), (0.135, -0.01, 0), (0.275, 0, 0), (0.25, 0, 0)])
_LEG = np.array([(0.085, -0.06, 0), (0, -0.40, 0), (0, -0.40, 0), (0, -0.05, 0.13)])
# [22, 3]: each joint from its parent in the T-pose of the standard figure; the Hips from the floor.
OFFSETS: Floats = np.concatenate([_TRUNK, _ARM, _ARM * FLIP, _LEG, _LEG * FLIP])


def _lineage() -> Floats:
    lineage = np.eye(len(Joint))
    for joint in range(1, len(Joint)):
        lineage[joint] += lineage[PARENTS[joint]]
    return lineage


LINEAGE = _lineage()  # [22, 22]: 1 where the column is the row's joint or an ancestor of it
REST: Floats = LINEAGE @ OFFSETS  # [22, 3]: the T-pose, standing on the floor
_GENERATIONS = [np.flatnonzero(LINEAGE.sum(1) == depth) for depth in range(2, int(LINEAGE.sum(1).max()) + 1)]


def to_world(local: Floats) -> Floats:
    """[..., 22, 3, 3] -> the same shape."""
    world = local.copy()
    for joints in _GENERATIONS:
        world[..., joints, :, :] = world.take(PARENTS[joints], -3) @ local.take(joints, -3)
    return world


def to_local(world: Floats) -> Floats:
    """[..., 22, 3, 3] -> the same shape."""
    parents = world.take(PARENTS, -3)
    parents[..., 0, :, :] = IDENTITY
    return inverse(parents) @ world


def place(world: Floats, root: Floats, offsets: Floats = OFFSETS) -> Floats:
    """Joint positions [..., 22, 3] from world rotations [..., 22, 3, 3] and the position of the Hips [..., 3]."""
    bones = rotate(world.take(PARENTS, -3), offsets)
    bones[..., 0, :] = root
    return LINEAGE @ bones


def centre(positions: Floats, joints: list[int]) -> Floats:
    """The point [..., 3] midway between a left and a right joint."""
    middle: Floats = (positions[..., joints[0], :] + positions[..., joints[1], :]) / 2
    return middle


def mirror_rotations(rotations: Floats) -> Floats:
    """[..., 22, 3, 3], local or world: the same movement done on the other side."""
    mirrored: Floats = rotations.take(OTHER_SIDE, -3) * (FLIP[:, None] * FLIP)
    return mirrored
