"""Kernel low-rank completion: a take's poses should span few dimensions in a kernel's feature space.

A pose is twelve bone directions, each a point on a sphere. The kernel is a mix of Riemannian exponential kernels,
exp(-distance / width), on the sum of their geodesic distances. Missing joints are moved to lower the Schatten-p norm of
the poses in feature space, which is trace(K ** (p / 2)), with terms for smoothness and for bone lengths. Takes are
[T, 15, ...], as in `sketch`.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, Ints, dot, length, stretches, unit
from vr_bridge.body.report import Report
from vr_bridge.body.skeleton import FLIP
from vr_bridge.edit.sketch import JOINTS, OTHER_SIDE, heading_frames

WIDTHS = np.array([0.5, 1.5, 4.5, 13.5])  # radians, summed over the bones
_ENDS = np.array([(1, 0), (3, 2), (0, 2), (1, 3), (2, 5), (3, 6), (0, 7), (1, 8), (5, 9), (6, 10), (7, 11), (8, 12)])
_BONES = np.eye(len(JOINTS))[_ENDS[:, 1]] - np.eye(len(JOINTS))[_ENDS[:, 0]]  # [12, 15]
_ON_BONES = _BONES.any(0)
_RIGID = np.array([1, 0, 0, 0, *[1] * 8])[:, None]
_SURE, _FIT_TO_COMPARE = 0.02, 0.05  # m of doubt under which a frame is left alone, and may serve as an example
_STRETCH, _EXAMPLES, _REACH = 44, 96, 1800  # frames completed at once, those compared with, and how far off they may be
_LOOK = 4  # frames; poses are alike if they also were this long before, and will be this long after
_ROUNDS, _STEPS = 3, 5


@dataclass(frozen=True)
class LowRank:
    """The method's settings. The defaults are the paper's where it gives one, and first guesses elsewhere."""

    mix: tuple[float, ...] = (0.01, 0.01, 0.97, 0.01)  # of the kernels of WIDTHS, from `train.repair.mix`
    width: float = 1.0  # scales WIDTHS
    softness: float = 0.1  # radians within which a distance counts by its square
    p: float = 1 / 16
    floor: float = 0.01  # added to each eigenvalue of the kernel matrix
    context: float = 0.0  # the weight in the distance of the poses just before and after
    smoothness: float = 1000.0  # for each square metre of second difference
    rigidity: float = 300.0  # for each square metre of error in a bone's length
    anchor: float = 0.0  # for straying from the first guess, in squares of its doubt


def directions(own: Floats) -> Floats:
    """Joints [..., 15, 3] -> bones [..., 12, 3] of length 1."""
    return unit(_BONES @ own)


def distances(poses: Floats, others: Floats, softness: float) -> tuple[Floats, Floats]:
    """From bones [N, B, 3] to [M, B, 3]: the sum of the angles [N, M], and its slope in each cosine [B, N, M]."""
    cosines = (poses.astype("f4").swapaxes(0, 1) @ others.astype("f4").transpose(1, 2, 0)).clip(-0.9999, 0.999999)
    angles = np.arccos(cosines)
    softened = np.sqrt(angles**2 + softness**2)
    return (softened - softness).sum(0), -angles / (softened * np.sqrt(1 - cosines**2))


def kernel(apart: Floats, settings: LowRank) -> tuple[Floats, Floats]:
    """The mixed kernel at each distance, and its slope."""
    rates, mix = (1 / (WIDTHS * settings.width)).astype("f4"), np.array(settings.mix, "f4") / sum(settings.mix)
    parts = np.exp(-rates[:, None, None] * apart)
    return np.tensordot(mix, parts, 1), np.tensordot(-mix * rates, parts, 1)


def complete(guess: Floats, seen: Bools, doubt: Floats, settings: LowRank, report: Report) -> Floats:
    """The `guess` with its unseen joints moved. `doubt` [T, 15] is its likely error.

    Each gap is completed among the most alike well-seen poses within a minute of it, on either side of the body, so the
    time taken grows only with the length of the gaps.
    """
    worst, result = doubt[:, _ON_BONES].max(1), guess.copy()
    frames = np.arange(len(guess))[:, None]
    facing = heading_frames(guess[None])[0]
    own = guess @ facing
    sides = np.array([directions(own), directions(own[:, OTHER_SIDE] * FLIP)], "f4")
    around = (frames + np.array([-_LOOK, _LOOK])).clip(0, len(guess) - 1)
    lengths = np.median(length(_BONES @ guess), 0)
    for first, last in stretches(worst > _SURE).tolist():
        pieces = -(-(last - first) // _STRETCH)
        edges = np.linspace(first, last, pieces + 1).astype(int)
        for start, stop in pairwise(edges):
            report(start, len(guess))
            rows = slice(max(start - 3, 0), stop + 3)
            near = frames[max(start - _REACH, 0) : stop + _REACH, 0]
            near = near[worst[near] < _FIT_TO_COMPARE]
            if not len(near):
                continue
            cast = np.r_[frames[rows, 0], near], near
            now = np.concatenate([sides[side, chosen] for side, chosen in enumerate(cast)])
            beside = np.concatenate([sides[side, around[chosen]] for side, chosen in enumerate(cast)]).reshape(
                len(now), -1, 3
            )
            count = len(frames[rows])
            picked = _most_alike(now, beside, count, settings.context)
            free = ~seen[rows] & _ON_BONES
            free[: 2 * (rows.start > 0)] = free[count - 2 * (rows.stop < len(guess)) :] = False
            problem = _Problem(result[rows], guess[rows], free, doubt[rows], facing[rows], lengths, settings)
            result[rows] = problem.solve(
                now[picked], settings.context * distances(beside[picked], beside[picked], settings.softness)[0]
            )
    return result


def _most_alike(now: Floats, beside: Floats, count: int, context: float) -> Ints:
    """The first `count` poses, then the nearest other to each of those, then the second nearest, and so on."""
    features = np.c_[now.reshape(len(now), -1), beside.reshape(len(now), -1) * context**0.5]
    likeness = features[:count:2] @ features[count:].T
    best = np.argpartition(-likeness, min(12, likeness.shape[1] - 1), 1)[:, :12]
    ranked = np.take_along_axis(best, np.take_along_axis(-likeness, best, 1).argsort(1), 1)
    return np.array([*range(count), *dict.fromkeys((ranked.T + count).ravel().tolist())][: count + _EXAMPLES])


class _Problem:
    """One stretch of frames. The norm is lowered by reweighting: it lies under its tangent, which is linear in K."""

    def __init__(
        self,
        start: Floats,
        guess: Floats,
        free: Bools,
        doubt: Floats,
        facing: Floats,
        lengths: Floats,
        settings: LowRank,
    ) -> None:
        self._start, self._free, self._facing, self._lengths, self._settings = start, free, facing, lengths, settings
        self._moving = np.flatnonzero(abs(_BONES) @ free.any(0))
        bends = np.diff(np.eye(len(start)), 2, axis=0)
        holds = settings.anchor / (doubt.T**2 + 1e-5)
        # With an anchor the guess moves as a dancer does, so only the change to it need be smooth.
        self._centre = guess if settings.anchor else np.zeros(guess.shape)
        self._springs = settings.smoothness * bends.T @ bends + holds[..., None] * np.eye(len(start))  # [15, N, N]
        pairs = free.T[:, :, None] & free.T[:, None]
        self._give = np.linalg.inv(self._springs * pairs + (settings.rigidity / 4 + 20) * np.eye(len(start)))

    def solve(self, poses: Floats, context: Floats) -> Floats:
        """`poses` [M, 12, 3] begin with the stretch's own. `context` [M, M] adds to their distances."""
        settings, joints, count, stride = self._settings, self._start, len(self._start), 0.5
        still = np.delete(poses, self._moving, 1)
        fixed, poses = context + distances(still, still, settings.softness)[0], poses[:, self._moving]
        for _ in range(_ROUNDS):
            poses[:count] = directions(joints @ self._facing)[:, self._moving]
            values, vectors = np.linalg.eigh(kernel(fixed + distances(poses, poses, settings.softness)[0], settings)[0])
            # The slope of trace(K ** (p / 2)) / (p / 2). Pairs with an example stand twice in K.
            weights = vectors[:count] * (values.clip(0) + settings.floor) ** (settings.p / 2 - 1) @ vectors.T
            cost, slope = self._cost(joints, poses, fixed[:count], weights)
            for _ in range(_STEPS):
                tried = joints - stride * (self._give @ slope.swapaxes(0, 1)).swapaxes(0, 1)
                found = self._cost(tried, poses, fixed[:count], weights)
                if found[0] < cost:
                    joints, (cost, slope), stride = tried, found, stride * 1.4
                else:
                    stride /= 3
        return joints

    def _cost(self, joints: Floats, poses: Floats, fixed: Floats, weights: Floats) -> tuple[float, Floats]:
        settings, count, incidence = self._settings, len(joints), _BONES[self._moving]
        bones = incidence @ joints @ self._facing
        sizes = length(bones) + 1e-6
        poses = np.concatenate([along := bones / sizes, poses[count:]])
        apart, turning = distances(along, poses, settings.softness)
        likeness, falling = kernel(fixed + apart, settings)
        rank = 2 * np.vdot(weights, likeness) - np.vdot(weights[:, :count], likeness[:, :count])
        pull = 2 * ((turning * (weights * falling)) @ poses.swapaxes(0, 1)).swapaxes(0, 1)
        stretch = (sizes - self._lengths[self._moving]) * _RIGID[self._moving]
        pull = (pull - along * dot(pull, along)) / sizes + 2 * settings.rigidity * stretch * along
        strayed = joints - self._centre
        sprung = (self._springs @ strayed.swapaxes(0, 1)).swapaxes(0, 1)
        slope = incidence.T @ pull @ self._facing.mT + 2 * sprung
        return float(rank + settings.rigidity * (stretch**2).sum() + np.vdot(strayed, sprung)), slope * self._free[
            ..., None
        ]
