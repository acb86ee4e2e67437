"""A camera in another device's browser, which posts its pictures one by one."""

import threading
import time
from collections.abc import Iterator

from vr_bridge.body.frame import Frame
from vr_bridge.capture.live import STALL, TICK
from vr_bridge.capture.pictures import from_jpeg
from vr_bridge.errors import BridgeError

MAX_PICTURE_BYTES = 2 * 2**20
MAX_PIXELS = 2560 * 1440
OLDEST = 1.0  # s; a capture time further back than this is the sender's mistake
FREE_AFTER = 3.0  # s of silence, until another device may take this one's place


class PostedCamera:
    """Gives the newest frame, or None at each `TICK` without one, until it is closed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.trouble = f"Waiting for {name}. Open the camera page on it."
        self.captured = 0
        self.sender, self.heard = "", float("-inf")
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._time = float("-inf")
        self._closed = False

    def claim(self, sender: str) -> bool:
        """Whether this sender may offer a picture now."""
        if allowed := sender == self.sender or time.perf_counter() - self.heard > FREE_AFTER:
            self.sender, self.heard = sender, time.perf_counter()
        return allowed

    def offer(self, jpeg: bytes, captured: float) -> None:
        """From any thread. A picture that a newer one has overtaken is dropped."""
        now = time.perf_counter()
        if (frame := from_jpeg(jpeg, min(now, max(now - OLDEST, captured)), MAX_PIXELS)) is None:
            raise BridgeError("A camera's picture must be a JPEG of at most 2560 x 1440 pixels.")
        with self._changed:
            if frame.time > self._time:
                self._newest, self._time = frame, frame.time
                self.captured += 1
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def __iter__(self) -> Iterator[Frame | None]:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or self._closed, TICK)
                frame, self._newest = self._newest, None
            if frame:
                self.trouble = ""
            elif not self.trouble and time.perf_counter() - self.heard > STALL:
                self.trouble = f"No pictures come from {self.name}. Keep its camera page open, with the screen on."
            yield frame
