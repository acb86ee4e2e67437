"""A live source through the pipeline."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from queue import SimpleQueue

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.capture.live import Live, open_live
from vr_bridge.errors import BridgeError
from vr_bridge.formats.taught import Taught
from vr_bridge.pipeline.pipeline import Pipeline
from vr_bridge.pipeline.result import Result
from vr_bridge.pipeline.settings import Settings
from vr_bridge.store.cameras import CameraMemory, recall, remember

_log = logging.getLogger(__name__)

DEMO_FPS = 30


class LiveFeed:
    """The results of a source's newest frames. With `remembered`, the camera's calibration is kept for next time."""

    def __init__(self, live: Live, settings: Settings, mirrored: bool | None = None, remembered: bool = False) -> None:
        self.name = live.name
        self._live, self._remembered = live, remembered
        self._stored = recall(live.name) if remembered else CameraMemory()
        self._memory = self._stored.seen(mirrored)
        self._pipeline = Pipeline(settings, self._memory.calibration)
        self._lessons: SimpleQueue[Sequence[Taught]] = SimpleQueue()

    @classmethod
    def open(cls, source: str | None, settings: Settings, mirrored: bool | None = None) -> "LiveFeed":
        """A camera, file or URL; None for the first camera. Call it on the main thread."""
        live = open_live(source)
        return cls(live, settings, mirrored, remembered=not live.paced)

    @classmethod
    def demo(cls, settings: Settings) -> "LiveFeed":
        """The drawn dancer's routine, over and over."""
        from vr_bridge.mannequin.choreography import demo_routine
        from vr_bridge.mannequin.studio import Studio

        studio, routine = Studio(Camera(Lens((960, 720)))), demo_routine().motion
        times = (frame / DEMO_FPS for frame in itertools.count())
        frames = (Frame.from_bgr(studio.shoot([routine], time % routine.times[-1]), time) for time in times)
        return cls(Live(frames, "a drawn dancer"), settings)

    def teach(self, taught: Sequence[Taught]) -> None:
        self._lessons.put(taught)

    def close(self) -> None:
        self._live.close()

    def __iter__(self) -> Iterator[Result]:
        with self._pipeline as pipeline:
            try:
                for frame in self._live:
                    while not self._lessons.empty():
                        pipeline.teach(self._lessons.get())
                    yield pipeline.step(replace(frame, mirrored=self._memory.mirrored))
                    if self._memory.calibration is None and pipeline.calibration:
                        self._remember()  # now, in case the server is killed
                yield pipeline.finish()
            finally:
                self._remember()

    def _remember(self) -> None:
        self._memory = CameraMemory(self._memory.mirrored, self._pipeline.calibration or self._memory.calibration)
        if self._remembered and self._memory != self._stored:
            try:
                remember(self.name, self._memory)
                self._stored = self._memory
            except BridgeError as error:  # a full disk is no reason to stop a dance
                self._remembered = False
                _log.warning("%s This camera's settings will not be remembered.", error)
