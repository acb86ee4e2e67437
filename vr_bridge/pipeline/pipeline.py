"""From frames to poses and gestures."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Self

from vr_bridge.body.frame import Frame
from vr_bridge.coach.moves import Moves
from vr_bridge.detect.tracker import Sighting, Tracker
from vr_bridge.errors import BridgeError
from vr_bridge.formats.taught import Taught
from vr_bridge.lift.calibration import Calibration
from vr_bridge.models.blazepose import load_blazepose
from vr_bridge.pipeline.result import Result
from vr_bridge.pipeline.settings import Settings
from vr_bridge.pipeline.troupe import Troupe

_SLACK = 0.1  # s; a coarse clock, such as time.monotonic on Windows, can give two frames the same time
_FRAMES_AHEAD, _PIXELS_AHEAD = 15, 10_000_000  # the most that `run` reads before it gives a frame's result


class Pipeline:
    """Follows the dancers of one camera or one file. Use it from one thread at a time, and close it afterwards.

    The first one on a machine downloads the pose networks. Each holds OpenCV and BLAS to one thread for the whole
    process: their idle threads spin, which costs more than the work itself.

    With `on_fault`, a stage that throws for one dancer is named to it and started afresh, and the others go on.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        calibration: Calibration | None = None,
        taught: Sequence[Taught] = (),
        on_fault: Callable[[str], None] | None = None,
    ) -> None:
        settings = settings or Settings()
        self._troupe = Troupe(settings, calibration, taught, on_fault)
        self._tracker = Tracker(load_blazepose(settings.models), settings.people)
        self._time = -math.inf
        self.spent: dict[str, float] = {}  # s that the last frame took, by stage

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._tracker.close()

    @property
    def calibration(self) -> Calibration | None:
        """What has been learned about the camera, to give to its next pipeline. None until it has settled."""
        return self._troupe.calibration

    def teach(self, taught: Sequence[Taught]) -> None:
        """Replace the taught gestures, from the next frame on."""
        self._troupe.teach(taught)

    def name_moves(self, moves: Moves | None) -> None:
        """Name these moves as they are danced, or none, from the next frame on."""
        self._troupe.name_moves(moves)

    def step(self, frame: Frame) -> Result:
        """Frames may come at any rate, with any gaps, but their times must not go back."""
        began = time.perf_counter()
        sightings = self._detect(frame)
        detected = time.perf_counter()
        result = self._troupe.step(self._time, sightings)
        lifting = self._troupe.lifting
        self.spent = {
            "detect": detected - began,
            "lift": lifting,
            "recognize": time.perf_counter() - detected - lifting,
        }
        return result

    def run(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, Result]]:
        """Each frame of a recording with what `step` would give for it, for less CPU time, and a few frames behind.

        The detector drives the later stages out of the processor's cache, so each takes several frames at a turn.
        The frames must not share their memory.
        """
        frames = iter(frames)
        for first in frames:
            seen = [(first, self._detect(first), self._time)]
            ahead = [*islice(frames, min(_FRAMES_AHEAD, _PIXELS_AHEAD // math.prod(first.size)))]
            seen += [(frame, self._detect(frame), self._time) for frame in ahead]
            yield from [(frame, self._troupe.step(time, sightings)) for frame, sightings, time in seen]

    def finish(self) -> Result:
        """After the last frame: the gestures that were still in progress, with no keypoints or poses."""
        return self._troupe.finish()

    def _detect(self, frame: Frame) -> list[Sighting]:
        if not isinstance(frame, Frame):
            raise BridgeError(
                f"A pipeline takes a Frame, not {type(frame).__name__}. "
                "Make one with Frame.from_bgr(picture, seconds) for OpenCV's pictures, or with Frame.from_rgb."
            )
        if not (math.isfinite(frame.time) and frame.time > self._time - _SLACK):
            raise BridgeError(f"Frame times must rise, but {frame.time:g} s came after {self._time:g} s.")
        if frame.time <= self._time:
            frame = replace(frame, time=self._time + _SLACK / 100)
        self._time = frame.time
        return self._tracker.step(frame)
