"""BlazePose's 33 landmarks, and where each sits on our skeleton."""

from enum import IntEnum

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.rotations import rotate
from vr_bridge.body.skeleton import FLIP, OTHER_SIDE, Joint


class Landmark(IntEnum):
    Nose = 0
    LeftEyeInner = 1
    LeftEye = 2
    LeftEyeOuter = 3
    RightEyeInner = 4
    RightEye = 5
    RightEyeOuter = 6
    LeftEar = 7
    RightEar = 8
    LeftMouth = 9
    RightMouth = 10
    LeftShoulder = 11
    RightShoulder = 12
    LeftElbow = 13
    RightElbow = 14
    LeftWrist = 15
    RightWrist = 16
    LeftPinky = 17
    RightPinky = 18
    LeftIndex = 19
    RightIndex = 20
    LeftThumb = 21
    RightThumb = 22
    LeftHip = 23
    RightHip = 24
    LeftKnee = 25
    RightKnee = 26
    LeftAnkle = 27
    RightAnkle = 28
    LeftHeel = 29
    RightHeel = 30
    LeftToe = 31
    RightToe = 32


def landmark_pair(part: str) -> list[int]:
    """The left and the right landmark of a part, such as "Wrist"."""
    return [Landmark["Left" + part].value, Landmark["Right" + part].value]


# The joint that carries each left landmark, and the offset from it in the standard figure's T-pose.
_LEFT = {
    "EyeInner": (Joint.Head, (0.018, 0.06, 0.09)),
    "Eye": (Joint.Head, (0.032, 0.06, 0.088)),
    "EyeOuter": (Joint.Head, (0.046, 0.06, 0.082)),
    "Ear": (Joint.Head, (0.075, 0.04, 0.0)),
    "Mouth": (Joint.Head, (0.025, -0.01, 0.092)),
    "Shoulder": (Joint.LeftUpperArm, (0, 0, 0)),
    "Elbow": (Joint.LeftLowerArm, (0, 0, 0)),
    "Wrist": (Joint.LeftHand, (0, 0, 0)),
    "Pinky": (Joint.LeftHand, (0.075, -0.005, -0.025)),
    "Index": (Joint.LeftHand, (0.085, 0, 0.015)),
    "Thumb": (Joint.LeftHand, (0.035, -0.015, 0.025)),
    "Hip": (Joint.Hips, (0.1, -0.06, 0)),
    "Knee": (Joint.LeftLowerLeg, (0, 0, 0)),
    "Ankle": (Joint.LeftFoot, (0, 0, 0)),
    "Heel": (Joint.LeftFoot, (0, -0.04, -0.035)),
    "Toe": (Joint.LeftFoot, (0, -0.055, 0.15)),
}

OTHER_LANDMARK = np.arange(len(Landmark))  # [33]: the same landmark on the other side
CARRIERS = np.full(len(Landmark), Joint.Head.value)  # [33]
LANDMARK_OFFSETS = np.tile([0.0, 0.025, 0.115], (len(Landmark), 1))  # [33, 3]; all but the nose's are set below
for _part, (_joint, _offset) in _LEFT.items():
    _both = landmark_pair(_part)
    OTHER_LANDMARK[_both] = _both[::-1]
    CARRIERS[_both] = _joint, OTHER_SIDE[_joint]
    LANDMARK_OFFSETS[_both] = _offset, FLIP * _offset


def place_landmarks(world: Floats, positions: Floats, offsets: Floats = LANDMARK_OFFSETS) -> Floats:
    """Landmarks [..., 33, 3] on a body with these world rotations and joint positions."""
    return positions.take(CARRIERS, -2) + rotate(world.take(CARRIERS, -3), offsets)
