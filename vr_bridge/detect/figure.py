"""A body in one picture, before anyone knows whose it is."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.landmarks import Landmark, landmark_pair
from vr_bridge.body.stream import Keypoints
from vr_bridge.detect.appearance import Appearance
from vr_bridge.detect.region import Region
from vr_bridge.detect.window import Extent

_LEVELS = np.array([landmark_pair(part) for part in ("Ear", "Shoulder", "Hip")])
_DROPS = np.array([0.0, 0.2, 0.7])  # m from the ears down to each level
_SPANS = [("Shoulder", "Hip", 0.5), ("Hip", "Knee", 0.42), ("Knee", "Ankle", 0.42), ("Shoulder", "Elbow", 0.29)]
_STARTS = np.array([mark for start, _, _ in _SPANS for mark in landmark_pair(start)] + [Landmark.LeftShoulder])
_ENDS = np.array([mark for _, end, _ in _SPANS for mark in landmark_pair(end)] + [Landmark.RightShoulder])
_METRES = np.array([metres for _, _, metres in _SPANS for _ in range(2)] + [0.36])


def pixels_per_metre(keypoints: Keypoints) -> float:
    """Roughly, from her second least foreshortened bone."""
    bones = keypoints.points[_STARTS] - keypoints.points[_ENDS]
    known = keypoints.visibility[_STARTS] * keypoints.visibility[_ENDS] > 0
    *_, second, first = sorted((np.hypot(bones[:, 0], bones[:, 1]) / _METRES * known).tolist())
    return float(max(second or first, 1.0))


class Reading(NamedTuple):
    """What a picture tells of her, beyond her keypoints."""

    presence: float  # how sure the landmark network is that somebody is there
    appearance: Appearance
    extent: Extent
    region: Region  # where to read her next


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    keypoints: Keypoints
    spine: Floats  # [3, 2] pixels: between the ears, the shoulders and the hips
    scale: float  # pixels a metre
    reading: Reading | None  # only where there was a picture

    @classmethod
    def of(cls, keypoints: Keypoints, reading: Reading | None = None) -> "Figure":
        known, scale = keypoints.visibility > 0, pixels_per_metre(keypoints)
        if known.all():
            spine = keypoints.points[_LEVELS].sum(1) / 2
        else:
            # A level that is missing is put where it would be if she stood upright, by the shoulders if they are there.
            found = {at: pair[known[pair]] for at, pair in enumerate(_LEVELS) if known[pair].any()} or {2: known}
            levels = {at: keypoints.points[marks].mean(0) for at, marks in found.items()}
            anchor = 1 if 1 in levels else max(levels)
            upright = levels[anchor] + np.outer(_DROPS - _DROPS[anchor], (0, scale))
            spine = np.array([levels.get(at, upright[at]) for at in range(3)])
        return cls(keypoints, spine, scale, reading)

    @property
    def centre(self) -> Floats:
        centre: Floats = (self.spine[1] + self.spine[2]) / 2
        return centre

    @property
    def is_plain(self) -> bool:
        """Real people mostly are. A shape that only passes for one is seldom so for two frames together."""
        return self.reading is None or self.reading.presence > 0.95

    @property
    def prominence(self) -> float:
        """From 0 to 1: how plainly the camera is there for her. She is real, large, central, whole, facing it."""
        width, height = self.keypoints.image_size
        size = min(1.7 * self.scale / min(height, 1.3 * width) / 0.7, 1.0)
        aside = min(abs(2 * float(self.centre[0]) / width - 1), 1.0)
        whole = float((self.keypoints.visibility[Landmark.LeftShoulder :] > 0.3).mean())
        given = float((self.keypoints.visibility[Landmark.LeftShoulder :] > 0).mean())
        left, right = (self.keypoints.points[_LEVELS[1], 0] * self.keypoints.visibility[_LEVELS[1]].all()).tolist()
        turned_away = min(max((right - left) / (0.15 * self.scale), 0.0), 1.0)
        real = min(self.reading.presence / 0.995, 1.0) ** 16 if self.reading else 1.0
        return real * size * (1 - 0.7 * aside) * (1 - 0.25 * turned_away) * (0.6 + 0.4 * whole / max(given, 0.1))

    def gap(self, other: "Figure") -> float:
        """Metres between the two heads and shoulders, or the two trunks, whichever are nearer."""
        head, shoulders, hips = (math.hypot(*offset) for offset in (self.spine - other.spine).tolist())
        return (shoulders + min(head, hips)) / 2 / max(self.scale, other.scale)
