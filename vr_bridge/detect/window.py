"""The part of a dancer's square that she fills. The landmark network's costliest layers see nothing else."""

import math
from typing import NamedTuple

import numpy as np

from vr_bridge.body.arrays import Floats

CELLS = 32  # along a side of the square, which is about 2.5 m
_MARGIN = 2.4  # cells round her landmarks, for her flesh and some background
_SPEED = 15.0  # cells a second that a limb may go beyond where it was heading
_SLACK = 2.5  # cells by which a side may be too far out before it is moved; a restless window shakes the landmarks
_NEAREST = 1.5  # cells from a side, within which a landmark may really be beyond it


class Window(NamedTuple):
    """In cells of the square."""

    left: int = 0
    top: int = 0
    right: int = CELLS
    bottom: int = CELLS

    @property
    def placement(self) -> Floats:
        """[3, 3]: takes (x, y, 1), from 0 to 1 across the window, to the same across the square."""
        left, top, right, bottom = (side / CELLS for side in self)
        return np.array([[right - left, 0, left], [0, bottom - top, top], [0, 0, 1]])

    def spread(self, cells: Floats) -> Floats:
        """Features [rows, columns, N] of the window -> those of a whole square, with more of her background round it.

        The outermost cells are dropped, as they say "the picture ends here" more than anything else.
        """
        if self == WHOLE:
            return cells
        square = np.empty((CELLS, CELLS, cells.shape[2]), cells.dtype)
        square[:] = np.rint(cells[2:-2, 1 :: cells.shape[1] - 3].mean((0, 1), np.float32))
        left, top, right, bottom = self.left > 0, self.top > 0, self.right < CELLS, self.bottom < CELLS
        inner = cells[top : len(cells) - bottom, left : cells.shape[1] - right]
        square[self.top + top : self.bottom - bottom, self.left + left : self.right - right] = inner
        return square

    def holds(self, places: Floats) -> bool:
        """Whether landmarks [N, 2], from 0 to 1 across the square, keep clear of the sides that hide something."""
        return all(have >= need for have, need in zip(self._reach, _reach(places, _NEAREST), strict=True))

    def following(self, places: Floats, dt: float) -> "Window":
        """The window for landmarks that are expected about here, `dt` seconds after they were seen."""
        wanted = zip(self._reach, _reach(places, _MARGIN + _SPEED * dt), strict=True)
        left, top, right, bottom = (have if 0 <= have - need <= _SLACK else math.ceil(need) for have, need in wanted)
        return Window(-left, -top, right, bottom)

    @property
    def _reach(self) -> tuple[int, int, int, int]:
        return -self.left, -self.top, self.right, self.bottom


WHOLE = Window()


def _reach(places: Floats, margin: float) -> list[float]:
    """How far out the four sides must be, each counted outward. The hips, in the middle, are always inside."""
    across, down = places.T.tolist()
    return [
        *(min(margin - CELLS * min(0.5, *each), 0) for each in (across, down)),
        *(min(margin + CELLS * max(0.5, *each), CELLS) for each in (across, down)),
    ]
