"""The joints file: a `.npz` of plain arrays."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import LIMBS, NAMES
from vr_bridge.errors import BridgeError
from vr_bridge.formats.npz import check_version, numbers, read_arrays, write_arrays

VERSION = 1


def read_joints(path: Path) -> Motion:
    """Any subset of the joints that has the limbs, in any order. Joints with other names are left out."""
    wanted = ("version", "times", "joint_names", "positions", "rotations", "confidence", "inferred", "contacts")
    arrays = read_arrays(path, wanted)
    check_version(path, arrays, "version", VERSION, "joints file")
    times = numbers(path, arrays, "times", None)
    if not len(times) or np.isnan(times).any() or (np.diff(times) <= 0).any():
        raise BridgeError(f"{path}: `times` must have at least one frame, and rise from each frame to the next.")
    names = arrays.get("joint_names", np.array([])).astype(str).ravel().tolist()
    if missing := [NAMES[joint] for joint in LIMBS if NAMES[joint] not in names]:
        raise BridgeError(f"{path}: `joint_names` lacks {', '.join(missing)}.")
    columns = [names.index(name) if name in names else len(names) for name in NAMES]

    def by_joint(name: str, absent: float, *shape: int) -> NDArray[np.float64]:
        array = numbers(path, arrays, name, len(times), len(names), *shape)
        if names == [*NAMES]:
            return array
        return np.concatenate([array, np.full_like(array[:, :1], absent)], 1)[:, columns]

    return Motion(
        times,
        by_joint("positions", np.nan, 3),
        by_joint("rotations", np.nan, 4) if "rotations" in arrays else None,
        by_joint("confidence", 0) if "confidence" in arrays else None,
        by_joint("inferred", 1) > 0 if "inferred" in arrays else None,
        numbers(path, arrays, "contacts", len(times), 2) > 0 if "contacts" in arrays else None,
    )


def joints_arrays(motion: Motion) -> dict[str, Any]:
    """What a joints file holds."""
    columns = {name: array for name, array in vars(motion).items() if array is not None}
    compact = {name: array if array.dtype == bool else array.astype(np.float32) for name, array in columns.items()}
    return {**compact, "times": motion.times, "joint_names": np.array(NAMES), "version": VERSION}


def write_joints(path: Path, motion: Motion) -> None:
    """Compressing takes twenty times as long, and saves only a tenth unless there are frames with nobody in them."""
    write_arrays(path, joints_arrays(motion), compressed=bool(np.isnan(motion.positions).mean() > 0.2))
