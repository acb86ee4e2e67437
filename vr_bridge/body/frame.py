"""One picture, kept as its source made it. Only the part that somebody looks at is turned, scaled and converted."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from vr_bridge.body.arrays import Floats, Image
from vr_bridge.errors import BridgeError

_AS_IS = np.eye(3, 4)
_REVERSED = _AS_IS[::-1].copy()
# [quarter turns] -> the matrix that takes a place in the upright picture to the stored one, both from 0 to 1.
_UNTURN = np.array(
    [
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[0, -1, 1], [1, 0, 0], [0, 0, 1]],
        [[-1, 0, 1], [0, -1, 1], [0, 0, 1]],
        [[0, 1, 0], [-1, 0, 1], [0, 0, 1]],
    ],
    float,
)
_UNMIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Frame:
    """A picture and its capture time. Make one with `from_rgb` or `from_bgr`; neither copies the array.

    `size`, `crop` and `rgb` all describe the upright picture: turned, unmirrored, and with square pixels.
    """

    time: float  # seconds
    planes: tuple[Image, ...]  # one [H, W, 3], or a decoder's Y, U and V of 8 or 10 bits, each at its own size
    to_rgb: Floats  # [3, 4] from the three stored channels and 1
    turns: int = 0  # quarter turns anticlockwise that set the stored picture upright
    pixel_aspect: float = 1.0  # a stored pixel's width over its height
    mirrored: bool = False  # whether the source shows the dancer as a mirror would

    @classmethod
    def from_rgb(cls, picture: Image, time: float, mirrored: bool = False) -> "Frame":
        """From a uint8 array [height, width, 3]."""
        return cls(time, (_checked(picture),), _AS_IS, mirrored=mirrored)

    @classmethod
    def from_bgr(cls, picture: Image, time: float, mirrored: bool = False) -> "Frame":
        """From a uint8 array [height, width, 3] in OpenCV's order of colours."""
        return cls(time, (_checked(picture),), _REVERSED, mirrored=mirrored)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        height, width = self.planes[0].shape[:2]
        width = max(1, round(width * self.pixel_aspect))
        return (height, width) if self.turns % 2 else (width, height)

    def crop(self, placement: Floats, size: tuple[int, int]) -> Image:
        """An RGB picture of this width and height. Beyond the frame, its edge is repeated.

        `placement` [2, 3] takes (x, y, 1) in the result, from 0 to 1 across it, to pixels of the frame.
        """
        import cv2

        turned = _UNTURN[self.turns % 4] @ _UNMIRROR if self.mirrored else _UNTURN[self.turns % 4]
        stored = turned[:2, :2] / self.size @ placement
        stored[:, 2] += turned[:2, 2]
        first, *chroma = self.planes
        picture = _sample(first, stored, size)
        if chroma:
            half = (size[0] + 1) // 2, (size[1] + 1) // 2
            picture = cast(Image, cv2.merge([picture, *(cv2.resize(_sample(c, stored, half), size) for c in chroma)]))
        return picture if self.to_rgb is _AS_IS else cast(Image, cv2.transform(picture, self.to_rgb))

    def rgb(self, size: tuple[int, int] | None = None) -> Image:
        """The whole picture as a new array [height, width, 3], at its own size or another."""
        return self.crop(np.diag([*self.size, 0.0])[:2], size or self.size)


def _checked(picture: Image | None) -> Image:
    if picture is None:
        raise BridgeError("A frame needs a picture, not None, which is what OpenCV gives when it could read none.")
    if not isinstance(picture, np.ndarray):
        raise BridgeError(f"A frame needs a uint8 array [height, width, 3], not {type(picture).__name__}.")
    if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] != 3 or not picture.size:
        raise BridgeError(f"A frame needs a uint8 array [height, width, 3], not {picture.dtype} {list(picture.shape)}.")
    return picture


def _sample(plane: Image, stored: Floats, size: tuple[int, int]) -> Image:
    """`stored` [2, 3] takes the result to the plane, both from 0 to 1. OpenCV counts from the middle of a pixel."""
    import cv2

    (a, b, x), (c, d, y) = stored.tolist()
    height, width = plane.shape[:2]
    a, b, c, d = a * width / size[0], b * width / size[1], c * height / size[0], d * height / size[1]
    matrix = np.array([[a, b, x * width + (a + b - 1) / 2], [c, d, y * height + (c + d - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    sampled = cv2.warpAffine(plane, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cast(Image, sampled if plane.itemsize == 1 else cv2.convertScaleAbs(sampled, alpha=1 / 4))
