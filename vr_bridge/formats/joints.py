"""The joints file: a `.npz` of plain arrays."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import LIMBS, NAMES
from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing

VERSION = 1
LARGEST_UNPACKED = 1 << 30  # bytes; about seven hours at 60 fps

Arrays = dict[str, NDArray[Any]]


def read_arrays(path: Path, names: tuple[str, ...]) -> Arrays:
    """Those of the named arrays that a `.npz` file has. Nothing is ever unpickled."""
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as packed, np.lib.npyio.NpzFile(file) as archive:
            if sum(entry.file_size for entry in packed.infolist()) > LARGEST_UNPACKED:
                raise BridgeError(f"{path} unpacks to more than 1 GiB. Split it into shorter takes.")
            return {name: np.asarray(archive[name]) for name in names if name in archive}
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise BridgeError(f"{path} is damaged, or is not a .npz file of plain arrays: {error}.") from error


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def numbers(path: Path, arrays: Arrays, name: str, *shape: int | None) -> NDArray[np.float64]:
    """One array as floats, checked against a shape in which None stands for any size."""
    if name not in arrays:
        raise BridgeError(f"{path} has no `{name}` array.")
    array = arrays[name]
    fits = array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
    if not fits or array.dtype.kind not in "fiub":
        wanted = ", ".join("any" if size is None else str(size) for size in shape)
        raise BridgeError(f"{path}: `{name}` must be numbers of shape [{wanted}], not {array.dtype} {[*array.shape]}.")
    return np.where(np.isfinite(array), array, np.nan).astype(float)


def read_joints(path: Path) -> Motion:
    """Any subset of the joints that has the limbs, in any order. Joints with other names are left out."""
    wanted = ("version", "times", "joint_names", "positions", "rotations", "confidence", "inferred", "contacts")
    arrays = read_arrays(path, wanted)
    if "version" in arrays and (version := numbers(path, arrays, "version")) > VERSION:
        raise BridgeError(f"{path} is a version {version:g} joints file. Update vr-bridge to read it.")
    times = numbers(path, arrays, "times", None)
    if not len(times) or np.isnan(times).any() or (np.diff(times) <= 0).any():
        raise BridgeError(f"{path}: `times` must have at least one frame, and rise from each frame to the next.")
    names = arrays.get("joint_names", np.array([])).astype(str).ravel().tolist()
    if missing := [NAMES[joint] for joint in LIMBS if NAMES[joint] not in names]:
        raise BridgeError(f"{path}: `joint_names` lacks {', '.join(missing)}.")
    columns = [names.index(name) if name in names else len(names) for name in NAMES]

    def by_joint(name: str, absent: float, *shape: int) -> NDArray[np.float64]:
        array = numbers(path, arrays, name, len(times), len(names), *shape)
        return np.concatenate([array, np.full_like(array[:, :1], absent)], 1)[:, columns]

    return Motion(
        times,
        by_joint("positions", np.nan, 3),
        by_joint("rotations", np.nan, 4) if "rotations" in arrays else None,
        by_joint("confidence", 0) if "confidence" in arrays else None,
        by_joint("inferred", 1) > 0 if "inferred" in arrays else None,
        numbers(path, arrays, "contacts", len(times), 2) > 0 if "contacts" in arrays else None,
    )


def write_joints(path: Path, motion: Motion) -> None:
    columns = {name: array for name, array in vars(motion).items() if array is not None}
    compact = {name: array if array.dtype == bool else array.astype(np.float32) for name, array in columns.items()}
    write_arrays(path, {**compact, "times": motion.times, "joint_names": np.array(NAMES), "version": VERSION})
