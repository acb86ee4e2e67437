"""What is remembered about each live camera. A file's camera could be any, so nothing is remembered for files."""

from pathlib import Path

import msgspec

from vr_bridge.lift.calibration import Calibration
from vr_bridge.store.files import read_json, stamps, write_json
from vr_bridge.store.home import home
from vr_bridge.store.ids import id_of

VERSION = 1


class CameraMemory(msgspec.Struct, frozen=True):
    mirrored: bool = False
    calibration: Calibration | None = None

    def seen(self, mirrored: bool | None) -> "CameraMemory":
        """With a new answer to whether it is mirrored. A change reverses the room, so the calibration goes."""
        return self if mirrored is None or mirrored == self.mirrored else CameraMemory(mirrored)


class _Stored(msgspec.Struct):
    version: int
    camera: str  # for whoever opens the file
    memory: CameraMemory


def recall(camera: str) -> CameraMemory:
    """By the camera's name, as numbers change with what is plugged in. An unknown camera gets the defaults."""
    if not stamps(path := _path(camera)):
        return CameraMemory()
    return read_json(path, _Stored, VERSION, f"It holds the settings of {camera}. Delete it to start afresh.").memory


def remember(camera: str, memory: CameraMemory) -> None:
    write_json(_path(camera), _Stored(VERSION, camera, memory))


def _path(camera: str) -> Path:
    return home() / "cameras" / f"{id_of(camera)}.json"
