"""What recognition sees of a dancer: the directions of her bones, fifteen times a second.

Directions leave out her size, her proportions, where she stands, which way she faces and where the floor is, so that
a lifted pose, a depth camera's skeleton and a marker suit's all look alike.
"""

from collections.abc import Iterator

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Bools, Floats, interpolate, length, unit
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import LIMBS

RATE = 15.0  # ticks a second
LONGEST_GAP = 1.0  # s; after a longer one, what went before is forgotten

# The graph's nodes are the twelve `LIMBS`, left then right, and then the centres of the shoulders and of the hips.
SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = ([node, node + 1] for node in range(0, 12, 2))
CHEST, PELVIS = 12, 13
PARENTS = np.array([CHEST, CHEST, *SHOULDERS, *ELBOWS, PELVIS, PELVIS, *HIPS, *KNEES, PELVIS, PELVIS])
OTHER_SIDE = np.r_[np.arange(12) ^ 1, CHEST, PELVIS]
NODES, CHANNELS = len(PARENTS), 17
ARMS = np.arange(NODES) < HIPS[0]
PLACE, SPEED = slice(6, 9), slice(9, 12)  # among the channels

_NODES = np.vstack([np.eye(12), np.eye(12)[SHOULDERS].mean(0), np.eye(12)[HIPS].mean(0)]).astype(np.float32)
_BONES = _NODES - _NODES[PARENTS]
_LENGTHS = np.array([0.175, 0.175, 0.275, 0.275, 0.25, 0.25, 0.085, 0.085, 0.4, 0.4, 0.4, 0.4, 0.5, 0])
_STEP = np.eye(NODES)[PARENTS] * (PARENTS < CHEST)[:, None]
_CHAINS = ((np.eye(NODES) + _STEP + _STEP @ _STEP) * _LENGTHS).astype(np.float32)  # arms hang from the chest
_UP = np.array([0, 1, 0], np.float32)


def describe(ticks: Floats) -> Floats:
    """Ticks [T, ..., 12, 4] of x, y, z and whether seen -> features [T, ..., NODES, CHANNELS].

    The first tick counts as standing still. Arms are placed in the chest's frame, so that they look the same on a
    dancing body, and the rest in a level frame that faces where she does.
    """
    points = ticks[..., :3]
    bones = unit(_BONES @ points)
    shoulders = bones[..., SHOULDERS[0], :]
    facing = rot.from_axes(shoulders + bones[..., HIPS[0], :], np.broadcast_to(_UP, shoulders.shape))
    level, upright = bones @ facing, bones @ rot.from_axes(shoulders, bones[..., CHEST, :])
    own = np.where(ARMS[:, None], upright, level)
    place = _CHAINS @ own

    features = np.zeros((*place.shape[:-1], CHANNELS), np.float32)
    features[..., 0:3], features[..., 3:6], features[..., PLACE] = level, upright, 2 * place
    features[1:, ..., SPEED] = 10 * (place[1:] - place[:-1])
    features[1:, ..., 12:15] = 3 * (own[1:] - own[:-1])
    features[..., 15:16] = 2 * length(place - place.take(OTHER_SIDE, -2))
    features[..., :12, 16] = 1 - ticks[..., 3]
    # The pelvis has no bone, so it tells how she travels and turns.
    pelvis = _NODES[PELVIS:] @ points
    features[1:, ..., PELVIS:, SPEED] = 2 * np.tanh(6 * (pelvis[1:] - pelvis[:-1]) @ facing[1:])
    features[1:, ..., PELVIS, 15] = 3 * np.vecdot(facing[:-1, ..., 0], facing[1:, ..., 2])
    return features


def observe(positions: Floats, inferred: Bools | None) -> Floats:
    """Joints [..., 22, 3] -> [..., 12, 4], as `describe` takes them, but NaN where a position is unknown."""
    limbs = np.ones((*positions.shape[:-2], len(LIMBS), 4), np.float32)
    limbs[..., :3] = positions.take(LIMBS, -2)
    if inferred is not None:
        limbs[..., 3] = ~inferred.take(LIMBS, -1)
    return limbs


class Ticker:
    """Turns frames at any rate into ticks at `RATE`."""

    def __init__(self) -> None:
        self.time = -np.inf  # of the last frame that was used
        self._limbs = np.zeros((len(LIMBS), 4), np.float32)
        self._due = 0.0

    def step(self, time: float, limbs: Floats) -> Iterator[tuple[Floats, bool]]:
        """Each tick [12, 4] up to `time`, and whether it is the first after a gap. `limbs` come from `observe`."""
        fresh = not 0 <= time - self.time <= LONGEST_GAP
        if not np.isfinite(limbs).all():
            known = np.asarray(np.isfinite(limbs).all(1))
            if not known[SHOULDERS + HIPS].all():
                return
            limbs = self._fill(limbs, known, fresh)
        before, then = (limbs, time - 1) if fresh else (self._limbs, self.time)
        self.time, self._limbs, self._due = time, limbs, time if fresh else self._due
        while self._due <= time + 1e-3:
            yield limbs + (before - limbs) * max((time - self._due) / max(time - then, 1e-6), 0), fresh
            self._due += 1 / RATE

    def _fill(self, limbs: Floats, known: Bools, fresh: bool) -> Floats:
        """An unknown bone stays as it last was, or hangs down."""
        filled = limbs.copy()
        for node in np.flatnonzero(~known):
            bone = (0, -_LENGTHS[node], 0, 0) if fresh else self._limbs[node] - self._limbs[PARENTS[node]]
            filled[node] = filled[PARENTS[node]] + bone
            filled[node, 3] = 0
        return filled


def ticks_of(motion: Motion) -> Floats:
    """A whole take as ticks [T, 12, 4], with its gaps closed up. There are none if she is never seen."""
    ticker = Ticker()
    frames = zip(motion.times.tolist(), observe(motion.positions, motion.inferred), strict=True)
    ticks = [tick for time, limbs in frames for tick, _ in ticker.step(time, limbs)]
    return np.array(ticks, np.float32).reshape(-1, len(LIMBS), 4)


def mirror(ticks: Floats) -> Floats:
    """[..., 12, 4]: the same movement done on the other side."""
    mirrored: Floats = ticks.take(OTHER_SIDE[:12], -2) * np.array([-1, 1, 1, 1], np.float32)
    return mirrored


def resample(ticks: Floats, at: Floats) -> Floats:
    """Ticks [T, 12, 4] at fractional tick numbers, holding the first and the last beyond the ends."""
    return interpolate(np.arange(len(ticks), dtype=float), ticks, at).astype(np.float32)
