"""Where and when to look for people who are not being followed."""

import math

import numpy as np

from vr_bridge.body.arrays import Image
from vr_bridge.body.frame import Frame
from vr_bridge.detect.networks import PersonDetector
from vr_bridge.detect.region import Region

_STILL_PAUSE = 3.0  # s between looks at a picture in which nothing has changed
_THOROUGH = 8  # looks after the last change before that pause applies


class Search:
    """One look costs about as much as following one dancer for a frame, so each covers only a part of the ways
    that somebody can be missed: small in the picture, lying down, or with no face to be seen.
    """

    def __init__(self, model: bytes) -> None:
        self._detector = PersonDetector(model)
        self._looks = self._unchanged = 0
        self._looked = self._glanced = -math.inf
        self._thumbnail: Image | None = None

    def is_due(self, frame: Frame, pause: float) -> bool:
        if frame.time - self._glanced < pause:
            return False
        self._glanced = frame.time
        # Sums of 16 samples each, so that sensor noise does not pass for movement.
        thumbnail = frame.rgb((96, 64))[..., 1].reshape(16, 4, 24, 4).mean((1, 3)).astype(np.uint8)
        if self._thumbnail is None or np.abs(thumbnail.astype(int) - self._thumbnail).max() > 10:
            self._thumbnail, self._unchanged = thumbnail, 0
        return self._unchanged < _THOROUGH or frame.time - self._looked >= _STILL_PAUSE

    def look(self, frame: Frame) -> list[Region]:
        """Squares in which the person detector sees somebody."""
        width, height = frame.size
        whole = Region(width / 2, height / 2, max(width, height))
        tiles = _tiles(width, height)
        closer = [*tiles, whole._replace(tilt=math.pi / 2), whole._replace(tilt=-math.pi / 2)]
        windows = [closer[self._looks // 2 % len(closer)] if self._looks % 2 else whole]
        if not self._looks:
            windows += tiles[:3]
        self._looks, self._unchanged, self._looked = self._looks + 1, self._unchanged + 1, frame.time
        return [region for window in windows for region in self._detector.find(frame, window)]

    def guess(self, frame: Frame) -> Region:
        """A square where a dancer often is. The detector needs a face, which a headset hides; landmarks don't."""
        width, height = frame.size
        across, down, side = _GUESSES[(self._looks - 1) % len(_GUESSES)]
        return Region(width * across, height * down, min(height, 1.3 * width) * side)


# Shares of the picture: the hips, and the side of the square.
_GUESSES = [(0.5, 0.55, 1.1), (0.5, 0.75, 1.9), (0.33, 0.55, 1.1), (0.5, 0.55, 0.75), (0.67, 0.55, 1.1)]


def _tiles(width: int, height: int) -> list[Region]:
    """Overlapping squares at twice the magnification of the whole picture, the middle one first."""
    side = max(width, height) / 2
    across, down = (
        np.linspace(side / 2, span - side / 2, math.ceil(2 * span / side - 1.3)) if span > 1.15 * side else [span / 2]
        for span in (width, height)
    )
    tiles = [Region(float(x), float(y), side) for x in across for y in down]
    return sorted(tiles, key=lambda tile: math.hypot(tile.x - width / 2, tile.y - height / 2))
