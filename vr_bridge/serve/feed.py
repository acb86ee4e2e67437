"""A live source through the pipeline."""

import itertools
import logging
import math
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.capture.live import TICK, Live, open_live
from vr_bridge.capture.watch import Watch
from vr_bridge.coach.moves import Moves
from vr_bridge.detect.health import Health
from vr_bridge.errors import BridgeError
from vr_bridge.formats.taught import Taught
from vr_bridge.pipeline.pipeline import Pipeline
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.monitor import Monitor
from vr_bridge.store.cameras import CameraMemory, recall, remember

_log = logging.getLogger(__name__)

DEMO_FPS = 30
BROKEN = "Tracking has failed through a fault in vr-bridge, and is being started again."


class Source(Protocol):
    """Frames as they happen, and None now and then while there are none. Another thread calls `close`."""

    name: str
    trouble: str  # why there are none

    @property
    def captured(self) -> int: ...  # frames so far, the dropped ones too
    def __iter__(self) -> Iterator[Frame | None]: ...
    def close(self) -> None: ...


class LiveFeed:
    """The results of a source's newest frames. With `remembered`, the camera's calibration is kept for next time.

    A stage that throws is logged and started afresh. While no pictures come, the dancers are reported lost.
    """

    def __init__(
        self, source: Source, settings: Settings, mirrored: bool | None = None, remembered: bool = False
    ) -> None:
        self.source, self.monitor = source, Monitor(source.name)
        self._settings, self._remembered = settings, remembered
        self._stored = recall(source.name) if remembered else CameraMemory()
        self._memory = self._stored.seen(mirrored)
        self._taught: Sequence[Taught] = ()
        self._pipeline = Pipeline(settings, self._memory.calibration, on_fault=self._fault)
        self.moves: Moves | None = None  # any thread may set them
        self._known: tuple[Sequence[Taught], Moves | None] = (), None  # to the pipeline
        self._last = Result(-math.inf, ())
        self._size: tuple[int, int] | None = None
        self._captured = 0
        self._ids_before = self._ids = 0  # given out by earlier pipelines, and by all
        self._closed = threading.Event()

    @classmethod
    def open(
        cls, source: str | None, settings: Settings, mirrored: bool | None = None, recover: bool = False
    ) -> "LiveFeed":
        """A camera, file or URL; None for the first camera. Call it on the main thread.

        With `recover`, a camera or stream that fails later is opened again, and does not end the feed.
        """
        live = open_live(source)
        return cls(Watch(live, recover), settings, mirrored, remembered=not live.paced)

    @classmethod
    def demo(cls, settings: Settings) -> "LiveFeed":
        """The drawn dancer's routine, over and over."""
        from vr_bridge.mannequin.choreography import demo_routine
        from vr_bridge.mannequin.studio import Studio

        studio, routine = Studio(Camera(Lens((960, 720)))), demo_routine().motion
        times = (frame / DEMO_FPS for frame in itertools.count())
        frames = (Frame.from_bgr(studio.shoot([routine], time % routine.times[-1]), time) for time in times)
        return cls(Watch(Live(frames, "a drawn dancer")), settings)

    def teach(self, taught: Sequence[Taught]) -> None:
        self._taught = taught

    def close(self) -> None:
        self._closed.set()
        self.source.close()

    def __iter__(self) -> Iterator[Result]:
        try:
            for frame in self.source:
                if frame:
                    self._last = self._step(frame)
                    yield self._last
                elif self.source.trouble:
                    self._report(self.source.trouble)
                    if self._last.dancers:
                        yield self._unseen()
            yield self._renumbered(self._pipeline.finish())
        finally:
            self._remember()
            self._pipeline.close()

    def _step(self, frame: Frame) -> Result:
        mirrored = frame.mirrored != self._memory.mirrored  # a file may itself ask to be flipped
        frame = replace(frame, mirrored=mirrored, time=max(frame.time, self._last.time))
        if self._size not in (None, frame.size):  # a phone has been turned, or another has taken its place
            self._memory = CameraMemory(self._memory.mirrored)
            self._restart()
        self._size, captured, began = frame.size, self.source.captured, time.perf_counter()
        try:
            self._brief()
            result = self._renumbered(self._pipeline.step(frame))
        except Exception:
            self._fault("Tracking")
            self._report(BROKEN)
            self._closed.wait(TICK)
            self._restart()
            return Result(frame.time, ())
        self._report("")
        self.monitor.newest = frame, result
        self.monitor.note("capture", began - frame.time, captured - self._captured)
        self._captured = captured
        for stage, seconds in self._pipeline.spent.items():
            self.monitor.note(stage, seconds)
        if self._memory.calibration is None and self._pipeline.calibration:
            self._remember()  # now, in case the server is killed
        return result

    def _brief(self) -> None:
        (knew, named), (taught, moves) = self._known, (self._taught, self.moves)
        self._known = taught, moves
        if taught is not knew:
            self._pipeline.teach(taught)
        if moves is not named:
            self._pipeline.name_moves(moves)

    def _unseen(self) -> Result:
        lost = tuple(Dancer(dancer.id, health=Health(lost=True)) for dancer in self._last.dancers)
        self._last = Result(time.perf_counter(), lost)
        return self._last

    def _renumbered(self, result: Result) -> Result:
        if self._ids_before:
            result = replace(result, dancers=tuple(replace(d, id=d.id + self._ids_before) for d in result.dancers))
        self._ids = max([self._ids, *(dancer.id for dancer in result.dancers)])
        return result

    def _restart(self) -> None:
        self._pipeline.close()
        self._pipeline = Pipeline(self._settings, self._memory.calibration, on_fault=self._fault)
        self._known, self._ids_before = ((), None), self._ids

    def _fault(self, what: str) -> None:
        self.monitor.faults += 1
        _log.exception("%s has failed on %s through a fault in vr-bridge, and starts afresh.", what, self.source.name)

    def _report(self, trouble: str) -> None:
        self.monitor.trouble = trouble
        if trouble:
            self.monitor.newest = None

    def _remember(self) -> None:
        self._memory = CameraMemory(self._memory.mirrored, self._pipeline.calibration or self._memory.calibration)
        if self._remembered and self._memory != self._stored:
            try:
                remember(self.source.name, self._memory)
                self._stored = self._memory
            except BridgeError as error:  # a full disk is no reason to stop a dance
                self._remembered = False
                _log.warning("%s This camera's settings will not be remembered.", error)
