"""What a person wears, as two colours, and how much light she has."""

import math
from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Floats, Image
from vr_bridge.body.landmarks import Landmark, landmark_pair

_SAMPLES = 24  # pixels for each garment
_VIEWS = 6


def _sample_weights() -> Floats:
    """[3 x samples, 33]: places on the trunk, on the thighs, and on the face and hands, as blends of landmarks."""
    weights = np.zeros((3, _SAMPLES, len(Landmark)))
    shoulders, hips, knees = landmark_pair("Shoulder"), landmark_pair("Hip"), landmark_pair("Knee")
    for sample in range(_SAMPLES):
        across, down = 0.2 + 0.2 * (sample % 4), 0.15 + 0.11 * (sample // 4)
        weights[0, sample, shoulders + hips] = np.outer((1 - down, down), (1 - across, across)).ravel()
        side, down = sample % 2, 0.15 + 0.05 * (sample // 2)
        weights[1, sample, [hips[side], knees[side]]] = 1 - down, down
    weights[2] = np.eye(_SAMPLES, len(Landmark))
    return weights.reshape(-1, len(Landmark))


_WEIGHTS = _sample_weights()
# From differences in log red, green and blue to units of "looks like somebody else". Shade counts for little.
_CONTRAST = np.array([[1, -1, 0], [0.58, 0.58, -1.15], [0.16, 0.16, 0.16]]).T / 0.38


@dataclass(frozen=True, slots=True)
class Appearance:
    clothes: Floats  # [2, 3] the top and the trousers, in units of contrast; NaN for one that is not seen
    surroundings: Floats  # [3] likewise
    dark: bool  # the room is, or she is a silhouette against it

    @classmethod
    def of(cls, picture: Image, places: Floats, visibility: Floats) -> "Appearance":
        """From a square RGB picture and her landmarks [33, 2], from 0 to 1 across it."""
        cells = (_WEIGHTS @ places * len(picture)).astype(int)
        pixels = picture[cells[:, 1] % len(picture), cells[:, 0] % len(picture)]
        around = picture[25::51, 25::51].reshape(-1, 3)[:_SAMPLES]
        ranked = np.sort(np.concatenate([pixels[: 2 * _SAMPLES], around]).reshape(3, _SAMPLES, 3), axis=1)
        # The middle half leaves out an arm or a print, and unlike the median is steady on stripes.
        colours = np.log(ranked[:, 6:18].sum(1) / 12 + 35) @ _CONTRAST
        if visibility[Landmark.LeftKnee] + visibility[Landmark.RightKnee] < 0.6:
            colours[1] = np.nan
        return cls(
            colours[:2], colours[2], bool((ranked[2, -2].max() < 90 and pixels.max() < 140) or pixels.max() < 50)
        )

    def difference(self, other: "Appearance") -> float:
        """Past 1, these are probably two people. A change of light, which her surroundings share, does not count."""
        change = self.clothes - other.clothes
        either = np.array([change, change - (self.surroundings - other.surroundings)])
        return min(
            math.sqrt(top if math.isnan(trousers) else 0.6 * top + 0.4 * trousers)
            for top, trousers in np.vecdot(either, either).tolist()
        )


class Wardrobe:
    """The ways that one person has looked: from the front and the back, in light and shade."""

    def __init__(self) -> None:
        self._views: list[Appearance] = []
        self._added = -math.inf

    def difference(self, seen: Appearance) -> float:
        least = math.inf if self._views else 0.0
        for view in self._views:
            least = min(least, view.difference(seen))
            if least < 0.25:
                break
        return least

    def learn(self, seen: Appearance, time: float, difference: float) -> None:
        """Seldom, so that somebody who slides in front of her cannot lead it, step by step, to his own colours."""
        if time - self._added < 0.7:
            return
        self._added = time
        if difference > 0.4 or not self._views or (np.isnan(self._views[0].clothes) > np.isnan(seen.clothes)).any():
            self._views.insert(0, seen)
            if len(self._views) > _VIEWS:
                del self._views[-2]  # the first view of all is kept
