"""The part of a dancer's square that she fills. The landmark network's costliest layers see nothing else."""

import math
from typing import NamedTuple

import numpy as np

from vr_bridge.body.arrays import Floats

CELLS = 32  # along a side of the square, which is about 2.5 m
_MARGIN = 2.2  # cells round her landmarks, for her flesh and some background
_SPEED = 15.0  # cells a second that a limb may go beyond where it was heading
_LONGEST = 0.048  # s; in longer, a kick can leave the window so far behind that the network sees a leg elsewhere
_NEAREST = 1.5  # cells from a side, within which a landmark may really be beyond it
_SLACK = 5  # cells by which a window may be too large; a new size costs time, and shakes the landmarks


class Extent(NamedTuple):
    """How far her landmarks reach, in cells of the square in which she was read."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, places: Floats) -> "Extent":
        """From [N, 2], from 0 to 1 across the square."""
        across, down = (places.T * CELLS).tolist()
        return cls(min(across), min(down), max(across), max(down))

    def onward(self, before: "Extent", share: float) -> "Extent":
        """With each side that has moved outward since `before` going on by this share of that."""
        left, top, right, bottom = ((now - then) * share for now, then in zip(self, before, strict=True))
        return Extent(
            self.left + min(left, 0), self.top + min(top, 0), self.right + max(right, 0), self.bottom + max(bottom, 0)
        )


class Window(NamedTuple):
    """In cells of the square."""

    left: int = 0
    top: int = 0
    right: int = CELLS
    bottom: int = CELLS

    @property
    def placement(self) -> Floats:
        """[3, 3]: takes (x, y, 1), from 0 to 1 across the window, to the same across the square."""
        left, top, right, bottom = self
        return np.divide([[right - left, 0, left], [0, bottom - top, top], [0, 0, CELLS]], CELLS)

    def holds(self, extent: Extent) -> bool:
        """Whether her landmarks keep clear of the sides that hide something."""
        left, right = _span(extent.left, extent.right, _NEAREST)
        top, bottom = _span(extent.top, extent.bottom, _NEAREST)
        return self.left <= left and self.top <= top and right <= self.right and bottom <= self.bottom

    def following(self, extent: Extent, dt: float) -> "Window":
        """The window for landmarks that are expected to reach this far, `dt` seconds after they were seen."""
        if dt > _LONGEST:
            return WHOLE
        margin = _MARGIN + _SPEED * dt
        left, right = _cover(self.left, self.right, *_span(extent.left, extent.right, margin))
        top, bottom = _cover(self.top, self.bottom, *_span(extent.top, extent.bottom, margin))
        return Window(left, top, right, bottom)

    def spread(self, cells: Floats) -> Floats:
        """Features [rows, columns, N] of the window -> those of a whole square, with more of her background round it.

        The outermost cells are dropped, as they say "the picture ends here" more than anything else.
        """
        if self == WHOLE:
            return cells
        rows, columns, _ = cells.shape
        beside = cells[2:-2, 1 :: columns - 3]
        square = np.empty((CELLS, CELLS, cells.shape[2]), cells.dtype)
        square[:] = (beside.sum((0, 1)) + len(beside)) // (2 * len(beside))
        left, top, right, bottom = self.left > 0, self.top > 0, self.right < CELLS, self.bottom < CELLS
        inner = cells[top : rows - bottom, left : columns - right]
        square[self.top + top : self.bottom - bottom, self.left + left : self.right - right] = inner
        return square


WHOLE = Window()


def _span(low: float, high: float, margin: float) -> tuple[int, int]:
    """The cells of the square that cover this stretch with a margin, and the hips in the middle."""
    return max(math.floor(min(low, CELLS / 2) - margin), 0), min(math.ceil(max(high, CELLS / 2) + margin), CELLS)


def _cover(start: int, stop: int, low: int, high: int) -> tuple[int, int]:
    """The stretch that covers `low` to `high`, and differs least from the present one."""
    size = stop - start
    if not 0 <= size - (high - low) <= _SLACK:
        size, start = min(high - low + 2, CELLS), low - 1
    start = min(max(start, high - size, 0), low, CELLS - size)
    return start, start + size
