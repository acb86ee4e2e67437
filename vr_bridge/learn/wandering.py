"""Dance that is no move in particular, made by wandering from pose to pose through the shipped pose library."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, Ints, unit
from vr_bridge.body.curves import blur
from vr_bridge.body.skeleton import ANKLES, SHOULDERS, centre, place
from vr_bridge.lift.library import Library, load_library
from vr_bridge.recognize.features import RATE, observe

_TICKS = round(5 * RATE)
_WHIM = 0.25  # how much chance has to say, beside going on in the same direction
_TURN = 0.2  # radians a tick, before smoothing


def wander(count: int, rng: np.random.Generator) -> Floats:
    """Ticks [count, T, 12, 4]. The library has no lean, turn or travel, so she is balanced on her feet, and steps."""
    library = load_library()
    positions = place(library.world[_walks(library, count, rng)], np.zeros(3))
    upright = rot.between(blur(centre(positions, SHOULDERS) / 2 - centre(positions, ANKLES), 1.5), rot.IDENTITY[1])
    turns = rot.about("y", blur(rng.normal(0, _TURN, (_TICKS, count)), 2).cumsum(0))
    positions = blur(positions @ rot.inverse(turns @ upright), 0.8)
    feet = positions[:, :, ANKLES]
    standing = feet[..., 1].argmin(2)[..., None, None]
    slides = np.take_along_axis(np.diff(feet, axis=0, prepend=feet[:1]), standing, 2)
    positions -= slides.cumsum(0) * (1, 0, 1) + np.take_along_axis(feet, standing, 2) * (0, 1, 0)
    return observe(positions, None).swapaxes(0, 1)


def _walks(library: Library, count: int, rng: np.random.Generator) -> Ints:
    """[T, count] poses, each a successor of the last."""
    walks, each = [rng.integers(len(library.keys), size=count)], np.arange(count)
    way = np.zeros_like(library.keys[walks[0]])
    while len(walks) < _TICKS:
        choices = library.successors[walks[-1]]
        steps = library.keys[choices] - library.keys[walks[-1], None]
        chosen = (np.vecdot(unit(steps), unit(way)[:, None]) + _WHIM * rng.gumbel(size=choices.shape)).argmax(1)
        way = way / 2 + steps[each, chosen]
        walks.append(choices[each, chosen])
    return np.array(walks)
