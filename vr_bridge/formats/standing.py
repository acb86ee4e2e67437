"""Which way is up, and how long a unit is, in files that do not say."""

from pathlib import Path

import numpy as np

from vr_bridge.body import retarget
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, length, smoothstep
from vr_bridge.body.floor import THICKNESS
from vr_bridge.body.skeleton import ANKLES, HIPS, KNEES, LIMBS, SHOULDERS, centre
from vr_bridge.errors import BridgeError
from vr_bridge.formats.hints import AXES

_DIRECTIONS = np.r_[rot.IDENTITY, -rot.IDENTITY]  # of AXES
# Metres, centimetres, millimetres and inches, each with the least size, beside the standard figure, that is believed.
# A small figure in inches is more likely an adult in some unit of the exporter's own.
_UNITS = ((1.0, 0.55), (0.01, 0.55), (0.001, 0.55), (0.0254, 0.8))
_LARGEST = 1.3
_SAMPLES = 2000


def metres_per_unit(path: Path, positions: Floats, stated: float = 1.0) -> float:
    """The `stated` unit or another usual one, if she is then of a plausible size; else what makes her the standard."""
    whole = np.isfinite(positions[:, SHOULDERS + HIPS + KNEES + ANKLES]).all((1, 2))
    if not whole.any():
        return stated
    if not (size := retarget.size(positions[whole])) > 0:
        raise BridgeError(f"{path}: the bones have no length.")
    return next((unit for unit, least in ((stated, 0.55), *_UNITS) if least < size * unit < _LARGEST), 1 / size)


def nearest_axis(direction: Floats) -> str:
    return AXES[int((_DIRECTIONS @ direction).argmax())]


def upright(axis: str) -> Floats:
    """[3, 3]: the turn that takes one of AXES to Y."""
    return (
        rot.about("x", np.pi) if axis == "-y" else rot.between(_DIRECTIONS[AXES.index(axis)], rot.IDENTITY[1]).round()
    )


def find_up(positions: Floats, expected: str) -> str:
    """The up axis of a take [T, 22, 3] in metres, whose format or rest pose suggests `expected`.

    Posture alone would stand a dancer who lies down on her feet, so the floor counts for more: along the true axis, her
    lowest joint stays at one height, and that is usually zero.
    """
    frames = positions[np.isfinite(positions[:, LIMBS]).all((1, 2))]
    if not len(frames):
        return expected
    frames = frames[:: len(frames) // _SAMPLES + 1]
    lowest = np.nanmin(frames @ _DIRECTIONS.T - THICKNESS[:, None], 1)
    floor = np.median(lowest, 0)
    wobble = np.percentile(abs(lowest - floor), 70, 0)
    stance = centre(frames, SHOULDERS) - centre(frames, ANKLES)
    # Standing needs no explaining. Lying down is believed only on a floor.
    lying = 1 - smoothstep(np.percentile(stance @ _DIRECTIONS.T / (length(stance) + 1e-9), 85, 0), 0.3, 0.8)
    off_floor = np.minimum(np.maximum(abs(floor) - 0.04, 0) * (1.2 + 1.6 * lying), 0.5)
    unusual = np.array([0 if axis == expected else 0.2 if axis in "yz" else 0.45 for axis in AXES])
    return AXES[int((off_floor + np.minimum(wobble * (8 + 3 * lying), 0.6) + 0.33 * lying + unusual).argmin())]
