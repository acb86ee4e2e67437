"""Writing a take down: its moves, its key poses and its Labanotation."""

from collections.abc import Iterator
from itertools import pairwise

import msgspec
import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.nearness import nearest, squared_distances
from vr_bridge.body.retarget import resample, standardize
from vr_bridge.body.skeleton import LIMBS
from vr_bridge.coach.clusters import organise
from vr_bridge.coach.laban import FPS, Sign, notate
from vr_bridge.coach.moves import Move, Moves
from vr_bridge.errors import BridgeError
from vr_bridge.recognize.features import LONGEST_GAP, ticks_of

LONGEST_TAKE = 2 * 3600.0  # s
_SHORTEST_STRETCH = 0.3  # s
_MOST_CLUSTERS = 24
_DISTINCT = 0.45  # m, over all twelve limb joints together: a nearer pose needs no cluster of its own


class KeyPose(msgspec.Struct, frozen=True):
    time: float
    cluster: int  # a pose that comes back has the same number; they count from 0 in order of appearance
    positions: list[list[float]]  # [22, 3] on the standard figure, over the origin and facing +Z


class Transcript(msgspec.Struct, frozen=True):
    """Times are seconds on the take's own clock."""

    start: float
    end: float
    moves: list[Move]
    key_poses: list[KeyPose]
    opening: list[Sign]  # the starting position
    signs: list[Sign]
    unseen: list[tuple[float, float]]  # after each of these, `signs` gives her position anew


def transcribe(motion: Motion, moves: Moves | None = None, method: str | None = None) -> Transcript:
    """Without `moves` nothing is named. `method` is as for `Moves.find`."""
    takes = _stretches(motion)
    found, signs = [], []
    opening: list[Sign] = []
    for take in takes:
        begins = float(take.times[0])
        position, following = notate(take)
        if take is takes[0]:
            opening = position
        else:
            signs += [msgspec.structs.replace(sign, start=begins - _SHORTEST_STRETCH) for sign in position]
        signs += following
        recorded = motion[(motion.times >= begins) & (motion.times <= take.times[-1] + 1 / FPS)]
        for move in moves.find(ticks_of(recorded), method) if moves else ():
            start, end = (round(begins + time, 3) for time in (move.start, move.end))
            found.append(Move(move.name, start, end, round(move.confidence, 3)))
    edges = [round(float(take.times[end]), 3) for take in takes for end in (0, -1)]
    unseen = list(zip(edges[1:-1:2], edges[2::2], strict=True))
    return Transcript(edges[0], edges[-1], found, list(_key_poses(takes)), opening, signs, unseen)


def _stretches(motion: Motion) -> list[Motion]:
    """Each unbroken part of a take, on the standard figure."""
    take = standardize(motion)
    if len(take) and np.ptp(take.times) > LONGEST_TAKE:
        raise BridgeError("The take lasts more than two hours. Split it, and check that its times are in seconds.")
    breaks = [0, *(np.flatnonzero(np.diff(take.times) > LONGEST_GAP) + 1).tolist(), len(take)]
    parts = [take[start:end] for start, end in pairwise(breaks) if end - start > 1]
    if not (parts := [resample(part, FPS) for part in parts if np.ptp(part.times) >= _SHORTEST_STRETCH]):
        raise BridgeError("The dancer's arms and legs are never all seen for a third of a second.")
    return parts


def _key_poses(takes: list[Motion]) -> Iterator[KeyPose]:
    """Poses are clustered by k-means. Each visit to a cluster in which she slows gives its stillest frame."""
    times, poses = np.concatenate([take.times for take in takes]), np.concatenate([*map(_facing_front, takes)])
    shapes = poses[:, LIMBS].reshape(len(poses), -1).astype(np.float32)
    seeds, far = [0], squared_distances(shapes, shapes[:1])[:, 0]
    while len(seeds) < _MOST_CLUSTERS and far.max() > _DISTINCT**2:
        seeds.append(int(far.argmax()))
        far = np.minimum(far, squared_distances(shapes, shapes[seeds[-1:]])[:, 0])
    clusters = nearest(shapes, organise(shapes, shapes[seeds], 1, 0.2))
    speeds = np.convolve(np.linalg.norm(np.gradient(shapes, axis=0), axis=1), np.hanning(7), mode="same")
    numbers: dict[int, int] = {}
    previous = -1
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(clusters)) + 1).tolist(), len(clusters)]):
        frame = start + int(speeds[start:end].argmin())
        passing = speeds[max(frame - 4, 0) : frame + 5].min() < speeds[frame]
        if not passing and clusters[frame] != previous:
            previous = int(clusters[frame])
            number = numbers.setdefault(previous, len(numbers))
            yield KeyPose(round(float(times[frame]), 3), number, poses[frame].round(3).tolist())


def _facing_front(take: Motion) -> Floats:
    assert take.rotations is not None
    facing = rot.about("y", rot.heading(rot.from_quaternions(take.rotations[:, 0])))
    turned: Floats = (take.positions - take.positions[:, :1] * (1, 0, 1)) @ facing
    return turned
