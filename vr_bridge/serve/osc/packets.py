"""What VMC receivers, VRChat and other OSC programs are sent. The first two have Unity's axes: ours, X reversed."""

from functools import cache
from urllib.parse import quote

import numpy as np
from pythonosc.osc_message_builder import build_msg

from vr_bridge import protocol
from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats
from vr_bridge.body.euler import euler_angles
from vr_bridge.body.retarget import world_of
from vr_bridge.body.skeleton import ANKLES, ELBOWS, FLIP, HIPS, KNEES, NAMES, PARENTS, SHOULDERS, Joint

# VRChat's trackers from 1: where each is worn, and the bone that turns it. A knee's is on the thigh, an elbow's on the
# upper arm.
_WORN = [Joint.Hips, *ANKLES, Joint.UpperChest, *KNEES, *ELBOWS]
_TURNED_BY = [Joint.Hips, *ANKLES, Joint.UpperChest, *HIPS, *SHOULDERS]
_BUNDLE = b"#bundle\0" + (1).to_bytes(8)  # to be acted on at once
_MOST_BUNDLED = 16  # messages, which keeps a datagram within one Ethernet frame
_QUATERNION_FLIP = np.array([1.0, -1, -1, 1])


def vmc_pose(pose: protocol.Pose, elapsed: float) -> list[bytes]:
    """Each bone's place and rotation in its parent. Receivers apply both, so the places are her real bones."""
    positions, rotations = np.array(pose.positions), np.array(pose.rotations)
    parents = world_of(rotations)[PARENTS]
    offsets = rot.rotate(rot.inverse(parents), positions - positions[PARENTS])
    offsets[Joint.Hips] = pose.root
    bones = np.concatenate([offsets * FLIP, rotations * _QUATERNION_FLIP], 1)
    messages = [
        vmc_state(True),
        _floats("/VMC/Ext/T", np.array([elapsed])),
        _floats("/VMC/Ext/Root/Pos", np.eye(7)[6], "root"),
        *(_floats("/VMC/Ext/Bone/Pos", bone, name) for name, bone in zip(NAMES, bones, strict=True)),
    ]
    return [
        _BUNDLE + b"".join(len(message).to_bytes(4) + message for message in messages[first : first + _MOST_BUNDLED])
        for first in range(0, len(messages), _MOST_BUNDLED)
    ]


@cache
def vmc_state(tracked: bool) -> bytes:
    """Loaded, calibrated in the normal mode, and whether she is in view."""
    return build_msg("/VMC/Ext/OK", [1, 3, 0, int(tracked)]).dgram


def vrchat_pose(pose: protocol.Pose, trackers: int) -> list[bytes]:
    """The first `trackers` of eight, and the head, by which VRChat lines our space up with its own."""
    world = skeleton.to_world(rot.from_quaternions(np.array(pose.rotations) * _QUATERNION_FLIP))
    places = np.array(pose.positions)[[*_WORN[:trackers], Joint.Head]] * FLIP
    yaw_pitch_roll = np.degrees(euler_angles(world[[*_TURNED_BY[:trackers], Joint.Head]], "YXZ"))
    return [
        _floats(f"/tracking/trackers/{name}/{kind}", values)
        for name, place, angles in zip([*range(1, trackers + 1), "head"], places, yaw_pitch_roll, strict=True)
        for kind, values in (("position", place), ("rotation", angles[[1, 0, 2]]))
    ]


def event(message: protocol.Gesture | protocol.Command) -> bytes:
    """The name is in the address, where most programs bind, and so is escaped as in a URL."""
    name = quote(message.name, safe="")
    if isinstance(message, protocol.Gesture):
        return build_msg(f"/vrbridge/gesture/{name}", [float(message.confidence), message.side, message.dancer]).dgram
    return build_msg(f"/vrbridge/command/{name}", [1.0, message.gesture, message.dancer]).dgram


def _floats(address: str, values: Floats, *words: str) -> bytes:
    return _opening(address, len(values), *words) + values.astype(">f4").tobytes()


@cache
def _opening(address: str, floats: int, *words: str) -> bytes:
    """A message without the numbers that it ends in. It is the same for every pose, so it is built once."""
    return build_msg(address, [*words, *[0.0] * floats]).dgram[: -4 * floats]
