"""Files of plain arrays, which joints, libraries and taught gestures are kept in."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing

LARGEST_UNPACKED = 1 << 30  # bytes; about seven hours at 60 fps

Arrays = dict[str, NDArray[Any]]


def read_arrays(path: Path, names: tuple[str, ...]) -> Arrays:
    """Those of the named arrays that a `.npz` file has. Nothing is ever unpickled."""
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as packed, np.lib.npyio.NpzFile(file) as archive:
            if sum(entry.file_size for entry in packed.infolist()) > LARGEST_UNPACKED:
                raise BridgeError(f"{path} unpacks to more than 1 GiB. Split it into shorter takes.")
            return {name: np.asarray(archive[name]) for name in names if name in archive}
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except BridgeError:
        raise
    except Exception as error:  # zipfile, its codecs and the parser of array headers each have errors of their own
        raise BridgeError(f"{path} is damaged, or is not a .npz file of plain arrays: {error}.") from error


def write_arrays(path: Path, arrays: dict[str, Any], compressed: bool = True) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        (np.savez_compressed if compressed else np.savez)(file, allow_pickle=False, **arrays)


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


def check_version(path: Path, arrays: Arrays, name: str, newest: int, kind: str) -> None:
    """Refuses a `kind` of file whose array `name` says that a later vr-bridge wrote it."""
    if name in arrays and (version := numbers(path, arrays, name)) > newest:
        raise BridgeError(f"{path} is a version {version:g} {kind}. Update vr-bridge to read it.")
