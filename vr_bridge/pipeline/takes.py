"""Runs the pipeline over a whole file, and reads a take from anything."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from vr_bridge.body.frame import Frame
from vr_bridge.body.motion import Motion
from vr_bridge.body.report import Report, unreported
from vr_bridge.errors import BridgeError
from vr_bridge.formats.motion import MOTION_SUFFIXES, read_motion
from vr_bridge.formats.openpose import OpenPoseTake, is_openpose, read_openpose
from vr_bridge.formats.taught import Taught
from vr_bridge.pipeline.recording import Recording
from vr_bridge.pipeline.result import Result
from vr_bridge.pipeline.settings import Settings

Step: TypeAlias = tuple[Frame, Result]


def read_take(
    path: Path | str,
    settings: Settings | None = None,
    mirrored: bool = False,
    report: Report = unreported,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
) -> Motion:
    """One dancer's motion from any motion file, OpenPose keypoints or a video.

    A video gives a frame for each of its own, with NaN where she is not seen. `fps` and `size` are those of
    the video that OpenPose saw, which its files do not record.
    """
    path = Path(path)
    if path.suffix.lower() in MOTION_SUFFIXES:
        return read_motion(path)
    settings, recording = replace(settings or Settings(), people=1), Recording(solo=True)
    if is_openpose(path):
        steps = follow_openpose(read_openpose(path, fps, size, mirrored), str(path), settings, report=report)
    else:
        steps = follow_video(path, settings, mirrored, report=report)
    for _, result in steps:
        recording.add(result)
    return recording.take(1)


def follow_video(
    source: Path | str, settings: Settings, mirrored: bool, taught: Sequence[Taught] = (), report: Report = unreported
) -> Generator[Step, None, None]:
    """Each frame with its result. Raises `BridgeError` at the end if nobody was ever seen."""
    from vr_bridge.capture.video import Video
    from vr_bridge.pipeline.pipeline import Pipeline

    with Video(source, mirrored) as video, Pipeline(settings, taught=taught) as pipeline:
        if not video.recorded:
            raise BridgeError(f"{video.name} is a live stream, which has no end. Use: vr-bridge serve --source URL")
        yield from _to_the_end(video.name, pipeline.run(video), pipeline.finish, video.frames, report)


def follow_openpose(
    take: OpenPoseTake, name: str, settings: Settings, taught: Sequence[Taught] = (), report: Report = unreported
) -> Generator[Step, None, None]:
    """As `follow_video`. The frames are blank, and have only the shape of the picture that OpenPose saw."""
    from vr_bridge.detect.imported import follow_keypoints
    from vr_bridge.pipeline.troupe import Troupe

    troupe = Troupe(settings, None, taught)
    width, height = (max(1, round(side * 640 / max(take.size))) for side in take.size)
    blank = np.full((height, width, 3), 40, np.uint8)
    seen = follow_keypoints(take, settings.people)
    steps = ((Frame.from_rgb(blank, time), troupe.step(time, sightings)) for time, sightings in seen)
    yield from _to_the_end(name, steps, troupe.finish, len(take), report)


def _to_the_end(
    name: str, steps: Iterable[Step], finish: Callable[[], Result], count: int | None, report: Report
) -> Iterator[Step]:
    """The same steps, of which the last also has the gestures that the end of the file cut short."""
    last, seen = None, False
    for done, step in enumerate(steps):
        if last:
            yield last
        report(done, count)
        last, seen = step, seen or any(dancer.pose for dancer in step[1].dancers)
    if not seen or not last:
        raise BridgeError(f"No person was found in {name}. The dancer must be in view from head to waist at least.")
    frame, result = last
    ends = zip(result.dancers, finish().dancers, strict=True)
    dancers = tuple(replace(dancer, gestures=dancer.gestures + end.gestures) for dancer, end in ends)
    yield frame, replace(result, dancers=dancers)
