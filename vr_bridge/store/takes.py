"""Takes on disk: skeletons only, in files that are only ever added to.

A file is a line that names the format and its version, and then frames of one size. So whatever a kill cuts short is
at most one frame, which the reader leaves out.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vr_bridge.body.arrays import unit
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Pose
from vr_bridge.errors import BridgeError
from vr_bridge.store.home import home
from vr_bridge.store.ids import is_id

_FORMAT = b"vr-bridge take "
HEADER = _FORMAT + b"1\n"
FRAME = np.dtype(
    [
        ("time", "<f8"),
        ("positions", "<f4", (22, 3)),
        ("rotations", "<f2", (22, 4)),
        ("confidence", "<f2", 22),
        ("inferred", "?", 22),
        ("contacts", "?", 2),
    ]
)


def take_path(attempt: str) -> Path:
    if not is_id(attempt):
        raise BridgeError("There is no such attempt.")
    return home() / "takes" / f"{attempt}.take"


def pack(times: Sequence[float], poses: Sequence[Pose | None]) -> bytes:
    """Frames as they are stored. One with no pose says that she was not seen."""
    return pack_motion(Motion.from_poses(times, poses))


def pack_motion(motion: Motion) -> bytes:
    """With its own times. Where it has no confidence, she counts as seen."""
    frames = np.zeros(len(motion), FRAME)
    frames["time"], frames["rotations"], frames["confidence"] = motion.times, np.nan, 1
    for name in (FRAME.names or ())[1:]:
        if (column := getattr(motion, name)) is not None:
            frames[name] = column
    return frames.tobytes()


def unpack(data: bytes) -> Motion:
    """The whole frames, up to the first whose time does not rise: a power cut can leave zeros at the end."""
    frames = np.frombuffer(data, FRAME, len(data) // FRAME.itemsize)
    frames = frames[np.logical_and.accumulate(np.diff(frames["time"], prepend=-np.inf) > 0)]
    time, positions, rotations, confidence = (frames[name].astype(float) for name in (FRAME.names or ())[:4])
    return Motion(time, positions, unit(rotations), confidence, frames["inferred"] != 0, frames["contacts"] != 0)


def begin_take(attempt: str) -> None:
    _write(take_path(attempt), HEADER, os.O_CREAT | os.O_TRUNC)


def add_to_take(attempt: str, frames: bytes) -> None:
    """They are on the disk when this returns. A take that has been deleted does not come back."""
    if (path := take_path(attempt)).exists():
        _write(path, frames, os.O_APPEND)


def read_frames(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            header = file.read(len(HEADER))
            if HEADER.startswith(header):
                return file.read()
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    newer = header.startswith(_FORMAT)
    raise BridgeError(f"{path} is {'from a newer vr-bridge. Update to read it' if newer else 'not a take'}.")


def load_take(attempt: str) -> Motion:
    """In seconds from the start of the recording, which is the clock of `Attempt.plays`."""
    return unpack(read_frames(take_path(attempt)))


def _write(path: Path, data: bytes, flags: int) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | getattr(os, "O_BINARY", 0) | flags, 0o600), "ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise BridgeError(f"Cannot write {path}: {error.strerror}.") from error
