"""Reading a take from any motion file, and writing one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vr_bridge.body.motion import Motion
from vr_bridge.body.rig import Rig, fit_rig
from vr_bridge.body.skeleton import LIMBS
from vr_bridge.errors import BridgeError
from vr_bridge.formats.amass import is_amass, read_amass
from vr_bridge.formats.bvh import read_bvh
from vr_bridge.formats.bvh_writer import resampled_times, write_bvh
from vr_bridge.formats.csv import holds_motion, read_csv, write_csv
from vr_bridge.formats.glb import read_glb
from vr_bridge.formats.glb_writer import write_glb
from vr_bridge.formats.hints import Hints
from vr_bridge.formats.joints import read_joints, write_joints
from vr_bridge.formats.trc import read_trc

MOTION_SUFFIXES = (".bvh", ".glb", ".csv", ".trc", ".npz", ".lesson")
TAKE_SUFFIXES = (*MOTION_SUFFIXES, ".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")  # with videos
WRITTEN_SUFFIXES = (".bvh", ".glb", ".csv", ".npz")
LARGEST_FILE = 512 << 20  # bytes
_NOTICEABLE = 0.01  # m


def read_motion(path: Path, hints: Hints | None = None) -> Motion:
    """A BVH, GLB, CSV, TRC, AMASS-layout, joints or lesson file, in metres with Y up."""
    hints = hints or Hints()
    try:
        if not 0 < (size := path.stat().st_size) <= LARGEST_FILE:
            raise BridgeError(f"{path} is larger than 512 MiB. Split the take." if size else f"{path} is empty.")
        match path.suffix.lower():
            case ".bvh":
                return read_bvh(path, hints)
            case ".glb":
                return read_glb(path, hints)
            case ".csv":
                return read_csv(path, hints)
            case ".trc":
                return read_trc(path, hints)
            case ".npz" if is_amass(path):
                return read_amass(path, up=hints.up)
            case ".npz" | ".lesson":
                if hints.names or hints.up:
                    raise BridgeError(f"{path} is a joints file, which has our names and Y up already.")
                return read_joints(path)
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    raise BridgeError(f"{path} is not a motion file. Those end in {', '.join(MOTION_SUFFIXES)}.")


def write_motion(path: Path, motion: Motion) -> Rig | None:
    """In the format that the suffix names. BVH and GLB hold a rig that is fitted to the take, which is returned."""
    rig = None
    match path.suffix.lower():
        case ".bvh":
            write_bvh(path, rig := fit_rig(motion))
        case ".glb":
            write_glb(path, rig := fit_rig(motion))
        case ".csv":
            write_csv(path, motion)
        case ".npz":
            write_joints(path, motion)
        case _:
            raise BridgeError(f"Cannot write {path}: its name must end in one of {', '.join(WRITTEN_SUFFIXES)}.")
    return rig


def what_was_lost(path: Path, motion: Motion, rig: Rig) -> Iterator[str]:
    """Sentences on what the `rig` that was written to `path` could not keep of the take."""
    if path.suffix.lower() == ".bvh" and resampled_times(motion.times) is not None:
        yield "The take's frames are uneven and BVH's cannot be, so they are resampled. The other formats keep them."
    moved = np.linalg.norm(rig.positions() - motion.positions, axis=-1)[:, LIMBS]
    if gaps := np.isnan(moved).any(1).sum():
        yield f"{gaps} frames had gaps, which are now interpolated. `vr-bridge repair` fills them better."
    if (known := moved[np.isfinite(moved)]).max() > _NOTICEABLE:
        yield (
            f"The take's bones vary in length and this format's cannot, so limb joints moved by "
            f"{known.mean() * 1000:.0f} mm, and at most {known.max() * 1000:.0f}. CSV and .npz keep them exactly."
        )


def motion_files(folder: Path, suffixes: tuple[str, ...] = MOTION_SUFFIXES) -> list[Path]:
    """Every motion file at any depth, in order, without other tables, or hidden files and folders."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() != ".csv" or holds_motion(path)
    )
