"""A taught gesture, and the `.npz` file in which it is kept and shared."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.errors import BridgeError
from vr_bridge.formats.gesture import built_in
from vr_bridge.formats.npz import check_version, numbers, read_arrays, write_arrays

VERSION = 1
MOST_EXAMPLES = 10
SHORTEST, LONGEST = 5, 120  # ticks in an example of a movement: a third of a second to eight seconds
LONGEST_NAME, LONGEST_HOW = 48, 300
_LARGEST_FILE = 1 << 20  # bytes


@dataclass(frozen=True, eq=False)
class Taught:
    name: str
    held: bool
    examples: tuple[Floats, ...]  # each [T, 12, 4] ticks of the limbs; a held pose has one tick
    tolerance: float  # how far from the examples a match may be
    how: str = ""

    def __post_init__(self) -> None:
        check_name(self.name, self.how)


def check_name(name: str, how: str = "") -> None:
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable() and name == name.strip()):
        rule = f"1 to {LONGEST_NAME} printable characters with no space at either end"
        raise BridgeError(f"A gesture's name is {rule}, not {name[:80]!r}.")
    if name in built_in():
        raise BridgeError(f"{name} is a built-in gesture. Choose another name, such as my_{name}.")
    if len(how) > LONGEST_HOW or not how.isprintable():
        raise BridgeError(f"How to do a gesture is told in one line of at most {LONGEST_HOW} characters.")


def read_taught(path: Path) -> Taught:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise BridgeError(f"{path} is larger than 1 MiB, so it is not a taught gesture.")
        arrays = read_arrays(path, ("taught_version", "name", "how", "held", "tolerance", "lengths", "ticks"))
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    if "taught_version" not in arrays:
        raise BridgeError(f"{path} is not a taught gesture. 'vr-bridge gestures export' writes one.")
    check_version(path, arrays, "taught_version", VERSION, "gesture")
    held, tolerance = bool(numbers(path, arrays, "held")), float(numbers(path, arrays, "tolerance"))
    lengths, ticks = numbers(path, arrays, "lengths", None), numbers(path, arrays, "ticks", None, 12, 4)
    fits = 0 < len(lengths) <= MOST_EXAMPLES and np.isin(lengths, 1 if held else range(SHORTEST, LONGEST + 1)).all()
    if not (fits and lengths.sum() == len(ticks) and (np.abs(ticks) < 1e4).all() and 0 < tolerance < 1):
        raise BridgeError(f"{path} is damaged: its examples are not those of a taught gesture.")
    examples = np.split(ticks.astype(np.float32), np.cumsum(lengths[:-1], dtype=int))
    try:
        return Taught(str(arrays.get("name", "")), held, tuple(examples), tolerance, str(arrays.get("how", "")))
    except BridgeError as error:
        raise BridgeError(f"{path}: {error}") from error


def write_taught(path: Path, taught: Taught) -> None:
    described = {"name": taught.name, "how": taught.how, "held": taught.held, "tolerance": taught.tolerance}
    examples = {"lengths": [len(example) for example in taught.examples], "ticks": np.concatenate(taught.examples)}
    write_arrays(path, {"taught_version": VERSION, **described, **examples})
