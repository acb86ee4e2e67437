"""The `.npz` file of a model that was fitted to examples: a grader, or a studio's moves."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from vr_bridge.errors import BridgeError
from vr_bridge.formats.npz import Arrays, check_version, read_arrays, write_arrays

VERSIONS = {"grader": 1, "moves": 2}  # version 1 of moves is the same, but its cutter has exactly 1,024 patterns
Model = TypeVar("Model")


def kind_of(path: Path) -> str:
    """Which of the two a file is: "grader" or "moves". For any other `.npz` file it is empty."""
    return str(read_arrays(path, ("fitted",)).get("fitted", ""))


def check_kind(path: Path, kind: str) -> None:
    if kind_of(path) != kind:
        raise BridgeError(f"{path} was not made by 'vr-bridge train {kind}'.")


def write_fitted(path: Path, kind: str, arrays: dict[str, Any]) -> None:
    write_arrays(path, {"fitted": kind, "fitted_version": VERSIONS[kind], **arrays})


def read_fitted(path: Path, kind: str, names: Iterable[str], build: Callable[[Arrays], Model]) -> Model:
    """`build` makes the model and tries it once, so that arrays which do not fit together are found here."""
    check_kind(path, kind)
    arrays = read_arrays(path, ("fitted_version", *names))
    check_version(path, arrays, "fitted_version", VERSIONS[kind], f"{kind} file")
    try:
        if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f"):
            raise ValueError("not finite")
        with np.errstate(all="raise", under="ignore"):
            return build(arrays)
    except Exception as error:  # ONNX Runtime's errors have no base of their own
        raise BridgeError(f"{path} is damaged. Make it again with 'vr-bridge train {kind}'.") from error
