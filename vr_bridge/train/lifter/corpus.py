"""The motion that the shipped lifter is fitted on."""

import math
from pathlib import Path

import numpy as np

from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.errors import BridgeError
from vr_bridge.formats.motion import motion_files, read_motion
from vr_bridge.mannequin.choreography import improvise
from vr_bridge.train.datasets import takes
from vr_bridge.train.lifter.floorwork import floor_work

_IMPROVISED, _FLOOR_WORK = 900, 250  # takes of 10 to 15 s


def held_out(name: str) -> bool:
    """A few of the training dancers' free dances are kept for choosing the lifter's settings."""
    return "_sFM_" in name and name.endswith(("_ch03.npz", "_ch10.npz"))


def corpus(data: Path, share: float = 1.0) -> list[tuple[float, list[Motion]]]:
    """Sets of takes on the standard figure, each with its share of the training time.

    The folder holds the public sets' zip files, or else any motion files. `share` shortens the generated part.
    """
    random = np.random.default_rng(0)
    recorded = _public_sets(data) if any(data.glob("*.zip")) else _own_files(data)
    improvised = [improvise(random).motion for _ in range(math.ceil(_IMPROVISED * share))]
    return [*recorded, (0.16, improvised), (0.05, [floor_work(random) for _ in range(math.ceil(_FLOOR_WORK * share))])]


def _own_files(folder: Path) -> list[tuple[float, list[Motion]]]:
    if not (paths := motion_files(folder)):
        raise BridgeError(f"{folder} holds neither the public sets' zip files nor any motion files.")
    return [(0.84, [standardize(read_motion(path)) for path in paths])]


def _public_sets(data: Path) -> list[tuple[float, list[Motion]]]:
    dances = {name: standardize(take) for name, take in takes(data, "aistpp/train") if not held_out(name)}
    return [
        (0.28, [take for name, take in dances.items() if "_sBM_" in name]),
        (0.36, [take for name, take in dances.items() if "_sBM_" not in name]),
        (0.13, [standardize(take) for _, take in takes(data, "cmu")]),
        (0.07, [standardize(take) for _, take in takes(data, "ui-prmd")]),
    ]
