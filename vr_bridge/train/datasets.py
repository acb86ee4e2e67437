"""The public motion sets, read from a folder of their zip files. Nothing here needs torch."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import NAMES
from vr_bridge.errors import BridgeError
from vr_bridge.formats.amass import read_amass
from vr_bridge.formats.motion import MOTION_SUFFIXES, read_motion

SHIPPED = ("aistpp/train", "cmu", "ui-prmd")  # the sets whose terms let a model fitted on them ship


def members(data: Path, name: str) -> Iterator[tuple[str, Path]]:
    """The name of each motion file in a set, or in a folder of one, with a copy that lasts until the next."""
    archive = data / f"{name.partition('/')[0]}.zip"
    if not archive.is_file():
        raise BridgeError(f"{archive} is missing. docs/how-it-works.md lists what the folder must hold.")
    with zipfile.ZipFile(archive) as packed, tempfile.TemporaryDirectory() as scratch:
        for member in sorted(packed.namelist()):
            if member.startswith(name) and member.endswith(MOTION_SUFFIXES):
                yield member, Path(packed.extract(member, scratch))


def takes(data: Path, name: str) -> Iterator[tuple[str, Motion]]:
    """Each take whose name begins with `name`, such as "aistpp/test" or "utkinect", with its set's quirks mended."""
    offsets = _aist_offsets(data) if name.startswith("aistpp") else None
    for member, path in members(data, name):
        motion = read_motion(path) if offsets is None else read_amass(path, offsets)
        if member.startswith("cmu"):
            motion = motion[8:]  # an added T-pose, or frames that jump
        if member.startswith("cmu/salsa"):
            motion = replace(motion, times=motion.times * 2)  # filmed at 60 fps, whatever the header says
        yield member, motion


def _aist_offsets(data: Path) -> Floats:
    try:
        skeleton = json.loads((data / "aistpp-skeleton.json").read_bytes())
    except OSError as error:
        raise BridgeError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return np.array([skeleton["offsets"][skeleton["joint_names"].index(name)] for name in NAMES], float)
