"""Trials of the pipeline on this machine and its camera, for `doctor`."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import landmark_pair
from vr_bridge.body.stream import Keypoints
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.mannequin.studio import Studio
from vr_bridge.pipeline.pipeline import Pipeline
from vr_bridge.pipeline.settings import Settings

HAND_HELD = 1.0  # s that the raised hand must stay up
_SHOULDERS, _WRISTS = landmark_pair("Shoulder"), landmark_pair("Wrist")


@dataclass(frozen=True)
class Trial:
    size: tuple[int, int]
    fps: float  # at which the frames came
    seconds_a_frame: float  # the median that the pipeline took
    seen: bool  # whether most frames had a pose
    problems: tuple[str, ...]  # with the dancer's picture, in most frames


def try_frames(frames: Iterable[Frame], settings: Settings, seconds: float) -> Trial:
    """Run the pipeline on the first `seconds` of at least one frame."""
    times, costs, posed = [], [], 0
    problems: Counter[str] = Counter()
    with Pipeline(settings) as pipeline:
        for frame in frames:
            start = time.perf_counter()
            dancers = pipeline.step(frame).dancers
            costs.append(time.perf_counter() - start)
            times.append(frame.time)
            posed += any(dancer.pose for dancer in dancers)
            problems.update(problem for dancer in dancers for problem in dancer.problems)
            if frame.time - times[0] >= seconds:
                break
    most = len(times) / 2
    fps = (len(times) - 1) / max(times[-1] - times[0], 1e-3)
    lasting = tuple(problem for problem, count in problems.items() if count > most)
    return Trial(frame.size, fps, float(np.median(costs)), posed > most, lasting)


def try_mannequin(settings: Settings) -> Trial:
    """A second and a half of a drawn dancer at 720p, which needs no camera."""
    film = Studio(Camera(Lens((1280, 720)))).film([demonstrate("wave").motion])
    return try_frames((Frame.from_bgr(picture, moment) for moment, picture in film), settings, 1.5)


def shows_mirrored(frames: Iterable[Frame], settings: Settings, patience: float) -> bool | None:
    """Whether these frames are mirrored, given that the dancer faces the camera and raises her right hand.

    None when no single hand has stayed up within `patience` seconds.
    """
    start = since = answer = None
    with Pipeline(settings) as pipeline:
        for frame in frames:
            seen = [dancer.keypoints for dancer in pipeline.step(frame).dancers if dancer.keypoints]
            now = _raised_on_the_right(seen[0]) if seen else None
            if since is None or now != answer:
                since, answer = frame.time, now
            if answer is not None and frame.time - since >= HAND_HELD:
                return answer
            start = frame.time if start is None else start
            if frame.time - start > patience:
                break
    return None


def _raised_on_the_right(keypoints: Keypoints) -> bool | None:
    """Whether the one raised arm is on the picture's right. The detector's own idea of sides does not come into it."""
    shoulders, wrists = keypoints.points[_SHOULDERS], keypoints.points[_WRISTS]
    width = abs(shoulders[0, 0] - shoulders[1, 0])
    lift = shoulders[:, 1] - wrists[:, 1]
    raised = int(lift.argmax())
    if lift[raised] < 0.4 * width or lift[1 - raised] > 0:
        return None
    return bool(shoulders[raised, 0] > shoulders[1 - raised, 0])
