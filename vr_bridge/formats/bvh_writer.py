"""Writing BVH: centimetres, Y up, a T-pose at rest, and joints named as Unity's."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vr_bridge.body import retarget
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, in_blocks, interpolate
from vr_bridge.body.euler import euler_angles
from vr_bridge.body.rig import TIPS, Rig
from vr_bridge.body.skeleton import NAMES, PARENTS, Joint
from vr_bridge.formats.atomic import replacing

_ORDER = "ZXY"  # the commonest, and the only one that some importers know


def write_bvh(path: Path, rig: Rig) -> None:
    """BVH has one frame time, so a take with uneven gaps becomes as many even frames, over the same time."""
    rotations, root, frames = rig.rotations, rig.root, len(rig.times)
    frame_time = float(np.ptp(rig.times)) / (frames - 1) if frames > 1 else 1 / 30
    if (even := resampled_times(rig.times)) is not None:
        rotations, root = interpolate(rig.times, rotations, even), interpolate(rig.times, root, even)
    angles = _euler(rotations).reshape(frames, -1)
    tree = "\n".join(_joint(Joint.Hips, rig.offsets * 100, retarget.size(rig.rest()[None]) * 100))
    heading = f"HIERARCHY\n{tree}\nMOTION\nFrames: {frames}\nFrame Time: {frame_time:.9f}"
    with replacing(path) as draft:
        np.savetxt(draft, np.c_[root * 100, angles], "%.4f", header=heading, comments="")


def resampled_times(times: Floats) -> Floats | None:
    """The even times at which a take is written, or None if its own frames are near enough to those."""
    even, step = np.linspace(times[0], times[-1], len(times), retstep=True)
    return even if abs(even - times).max() > step / 2 else None


def _joint(joint: int, offsets: Floats, size: float) -> Iterator[str]:
    def offset(vector: Floats) -> str:
        return "\tOFFSET {:.4f} {:.4f} {:.4f}".format(*vector)

    channels = [f"{axis}position" for axis in "XYZ" if not joint] + [f"{axis}rotation" for axis in _ORDER]
    yield from (f"{'JOINT' if joint else 'ROOT'} {NAMES[joint]}", "{", offset(offsets[joint]))
    yield f"\tCHANNELS {len(channels)} {' '.join(channels)}"
    for child in np.flatnonzero(joint == PARENTS).tolist():
        yield from (f"\t{line}" for line in _joint(child, offsets, size))
    if joint in TIPS:
        yield from (f"\t{line}" for line in ("End Site", "{", offset(np.multiply(TIPS[Joint(joint)], size)), "}"))
    yield "}"


def _euler(rotations: Floats) -> Floats:
    """[T, 22, 3] degrees. Each frame's are those nearest the last one's, so that an editor can blend between them."""
    angles = in_blocks(lambda local: euler_angles(rot.from_quaternions(local), _ORDER), rotations)
    twins = angles * (1, -1, 1) + np.pi  # the same rotations
    stay, swap = (np.cos(after[1:] - angles[:-1]).sum(-1, keepdims=True) for after in (angles, twins))
    swapped = np.concatenate([np.zeros_like(angles[:1, :, :1]), (swap > stay).cumsum(0) % 2])
    return np.degrees(np.unwrap(np.where(swapped, twins, angles), axis=0))
