"""Stretches of motion on ever different bodies, with joints hidden as trackers lose them."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from vr_bridge.body import retarget
from vr_bridge.body.arrays import Bools, Floats, interpolate, length
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import FLIP
from vr_bridge.edit.sketch import CHAINS, JOINTS, OTHER_SIDE, RATE

FRAMES = 120
_LIMBS = np.array([(2, 5, 9, 9), (3, 6, 10, 10), (0, 7, 11, 13), (1, 8, 12, 14)])  # from the trunk outward
_LOSSES = {(2,): 0.34, (1, 2): 0.54, (1,): 0.04, (0, 1, 2): 0.08}  # places along a limb, and how often they go


class Reel:
    """All the takes end to end, at the standard size and rate. Each set comes with its share of the training time."""

    def __init__(self, sets: Iterable[tuple[float, list[Motion]]]) -> None:
        takes, chances = [], []
        for share, motions in sets:
            made = [_even(motion) for motion in motions if np.ptp(motion.times) > 1]
            frames = np.array([len(take) for take in made])
            takes += made
            chances += list(share * frames / frames.sum())
        self._lengths = np.array([len(take) for take in takes])
        self._starts, self._chances = self._lengths.cumsum() - self._lengths, np.array(chances) / sum(chances)
        self._has = np.array([np.isfinite(take).all((0, 2)) for take in takes])
        self._positions = np.nan_to_num(np.concatenate(takes))

    def draw(self, count: int, random: Generator) -> tuple[Floats, Bools, Bools]:
        """Positions [count, FRAMES, 15, 3], which joints each has [count, 15], and which run backward."""
        takes = random.choice(len(self._chances), count, p=self._chances)
        last, backward = self._lengths[takes, None] - 4, random.random(count) < 0.4
        played = np.exp(random.normal(0, 0.17, (count, 1))) * np.arange(FRAMES)
        played += random.random((count, 1)) * np.maximum(last - played[:, -1:], 0)
        played = last - abs(played % (2 * last) - last)  # a short take is played to and fro
        played[backward] = played[backward, ::-1]
        t = (played % 1).astype(np.float32)[..., None]
        spline = np.stack([-t * (1 - t) ** 2, 2 + t * t * (3 * t - 5), t * (1 + t * (4 - 3 * t)), t * t * (t - 1)], -1)
        rows = self._positions.reshape(-1, len(JOINTS) * 3)
        around = rows[(self._starts[takes, None] + played.astype(int))[..., None] + np.arange(4)]
        positions, has = (spline / 2 @ around).reshape(count, FRAMES, -1, 3), self._has[takes]
        mirrored = random.random(count) < 0.5
        positions[mirrored], has[mirrored] = positions[mirrored][:, :, OTHER_SIDE] * FLIP, has[mirrored][:, OTHER_SIDE]
        return _on_another_body(positions, random), has, backward


def _even(motion: Motion) -> Floats:
    times = np.arange(motion.times[0], motion.times[-1], 1 / RATE)
    positions = interpolate(motion.times, motion.positions[:, JOINTS], times)
    return (positions / retarget.size(motion.positions)).astype("f4")


def _on_another_body(positions: Floats, random: Generator) -> Floats:
    """Other proportions, and each limb bone carried a little differently."""

    def factor(spread: float, pairs: int = 1) -> Floats:
        drawn = np.exp(random.normal(0, spread, (len(positions), 1, pairs, 1))).astype(np.float32)
        return drawn.repeat(2, 2) if pairs > 1 else drawn

    hips, shoulders = (positions[:, :, pair : pair + 2].mean(2, keepdims=True) for pair in (0, 2))
    body = np.empty_like(positions)
    top = hips + (shoulders - hips) * factor(0.1)
    body[:, :, :2] = hips + (positions[:, :, :2] - hips) * np.maximum(factor(0.35), 0.85)
    body[:, :, 2:4] = top + (positions[:, :, 2:4] - shoulders) * factor(0.1)
    body[:, :, 4:5] = top + (positions[:, :, 4:5] - shoulders) * factor(0.2)
    for joints, parents in CHAINS:
        bones = positions[:, :, joints] - positions[:, :, parents]
        warps = (np.eye(3) + random.normal(0, 0.06, (len(bones), len(parents), 3, 3))).astype(np.float32)
        warped = (bones.swapaxes(1, 2) @ warps).swapaxes(1, 2)
        scale = length(bones) / (length(warped) + 1e-6) * factor(0.07, len(parents) // 2)
        body[:, :, joints] = body[:, :, parents] + warped * scale
    return body


def hide(has: Bools, random: Generator) -> Bools:
    """[count, FRAMES, 15]: the joints that stay seen."""
    seen = has[:, None].repeat(FRAMES, 1)
    losses = [*_LOSSES]

    def stretch(start: int) -> slice:
        kind = random.random()
        long = 34 + kind % 0.01 * 9e3  # up to the whole stretch, by the same draw
        frames = random.integers(12, 34) if kind < 0.8 else random.integers(2, 12) if kind < 0.93 else long
        return slice(max(start, 0), max(start + int(frames), 0))

    for take in seen:
        take[:, 4] &= random.random() > 0.2
        take[:, 13:] &= random.random() > 0.3
        for limb in _LIMBS:
            frames = stretch(int(random.integers(-8, 55)))
            while frames.start < FRAMES - 12 or (frames.start < FRAMES and random.random() < 0.3):
                places = losses[int(np.searchsorted(np.cumsum([*_LOSSES.values()]), random.random() * 0.999))]
                take[frames, limb[[*places]]] = False
                take[frames, limb[3]] &= not (2 in places and random.random() < 0.8)
                frames = stretch(frames.stop + int(random.integers(5, 75)))
        if (kind := random.random()) < 0.12:
            take &= random.random(take.shape) > random.uniform(0.05, 0.45)
        elif kind < 0.2:
            take[stretch(int(random.integers(FRAMES)))] = False
        elif kind < 0.32:
            take[stretch(int(random.integers(FRAMES))), random.random(len(JOINTS)) < 0.3] = False
        elif kind < 0.35:
            take[:, random.choice(_LIMBS, 2)[:, random.integers(1, 3) :]] = False
    return seen
