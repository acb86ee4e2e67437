"""A dancer as the directions of her bones, seen from her own front. Size, place and heading leave no trace in them.

Arrays here have seven parts of six channels. The first five parts are the limbs of `terms.LIMBS`, with two directions
each: upper and lower bone, or for the trunk the spine and the line of the shoulders. Then come her turning, and her
travel across the floor, of which only the velocities count.
"""

from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, cross, length, unit
from vr_bridge.body.curves import blur
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import ANKLES, ELBOWS, HIPS, KNEES, LIMBS, SHOULDERS, WRISTS

RATE = 30  # samples for each second of the lesson
STEP = 2  # samples in a tick, which is the grain of alignment and comparison
TICKS = RATE // STEP  # in a second
PARTS, TRUNK, TURNING, TRAVEL = 7, 4, 5, 6
LONGEST_GAP = 0.4  # s between two frames; she was not seen in a longer one
_LEAST_CONFIDENCE = 0.2
_JITTER = 0.035  # s; quicker movement is the camera's


def _spans() -> Floats:
    """[12, 12]: from the joints of LIMBS to ten bones, the line of the hips, and the point between them."""
    joint = np.eye(max(LIMBS) + 1)[:, LIMBS]
    chains = (SHOULDERS, ELBOWS, WRISTS), (HIPS, KNEES, ANKLES)
    bones = [joint[chain[n + 1][side]] - joint[chain[n][side]] for chain in chains for side in (0, 1) for n in (0, 1)]
    shoulders, hips = joint[SHOULDERS].mean(0), joint[HIPS].mean(0)
    return np.array(
        [*bones, shoulders - hips, *(joint[left] - joint[right] for left, right in (SHOULDERS, HIPS)), hips]
    )


_SPANS = _spans()
_SPINE, _SHOULDER_LINE, _HIP_LINE, _HIPS = 8, 9, 10, 11
_JOINTS = np.array(LIMBS)
# [12, 5]: the joints that the camera must have seen, and not guessed, for a limb to be seen.
_WITNESSES = np.array(
    [np.isin(LIMBS, joints) for joints in (*np.c_[ELBOWS, WRISTS], *np.c_[KNEES, ANKLES], SHOULDERS)], float
).T
_UP = np.array([0.0, 1.0, 0.0])
_OTHER_SIDE = np.array([1, 0, 3, 2, TRUNK, TURNING, TRAVEL])
_MIRROR = np.tile(np.array([-1, 1, 1], np.float32), (PARTS, 2))
_MIRROR[TRUNK, 3:] *= -1  # the line of the shoulders still runs from right to left


def degrees_between(a: Floats, b: Floats) -> Floats:
    """[..., 6] x [..., 6] -> [..., 2]: the angle between the upper bones, and between the lower."""
    a, b = (unit(each.reshape(*each.shape[:-1], 2, 3)) for each in (a, b))
    degrees: Floats = np.degrees(2 * np.arcsin(np.minimum(length(a - b)[..., 0] / 2, 1)))
    return degrees


@dataclass(frozen=True)
class Bones:
    directions: Floats  # [N, PARTS, 6]
    velocity: Floats  # [N, PARTS, 6] for each second of the lesson; travel is in lengths of her spine
    seen: Bools  # [N, PARTS]

    def __len__(self) -> int:
        return len(self.seen)

    def __getitem__(self, rows: slice) -> "Bones":
        return Bones(self.directions[rows], self.velocity[rows], self.seen[rows])

    def at(self, rows: Floats) -> "Bones":
        """Between the rows. At NaN, nothing is seen."""
        known = np.isfinite(rows)
        rows = np.clip(np.where(known, rows, 0), 0, len(self) - 1)
        low, high, share = np.floor(rows).astype(int), np.ceil(rows).astype(int), (rows % 1).astype(np.float32)
        directions, velocity = (
            c[low] + (c[high] - c[low]) * share[:, None, None] for c in (self.directions, self.velocity)
        )
        return Bones(directions, velocity, self.seen[np.rint(rows).astype(int)] & known[:, None])

    def mirrored(self) -> "Bones":
        directions, velocity = (column[:, _OTHER_SIDE] * _MIRROR for column in (self.directions, self.velocity))
        return Bones(directions, velocity, self.seen[:, _OTHER_SIDE])


class Track:
    """A take's bones at its own frames, ready to be sampled at any times."""

    def __init__(self, motion: Motion) -> None:
        self._times = np.concatenate([[-1e15], motion.times, [1e15]])  # a frame for "never" stands at either end
        self._parts = np.zeros((len(self._times), PARTS, 6), np.float32)
        seen = np.ones((len(self._times), PARTS), bool)
        self._parts[1:-1], seen[1:-1] = _read(motion)
        frames = np.arange(len(seen))[:, None]
        self._last_seen = np.maximum.accumulate(frames * seen)
        self._next_seen = np.minimum.accumulate(np.where(seen, frames, len(seen))[::-1])[::-1]

    def sample(self, at: Floats) -> Bones:
        """At two or more times, each of which stands for 1 / RATE seconds of the lesson."""
        frame, part = np.searchsorted(self._times, at), np.arange(PARTS)
        before, after = self._last_seen[frame - 1], self._next_seen[frame]
        since, until = at[:, None] - self._times[before], self._times[after] - at[:, None]
        seen = (since + until <= LONGEST_GAP) | (np.minimum(since, until) < 0.02)
        share = (since / (since + until)).astype(np.float32)[..., None]
        parts = blur(self._parts[before, part] * (1 - share) + self._parts[after, part] * share, _JITTER * RATE)
        velocity = np.gradient(parts, 1 / RATE, axis=0)
        sine, cosine = np.sin(parts[:, TURNING, 0]), np.cos(parts[:, TURNING, 0])
        _face(velocity[:, TRAVEL], sine, cosine)
        velocity[:, TURNING:] = blur(velocity[:, TURNING:], 1.5)
        parts[:, TURNING:] = 0
        return Bones(parts, velocity, seen)


def _face(vectors: Floats, sine: Floats, cosine: Floats) -> None:
    """Turn vectors [..., 3 or more] into the frame of a dancer with that heading, in place."""
    x, z = vectors[..., 0], vectors[..., 2]
    vectors[..., 0], vectors[..., 2] = x * cosine - z * sine, x * sine + z * cosine


def _read(motion: Motion) -> tuple[Floats, Bools]:
    joints = motion.positions.take(_JOINTS, 1)
    extent = np.vecdot(joints, joints)
    lost = ~((extent > 0) & (extent < 1e30))  # NaN, or the zeros that some trackers write
    spans = _SPANS @ np.where(lost[..., None], 0.0, joints)
    lengths = length(spans)
    known = (lost @ np.abs(_SPANS.T) == 0) & (lengths[..., 0] > 0)
    known[:, _HIPS] = known[:, _SPINE]  # they may well be at the origin
    spine = np.median(lengths[known[:, _SPINE], _SPINE]) if known[:, _SPINE].any() else 1.0
    lengths[:, _HIPS] = spine
    spans *= known[..., None] / (lengths + 1e-12)

    left = unit(spans[:, _SHOULDER_LINE] + spans[:, _HIP_LINE])
    front = cross(left, np.where(known[:, _SPINE, None], spans[:, _SPINE], _UP))
    heading, facing = np.arctan2(front[:, 0] - left[:, 2], left[:, 0] + front[:, 2]), np.asarray(left.any(1))
    _face(spans[:, :_HIP_LINE], np.sin(heading)[:, None], np.cos(heading)[:, None])
    heading[facing] = np.unwrap(heading[facing])
    parts = np.zeros((len(joints), PARTS, 6))
    parts[:, :TURNING], parts[:, TURNING, 0] = spans[:, :_HIP_LINE].reshape(-1, TURNING, 6), heading
    parts[:, TRAVEL, :3] = (spans[:, _HIPS] - spans[known[:, _HIPS].argmax(), _HIPS]) * (1, 0, 1)

    if motion.confidence is not None:
        lost |= motion.confidence.take(_JOINTS, 1) < _LEAST_CONFIDENCE
    if motion.inferred is not None:
        lost |= motion.inferred.take(_JOINTS, 1)
    seen = np.empty((len(joints), PARTS), bool)
    seen[:, :TURNING] = known[:, 0:_HIP_LINE:2] & known[:, 1:_HIP_LINE:2] & (lost @ _WITNESSES == 0) & facing[:, None]
    seen[:, TURNING], seen[:, TRAVEL] = seen[:, TRUNK], seen[:, TRUNK] & (seen[:, 2] | seen[:, 3])
    return parts, seen
