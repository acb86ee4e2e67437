"""Pose flow: the motion between frames undoes left-right swaps and exposes outliers.

A detector may mislabel a body in a few ways. For each, we keep the cheapest story of the frames so far that ends in
it, as in Viterbi decoding, and answer with the cheapest of all. A story pays for limbs that jump, and for every second
that it contradicts the detector. So a real turn, which is smooth, costs nothing, and no mistake of ours can last.
"""

import math

import numpy as np

from vr_bridge.body.arrays import Floats, fade
from vr_bridge.body.landmarks import OTHER_LANDMARK, Landmark, landmark_pair
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.figure import pixels_per_metre

# The first and last landmark that are swapped; the price of starting to believe it, and of each second of belief.
_SWAPS = [
    (Landmark.Nose, Landmark.Nose, 0.45, 0.0),  # none
    (Landmark.Nose, Landmark.RightToe, 1.5, 11.0),
    (Landmark.Nose, Landmark.RightThumb, 2.1, 11.5),
    (Landmark.LeftElbow, Landmark.RightThumb, 1.7, 25.0),
    (Landmark.LeftHip, Landmark.RightToe, 2.3, 11.0),
    (Landmark.LeftKnee, Landmark.RightToe, 1.8, 11.0),
]
# What is compared: how much each pair counts, and how fast, in m/s, the line between them may do the unforeseen.
_PAIRS = {
    "Shoulder": (2.0, 3.0),
    "Elbow": (1.0, 3.5),
    "Wrist": (1.0, 5.3),
    "Hip": (0.6, 3.0),
    "Knee": (1.0, 2.0),
    "Ankle": (1.0, 2.5),
}
_LONGEST_GAP = 0.35  # s; after a longer one, the past says nothing
_NOISE = 0.06  # m
_SPIKE = 0.2, 4.0  # m, and m/s on top: how far a landmark can be from anywhere it was expected
_DOUBTED = 0.1  # what is left of an outlier's visibility

_MARKS = np.arange(len(Landmark))
_ORDERS = np.array(
    [np.where((first <= _MARKS) & (last >= _MARKS), OTHER_LANDMARK, _MARKS) for first, last, _, _ in _SWAPS]
)
_ONSET, _RENT = np.array([swap[2:] for swap in _SWAPS]).T
_CHANGE = (1 - np.eye(len(_SWAPS))) * _ONSET  # [from, to]
_LEFT, _RIGHT = np.array([landmark_pair(part) for part in _PAIRS]).T
_WEIGHTS, _AGILITY = np.array(list(_PAIRS.values())).T
_SIGNS = np.where(_ORDERS[:, _LEFT] == _LEFT, 1.0, -1.0)  # [swaps, pairs]
_TRUNK = np.array(landmark_pair("Shoulder") + landmark_pair("Hip"))


class PoseFlow:
    """For one dancer. It moves no point: it exchanges labels, and lowers the visibility of outliers."""

    def __init__(self) -> None:
        self._time, self._scale = -math.inf, 1.0

    def step(self, keypoints: Keypoints) -> Keypoints:
        dt, self._time = keypoints.time - self._time, keypoints.time
        self._scale += (pixels_per_metre(keypoints) - self._scale) * fade(dt, 0.3)
        # Points are complex numbers here, which halves the number of NumPy calls.
        points, visibility = keypoints.points @ (1, 1j), keypoints.visibility
        spans = (points[_LEFT] - points[_RIGHT]) / self._scale * _SIGNS
        seen = np.minimum(visibility[_LEFT], visibility[_RIGHT])
        if not 0 < dt <= _LONGEST_GAP:
            self._costs = np.where(_RENT > 0, _ONSET, 0.0)  # her first frame is no surer than any other
            self._spans, self._rates, self._known = spans, np.zeros_like(spans), seen > 0
            self._last = self._before = np.where(visibility > 0, points, np.nan)
            return keypoints
        order = _ORDERS[self._choose(spans, seen, keypoints.depth, dt)]
        visibility = self._doubt_spikes(points[order], visibility[order], dt)
        # Depth stays: when BlazePose swaps two limbs in the picture, it still has each one's depth about right.
        return Keypoints(keypoints.time, keypoints.image_size, keypoints.points[order], visibility, keypoints.depth)

    def _choose(self, spans: Floats, seen: Floats, depth: Floats | None, dt: float) -> int:
        """`spans` [swaps, pairs] run from the right landmark to the left, in metres."""
        # A pair that lies along the line of sight is the quickest to change sides in a real turn.
        end_on = 0.15 if depth is None else np.abs(depth[_LEFT] - depth[_RIGHT])
        leeway = _NOISE + _AGILITY * max(dt, 1 / 30) * (1 + 2.5 * end_on)
        known = seen > 0
        usable, self._known = known & self._known, known
        expected = self._spans + self._rates * min(dt, 0.1)
        surprise = np.log1p((np.abs(spans - expected[:, None]) / leeway) ** 2)  # [from, to, pairs]
        costs = self._costs[:, None] + _CHANGE + surprise @ (_WEIGHTS * (0.3 + 0.7 * seen) * usable)
        origins, cheapest = costs.argmin(0), costs.min(0) + _RENT * dt
        best = int(cheapest.argmin())
        self._costs = cheapest - cheapest[best]
        misses = (spans - expected[origins]) * usable
        self._spans = spans - misses * (1 - fade(max(dt, 1 / 30), 0.018))
        self._rates = self._rates[origins] * (1 - fade(dt, 0.16)) + misses * (0.25 / max(dt, 1 / 60))
        return best

    def _doubt_spikes(self, points: Floats, visibility: Floats, dt: float) -> Floats:
        """A point is doubted for one frame only: if it stays in its new place, it was the old one that was wrong."""
        last, before = self._last, self._before
        self._last, self._before = np.where(visibility > 0, points, np.nan), last
        drift = (self._last - last)[_TRUNK].sum() / 4
        miss = np.abs(self._last - np.array([last, before, 2 * last - before, last + drift]))
        spikes = np.fmin.reduce(miss) > (_SPIKE[0] + _SPIKE[1] * dt) * self._scale
        return np.where(spikes, visibility * _DOUBTED, visibility)
