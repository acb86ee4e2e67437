"""What is remembered about each live camera. A file's camera could be any, so nothing is remembered for files."""

import hashlib
from pathlib import Path

import msgspec

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.lift.calibration import Calibration
from vr_bridge.store.home import home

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
    memory: msgspec.Raw


def recall(camera: str) -> CameraMemory:
    """By the camera's name, as numbers change with what is plugged in. An unknown camera gets the defaults."""
    path = _path(camera)
    try:
        stored = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Stored)
        if stored.version > VERSION:
            raise BridgeError(f"{path} was written by a newer vr-bridge. Update, or delete it to start afresh.")
        return msgspec.json.decode(stored.memory, type=CameraMemory)
    except FileNotFoundError:
        return CameraMemory()
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BridgeError(
            f"{path}, the settings of {camera}, is damaged: {error}. Delete it to start afresh."
        ) from error


def remember(camera: str, memory: CameraMemory) -> None:
    stored = _Stored(VERSION, camera, msgspec.Raw(msgspec.json.encode(memory)))
    with replacing(_path(camera)) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(stored)))


def _path(camera: str) -> Path:
    return home() / "cameras" / f"{hashlib.sha256(camera.encode()).hexdigest()[:16]}.json"
