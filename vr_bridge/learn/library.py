"""Fitting a pose library to takes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools, Floats, Ints, unit
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import resample
from vr_bridge.errors import BridgeError
from vr_bridge.lift.library import SUCCESSORS, Library, pose_key

MOST_POSES = 6000
_RATE = 15.0  # frames a second that are clustered
_FRAMES_A_POSE = 4  # on average, at the least, so that a library is no copy of its takes
_LONGEST_GAP = 0.25  # s; across a longer one, poses in between would be made up
_ROUNDS = 6
_BLOCK = 512  # rows of a distance table at a time


def fit_library(takes: Iterable[Motion], quick: bool = False) -> Library:
    """Cluster the poses of takes on the standard figure, and of their mirror images."""
    quaternions, keys, follows = [], [], []
    for take in _unbroken(takes):
        recorded = resample(take, _RATE).rotations
        assert recorded is not None
        local = rot.from_quaternions(recorded)
        local[:, 0] = rot.IDENTITY
        for side in (local, skeleton.mirror_rotations(local)):
            quaternions.append(rot.to_quaternions(side).astype(np.float32))
            keys.append(pose_key(skeleton.to_world(side)).astype(np.float32))
            follows.append(np.arange(len(side)) > 0)
    count = min(sum(map(len, keys)) // _FRAMES_A_POSE, MOST_POSES)
    if count <= SUCCESSORS:
        raise BridgeError("That is too little motion for a pose library. It needs at least two seconds.")
    count = max(count // 4, SUCCESSORS + 1) if quick else count
    centres, members = _cluster(np.concatenate(keys), count)
    rotations = _mean_rotations(np.concatenate(quaternions), members, count)
    return Library(rotations, _successors(centres, members, np.concatenate(follows)))


def _unbroken(takes: Iterable[Motion]) -> Iterator[Motion]:
    for take in filter(len, takes):
        breaks = np.flatnonzero(np.diff(take.times) > _LONGEST_GAP) + 1
        yield from (take[start:end] for start, end in pairwise([0, *breaks, len(take)]))


def _cluster(keys: Floats, count: int) -> tuple[Floats, Ints]:
    """K-means. Centres start on evenly spread frames, and one that is left with none takes the worst served."""
    centres = keys[np.linspace(0, len(keys) - 1, count).astype(int)]
    for _ in range(_ROUNDS):
        members = np.concatenate([_distances(keys[at : at + _BLOCK], centres).argmin(1) for at in _blocks(keys)])
        sizes = np.bincount(members, minlength=count)
        spare = np.flatnonzero(sizes == 0)
        members[np.argsort(-((keys - centres[members]) ** 2).sum(1))[: len(spare)]] = spare
        sizes, sums = np.bincount(members, minlength=count)[:, None], np.zeros_like(centres)
        np.add.at(sums, members, keys)
        centres = np.where(sizes > 0, sums / np.maximum(sizes, 1), centres).astype(np.float32)
    return centres, members


def _blocks(rows: Floats) -> range:
    return range(0, len(rows), _BLOCK)


def _distances(keys: Floats, centres: Floats) -> Floats:
    """Squared distances [keys, centres], less a constant for each key."""
    table = keys @ (-2 * centres.T)
    table += (centres**2).sum(1)
    return table


def _mean_rotations(quaternions: Floats, members: Ints, count: int) -> Floats:
    examples = np.tile(quaternions[0], (count, 1, 1))
    examples[members] = quaternions
    sums = examples * 1e-3  # stands for a cluster that ended with no frames
    np.add.at(sums, members, rot.aligned(quaternions, examples[members]))
    return unit(sums)


def _successors(centres: Floats, members: Ints, follows: Bools) -> Ints:
    """For each pose, those that most often came next in the takes, and after them the nearest."""
    before, after = members[:-1][follows[1:]], members[1:][follows[1:]]
    chosen = []
    for at in _blocks(centres):
        rank = _distances(centres[at : at + _BLOCK], centres)
        here = (before >= at) & (before < at + _BLOCK)
        np.subtract.at(rank, (before[here] - at, after[here]), 100)
        rank[np.arange(len(rank)), np.arange(len(rank)) + at] = np.inf
        chosen.append(rank.argpartition(SUCCESSORS - 1, 1)[:, :SUCCESSORS].copy())  # a view would keep the table
    return np.concatenate(chosen)
