"""SMPL motion in the AMASS layout: `poses` [T, 66 or more] as axis-angles, `trans` [T, 3], and a frame rate."""

from pathlib import Path

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import NAMES, OFFSETS, place, to_world
from vr_bridge.errors import BridgeError
from vr_bridge.formats.limits import check_frames
from vr_bridge.formats.npz import numbers, read_arrays
from vr_bridge.formats.standing import find_up, upright

_SMPL_ORDER = (
    *("Hips", "LeftUpperLeg", "RightUpperLeg", "Spine", "LeftLowerLeg", "RightLowerLeg", "Chest", "LeftFoot"),
    *("RightFoot", "UpperChest", "LeftToes", "RightToes", "Neck", "LeftShoulder", "RightShoulder", "Head"),
    *("LeftUpperArm", "RightUpperArm", "LeftLowerArm", "RightLowerArm", "LeftHand", "RightHand"),
)
_COLUMNS = [_SMPL_ORDER.index(name) for name in NAMES]
_RATES = ("mocap_framerate", "mocap_frame_rate", "fps")


def is_amass(path: Path) -> bool:
    return bool(read_arrays(path, ("trans",)))


def read_amass(path: Path, offsets: Floats = OFFSETS, up: str | None = None) -> Motion:
    """The file holds no bone lengths, so the body has `offsets` [22, 3]. Without an `up` axis it is worked out."""
    arrays = read_arrays(path, ("poses", "trans", *_RATES))
    if (given := arrays.get("poses")) is not None and given.shape[2:] == (3,):
        arrays["poses"] = given.reshape(len(given), given.shape[1] * 3)
    poses = numbers(path, arrays, "poses", None, None)
    root: Floats = numbers(path, arrays, "trans", len(poses), 3)
    rate = numbers(path, arrays, next((name for name in _RATES if name in arrays), _RATES[0]))
    if not len(poses) or poses.shape[1] < 66 or not 1e-6 < rate < 1e6:
        raise BridgeError(f"{path}: AMASS motion needs frames of at least 66 pose values, and a frame rate above 0.")
    check_frames(path, len(poses))
    local = rot.from_axis_angles(poses[:, :66].reshape(-1, 22, 3)[:, _COLUMNS])
    times, some = np.arange(len(poses)) / rate, slice(None, None, len(poses) // 200 + 1)
    # AMASS itself is Z up, and has hands. Plain SMPL, of 72 values, is mostly Y up.
    expected = "z" if poses.shape[1] > 72 else "y"
    turn = upright(up or find_up(place(to_world(local[some]), root[some], offsets), expected))
    local[:, 0] = turn @ local[:, 0]
    return Motion.from_rotations(times, local, root @ turn.T, offsets)
