"""Gestures made in the middle of a dance. Every take here is on the standard figure, and all share one frame rate."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats, smoothstep
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import Joint
from vr_bridge.body.stream import Side

_ARMS = {
    "left": slice(Joint.LeftShoulder, Joint.RightShoulder),
    "right": slice(Joint.RightShoulder, Joint.LeftUpperLeg),
    "both": slice(Joint.LeftShoulder, Joint.LeftUpperLeg),
}
_FADE = 0.35  # s


def graft(body: Motion, arms: Motion, side: Side, start: float, stop: float, level: float = 0.0) -> Motion:
    """`body` with one or both arms of `arms`, which is as long, fading in after `start` and out before `stop`.

    At a `level` of 0 the arms lean with her chest; at 1 they keep their angles to the floor, and only turn with her.
    """
    local, given = _local(body), _local(arms)
    chest, their_chest = (_chest(rotations) for rotations in (local, given))
    turned = rot.about("y", rot.heading(chest) - rot.heading(their_chest)) @ their_chest
    tilt = rot.blend(np.broadcast_to(rot.IDENTITY, chest.shape), rot.inverse(chest) @ turned, level)
    collars = given[:, skeleton.pair("Shoulder")]
    given[:, skeleton.SHOULDERS] = rot.inverse(collars) @ tilt[:, None] @ collars @ given[:, skeleton.SHOULDERS]
    share = smoothstep(body.times, start, start + _FADE) * (1 - smoothstep(body.times, stop - _FADE, stop))
    local[:, _ARMS[side]] = rot.blend(local[:, _ARMS[side]], given[:, _ARMS[side]], share[:, None])
    return Motion.from_rotations(body.times, local, body.positions[:, 0], contacts=body.contacts)


def enliven(motion: Motion, dance: Motion, share: float) -> Motion:
    """Add a `share` of how a dancer's joints move about their mean, for the irregularity of a real body."""
    assert dance.rotations is not None
    mean = rot.from_quaternions(rot.aligned(dance.rotations, dance.rotations[0]).mean(0))
    swing = rot.to_quaternions(rot.inverse(mean) @ _local(dance))
    swing[..., :3] *= share
    swing[..., 3] += (1 - swing[..., 3]) * (1 - share)
    local = _local(motion)
    local[:, 1:] @= rot.from_quaternions(swing[:, 1:])
    return Motion.from_rotations(motion.times, local, motion.positions[:, 0])


def join(first: Motion, second: Motion, overlap: int) -> Motion:
    """`second` carries on from where `first` stands and faces, and they blend over `overlap` frames."""
    before, after = _local(first), _local(second)
    turn = rot.about("y", rot.heading(before[-overlap, 0]) - rot.heading(after[0, 0]))
    after[:, 0] = turn @ after[:, 0]
    roots, path = first.positions[:, 0].copy(), rot.rotate(turn, second.positions[:, 0])
    path += (roots[-overlap] - path[0]) * (1, 0, 1)
    share = smoothstep(np.arange(overlap, dtype=float), -1, overlap)[:, None]
    before[-overlap:] = rot.blend(before[-overlap:], after[:overlap], share)
    roots[-overlap:] += (path[:overlap] - roots[-overlap:]) * share
    local, roots = np.concatenate([before, after[overlap:]]), np.concatenate([roots, path[overlap:]])
    return Motion.from_rotations(np.arange(len(local)) * (first.times[1] - first.times[0]), local, roots)


def _local(motion: Motion) -> Floats:
    assert motion.rotations is not None
    return rot.from_quaternions(motion.rotations)


def _chest(local: Floats) -> Floats:
    return local[:, Joint.Hips] @ local[:, Joint.Spine] @ local[:, Joint.Chest] @ local[:, Joint.UpperChest]
