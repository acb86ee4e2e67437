"""Frames as they happen. A reader that falls behind gets the newest one, so delay never builds up.

Live times are on `time.perf_counter`'s clock. On Windows before Python 3.13, `time.monotonic` ticks every 16 ms, which
is half a frame.
"""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from vr_bridge.body.frame import Frame
from vr_bridge.capture import webcam
from vr_bridge.capture.video import Video, is_url
from vr_bridge.errors import BridgeError

TICK = 0.25  # s between signs of life from a source that has no pictures
STALL = 1.5  # s without a picture, until the dancers are told


class Live:
    """Reads `frames` on a thread of its own, from the moment that iteration starts.

    Iteration ends when they do, or once any thread calls `close`, and raises what they raise. With `paced`, each
    frame waits for its time, so that a recording plays at its own speed, and is given that moment on
    `time.perf_counter`'s clock. Without, frames keep their times. `again` opens the same source once more.
    """

    def __init__(
        self, frames: Iterable[Frame], name: str, paced: bool = True, again: Callable[[], Iterable[Frame]] | None = None
    ) -> None:
        self.again, self.captured = again, 0
        self.name = name  # safe to show, and the same from run to run
        self.paced = paced  # a recording, and not a camera or its stream
        self._frames = iter(frames)
        self._changed, self._closed = threading.Condition(), threading.Event()
        self._newest: Frame | None = None
        self._failure: Exception | None = None
        self._ended = False
        self._thread = threading.Thread(target=self._capture, name="capture", daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        with self._changed:
            self._changed.notify_all()
        if self._thread.is_alive():
            self._thread.join(1.0)  # a silent stream holds it for longer, and is left to time out

    def __iter__(self) -> Iterator[Frame]:
        return filter(None, self.ticking(None))

    def ticking(self, tick: float | None) -> Iterator[Frame | None]:
        """The frames, and None whenever `tick` seconds have passed without one."""
        if self._thread.ident is None:
            self._thread.start()
        while True:
            with self._changed:
                news = self._changed.wait_for(lambda: self._newest or self._ended or self._closed.is_set(), tick)
                frame, self._newest = self._newest, None
            if self._closed.is_set():
                return
            if news and frame is None:
                break
            yield frame
        if self._failure:
            raise self._failure

    def _capture(self) -> None:
        try:
            for frame in self._on_time() if self.paced else self._frames:
                if self._closed.is_set():
                    break
                with self._changed:
                    self._newest = frame
                    self.captured += 1
                    self._changed.notify()
        except Exception as error:
            self._failure = error
        finally:
            if isinstance(self._frames, Generator):
                self._frames.close()
            with self._changed:
                self._ended = True
                self._changed.notify()

    def _on_time(self) -> Iterator[Frame]:
        start = None
        for frame in self._frames:
            now = time.perf_counter()
            if start is None or now - (start + frame.time) > 0.25:  # after a stall, carry on and do not race
                start = now - frame.time
            self._closed.wait(start + frame.time - now)
            yield replace(frame, time=start + frame.time)


def open_live(source: str | int | Path | None = None, mirrored: bool = False) -> Live:
    """A camera by number or name, a file, or a stream's URL; with no source, the first camera."""
    source = None if source is None else str(source)
    if source is not None and (is_url(source) or (not source.isdecimal() and _is_file(source))):
        video = Video(source, mirrored)
        again = None if video.recorded else partial(_play_again, source, mirrored)
        return Live(_play(video), video.name, video.recorded, again)
    camera = webcam.first_camera() if source is None else webcam.find_camera(source)
    twins = {other for other in webcam.list_cameras() if other.name == camera.name} - {camera}
    return Live(camera.open(mirrored), camera.name, False, partial(camera.open_again, twins, mirrored))


def _is_file(source: str) -> bool:
    try:
        return Path(source).exists() and not Path(source).is_char_device()
    except OSError:
        return True  # opening it will say what is wrong


def _play_again(url: str, mirrored: bool) -> Iterator[Frame]:
    """A generator, so that it is the capture thread that waits for the stream to answer."""
    yield from _play(Video(url, mirrored))


def _play(video: Video) -> Iterator[Frame]:
    with video:
        if video.recorded:
            yield from video
            return
        last = 0.0
        for frame in video:  # a live stream's own clock drifts, and Motion JPEG has none
            last = max(time.perf_counter(), last + 0.001)
            yield replace(frame, time=last)
    raise BridgeError(f"The stream {video.name} has stopped.")
