"""What a person wears, as samples of colour, and how much light she has."""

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


_THIGH = np.array([landmark_pair("Hip"), landmark_pair("Knee")])
_WEIGHTS = _sample_weights()
# From differences in log red, green and blue to units of "looks like somebody else". Shade counts for little.
_CONTRAST = np.array([[1, -1, 0], [0.58, 0.58, -1.15], [0.16, 0.16, 0.16]]).T / 0.33


@dataclass(frozen=True, slots=True)
class Appearance:
    clothes: Floats  # [garments, samples, 3] in units of contrast: the top, and the trousers if they are seen
    surroundings: Floats  # [3] likewise
    dark: bool  # the room is, or she is a silhouette against it

    @classmethod
    def of(cls, picture: Image, places: Floats, visibility: Floats) -> "Appearance":
        """From an RGB picture of her, in pixels of about a centimetre, and her landmarks [33, 2] in those."""
        height, width, _ = picture.shape
        cells = (_WEIGHTS @ places).astype(int) % (width, height)
        pixels = picture[cells[:, 1], cells[:, 0]].reshape(3, _SAMPLES, 3)
        around = np.sort(picture[:: height // 12, :: width - 1].reshape(-1, 3), axis=0)
        # Thighs that point at the camera, as when she sits, show mostly hands and chair.
        thigh = math.dist(*places[_THIGH].sum(1).tolist()) / 2
        garments = 2 if thigh > 30 and visibility[_THIGH[1]].sum() > 0.6 else 1
        brightest = int(pixels.max())
        dark = brightest < 50 or (brightest < 140 and int(around[-3].max()) < 90)
        return cls(_to_contrast(pixels[:garments]), _to_contrast(around[len(around) // 2]), dark)

    def difference(self, other: "Appearance") -> float:
        """Past 1, these are probably two people. A change of light, which her surroundings share, does not count."""
        plain = _mismatch(self.clothes, other.clothes)
        if plain < 0.5:
            return plain
        return min(plain, _mismatch(self.clothes - self.surroundings + other.surroundings, other.clothes))


def _to_contrast(colours: Image) -> Floats:
    contrast: Floats = np.log(colours + 35.0) @ _CONTRAST
    return contrast


def _mismatch(known: Floats, seen: Floats) -> float:
    """Two garments match when a quarter of each does, so stripes, a print or an arm across her change nothing."""
    known, seen = known[: len(seen)], seen[: len(known)]
    squares = np.vecdot(seen, seen)[..., None] + np.vecdot(known, known)[:, None] - 2 * seen @ known.mT
    quarter = _SAMPLES // 4 - 1
    each = np.sort(np.sort(squares)[..., quarter])[:, quarter].tolist()
    return math.sqrt(abs(0.6 * each[0] + 0.4 * min(each[-1], each[0] + 2)))  # thighs alone are too easily hidden


class Wardrobe:
    """The ways that one person has looked: from the front and the back, in light and shade."""

    def __init__(self) -> None:
        self._views: list[Appearance] = []
        self._pending: Appearance | None = None
        self._added = -math.inf

    def difference(self, seen: Appearance) -> float:
        least = math.inf if self._views else 0.0
        for view in self._views:
            least = min(least, view.difference(seen))
            if least < 0.25:
                break
        return least

    def learn(self, seen: Appearance, time: float, difference: float) -> None:
        """A new view must last, so that somebody who slides in front of her cannot lead it to his own colours."""
        if time - self._added < 0.4:
            return
        pending, self._added = self._pending, time
        new = not self._views or difference > 0.35 or len(seen.clothes) > len(self._views[0].clothes)
        self._pending = seen if new else None
        if new and (not self._views or (pending and pending.difference(seen) < 0.35)):
            self._views.insert(0, seen)
            if len(self._views) > _VIEWS:
                del self._views[-2]  # the first view of all is kept

    def resembles(self, other: "Wardrobe") -> bool:
        """Whether clothes cannot tell the two apart. With no picture, they never can."""
        return not other._views or self.difference(other._views[0]) < 1

    def adopt(self, other: "Wardrobe") -> None:
        self._views = other._views[:1] + self._views[1 - _VIEWS :]
