"""SMPL motion in the AMASS layout: `poses` [T, 66 or more] as axis-angles, `trans` [T, 3], and a frame rate."""

from pathlib import Path

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import NAMES, OFFSETS
from vr_bridge.errors import BridgeError
from vr_bridge.formats.npz import numbers, read_arrays

_SMPL_ORDER = (
    *("Hips", "LeftUpperLeg", "RightUpperLeg", "Spine", "LeftLowerLeg", "RightLowerLeg", "Chest", "LeftFoot"),
    *("RightFoot", "UpperChest", "LeftToes", "RightToes", "Neck", "LeftShoulder", "RightShoulder", "Head"),
    *("LeftUpperArm", "RightUpperArm", "LeftLowerArm", "RightLowerArm", "LeftHand", "RightHand"),
)
_COLUMNS = [_SMPL_ORDER.index(name) for name in NAMES]
_RATES = ("mocap_framerate", "mocap_frame_rate")


def is_amass(path: Path) -> bool:
    return bool(read_arrays(path, ("trans",)))


def read_amass(path: Path, offsets: Floats = OFFSETS) -> Motion:
    """The file holds no bone lengths, so the body has `offsets` [22, 3]. Z up and Y up are told apart by posture."""
    arrays = read_arrays(path, ("poses", "trans", *_RATES))
    poses = numbers(path, arrays, "poses", None, None)
    root: Floats = numbers(path, arrays, "trans", len(poses), 3)
    rate = numbers(path, arrays, next((name for name in _RATES if name in arrays), _RATES[0]))
    if not len(poses) or poses.shape[1] < 66 or not rate > 0:
        raise BridgeError(f"{path}: AMASS motion needs frames of at least 66 pose values, and a frame rate above 0.")
    local = rot.from_axis_angles(poses[:, :66].reshape(-1, 22, 3)[:, _COLUMNS])
    _, along_y, along_z = np.nan_to_num(local[:, 0, :, 1]).mean(0)
    if along_z > abs(along_y):
        upright = rot.about("x", -np.pi / 2)
        local[:, 0], root = upright @ local[:, 0], rot.rotate(upright, root)
    return Motion.from_rotations(np.arange(len(poses)) / rate, local, root, offsets)
