"""Cameras on this machine, virtual ones included."""

import sys
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import cast

import cv2

from vr_bridge.body.arrays import Image
from vr_bridge.body.frame import Frame
from vr_bridge.capture.pictures import from_jpeg
from vr_bridge.errors import BridgeError

# On Windows, virtual cameras such as OBS's show only through DirectShow.
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_PERMISSION = {
    "win32": "allow desktop apps under Settings > Privacy > Camera",
    "darwin": "allow your terminal under System Settings > Privacy & Security > Camera",
}.get(sys.platform, "check that you are in the video group")
_JPEG = cv2.VideoWriter.fourcc(*"MJPG")
# Most webcams show their whole width only at 16:9, and over USB 2 reach 30 fps at this size only as JPEG.
_WISHES = {
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
    cv2.CAP_PROP_FPS: 30,
    cv2.CAP_PROP_FOURCC: _JPEG,
}
PATIENCE = 3.0  # seconds without a picture; cameras drop some while they start


@dataclass(frozen=True)
class Webcam:
    number: int
    name: str
    path: str = ""

    def __str__(self) -> str:
        return f"camera {self.number} ({self.name})"

    def open(self, mirrored: bool = False) -> Iterator[Frame]:
        """Frames without end, timed by `time.perf_counter`. Closing the iterator releases the camera.

        Call it on the main thread, the only one from which macOS can ask for permission.
        """
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self.number, _BACKEND)
        if not capture.isOpened():
            raise BridgeError(f"Cannot open {self}. Close other programs that use it, and {_PERMISSION}.")
        for setting, value in _WISHES.items():
            capture.set(setting, value)
        if _BACKEND == cv2.CAP_V4L2 and capture.get(cv2.CAP_PROP_FOURCC) == _JPEG:
            # On Linux, OpenCV keeps the rate that the camera granted before the change to JPEG, often 10 fps.
            capture.set(cv2.CAP_PROP_FPS, _WISHES[cv2.CAP_PROP_FPS])
            # Only there can it hand over the JPEG itself, which FFmpeg decodes in half the time, with no conversion.
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        return self._frames(capture, mirrored)

    def open_again(self, twins: Collection["Webcam"], mirrored: bool) -> Iterator[Frame]:
        """By name, as a camera that is plugged in again may get another number. `twins` share the name."""
        found = [camera for camera in list_cameras() if camera.name == self.name and camera not in twins]
        if not found:
            raise BridgeError(f"{self.name} is unplugged.")
        yield from found[0].open(mirrored)

    def _frames(self, capture: cv2.VideoCapture, mirrored: bool) -> Iterator[Frame]:
        try:
            last = time.perf_counter()
            while time.perf_counter() - last < PATIENCE:
                grabbed, now = capture.grab(), time.perf_counter()
                picture = capture.retrieve()[1] if grabbed else None
                if picture is None:
                    time.sleep(0.05)
                elif frame := _to_frame(cast(Image, picture), now, mirrored):
                    yield frame
                    last = time.perf_counter()
            raise BridgeError(f"No pictures come from {self}. Is it unplugged, or in use by another program?")
        finally:
            capture.release()


def _to_frame(picture: Image, time: float, mirrored: bool) -> Frame | None:
    """OpenCV gives colours [height, width, 3], or a JPEG's bytes in one row."""
    if picture.ndim == 3:
        return Frame.from_bgr(picture, time, mirrored)
    return from_jpeg(picture.tobytes(), time, mirrored=mirrored)


def list_cameras() -> list[Webcam]:
    """In the order of their numbers. None is switched on."""
    from cv2_enumerate_cameras import enumerate_cameras

    cameras = [Webcam(c.index, c.name or "unnamed", c.path or "") for c in enumerate_cameras(_BACKEND)]
    return sorted(cameras, key=lambda camera: camera.number)


def first_camera() -> Webcam:
    """Its number need not be 0."""
    if not (cameras := list_cameras()):
        raise BridgeError(
            "No camera is plugged in. Give a video with --source, or use a phone: vr-bridge serve --lan --source phone"
        )
    return cameras[0]


def find_camera(wanted: str) -> Webcam:
    """By number, device path, name, or a part of only one name, in any case."""
    cameras, text = list_cameras(), wanted.strip().casefold()
    exact = [c for c in cameras if text in (str(c.number), c.name.casefold(), c.path.casefold())]
    partial = [] if text.isdecimal() else [c for c in cameras if text in c.name.casefold()]
    if exact or len(partial) == 1:
        return (exact or partial)[0]
    choices = ", ".join(f"{camera.number} ({camera.name})" for camera in partial or cameras)
    if partial:
        raise BridgeError(f"Several cameras match {wanted!r}: {choices}. Give a number.")
    missing = f"There is no camera {text}." if text.isdecimal() else f"There is no file or camera called {wanted}."
    raise BridgeError(f"{missing} Cameras: {choices}." if cameras else f"{missing} No camera is plugged in.")
