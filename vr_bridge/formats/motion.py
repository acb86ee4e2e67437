"""Reading a take from any motion file, and writing one."""

from pathlib import Path

from vr_bridge.body.motion import Motion
from vr_bridge.body.rig import Rig, fit_rig
from vr_bridge.errors import BridgeError
from vr_bridge.formats.amass import is_amass, read_amass
from vr_bridge.formats.bvh import read_bvh
from vr_bridge.formats.bvh_writer import write_bvh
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


def motion_files(folder: Path, suffixes: tuple[str, ...] = MOTION_SUFFIXES) -> list[Path]:
    """Every motion file at any depth, in order, without other tables, or hidden files and folders."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() != ".csv" or holds_motion(path)
    )
