"""OpenPose's JSON keypoints, in its COCO-18 and BODY_25 layouts."""

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.landmarks import OTHER_LANDMARK, Landmark
from vr_bridge.body.stream import Keypoints
from vr_bridge.errors import BridgeError

_USUAL_FPS = 30.0
LARGEST_FILE = 200_000_000  # bytes; reading takes several times as much memory
MOST_IN_A_FRAME = 32  # people; the least certain of any more are left out

# OpenPose's points in its order. A dash is one that we lack: the neck, the middle of the hips, a small toe.
_TOP = "Nose - RightShoulder RightElbow RightWrist LeftShoulder LeftElbow LeftWrist"
_REST = "RightHip RightKnee RightAnkle LeftHip LeftKnee LeftAnkle RightEye LeftEye RightEar LeftEar"
_FEET = "LeftToe - LeftHeel RightToe - RightHeel"
_LAYOUTS = {
    len(names): np.array([names.index(mark.name) if mark.name in names else len(names) for mark in Landmark])
    for names in (f"{_TOP} {_REST}".split(), f"{_TOP} - {_REST} {_FEET}".split())
}
_LANDSCAPES = [(640, 480), (960, 540), (1280, 720), (1920, 1080), (2560, 1440), (3840, 2160)]
_USUAL_SIZES = [size for landscape in _LANDSCAPES for size in (landscape, landscape[::-1])]
_SURE = 0.5  # of the highest confidence; a point with less may be a guess at what is outside the picture
_log = logging.getLogger(__name__)


class _Person(msgspec.Struct):
    pose_keypoints_2d: list[float | None] | None = None
    pose_keypoints: list[float | None] | None = None  # its name before OpenPose 1.3


class _Frame(msgspec.Struct):
    people: list[_Person]
    canvas_width: int | None = None  # ControlNet's tools add these
    canvas_height: int | None = None


@dataclass(frozen=True)
class OpenPoseTake:
    """Iterates over the frames, empty ones too: a time, and everybody in it, in no particular order."""

    size: tuple[int, int]
    times: list[float]
    people: list[Floats]  # for each frame [people, 33, 3]: pixels and confidence, all 0 for a missing point

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[tuple[float, list[Keypoints]]]:
        for time, people in zip(self.times, self.people, strict=True):
            yield time, [Keypoints(time, self.size, person[:, :2], person[:, 2]) for person in people.astype(float)]


def is_openpose(path: Path) -> bool:
    return path.suffix.lower() == ".json" or path.is_dir()


def read_openpose(
    path: Path, fps: float | None = None, size: tuple[int, int] | None = None, mirrored: bool = False
) -> OpenPoseTake:
    """A folder with a file for each frame, or one file with a frame or a list of frames.

    The files do not give the frame rate, and seldom the picture's size, which is then guessed from the points.
    """
    if fps is not None and not 1 <= fps <= 1000:
        raise BridgeError(f"The frame rate must be from 1 to 1000, not {fps:g}.")
    numbers, frames = [], []
    for first, file in _numbered_files(path) if path.is_dir() else [(0, path)]:
        for number, frame in enumerate(_read_file(file), first):
            numbers.append(number)
            frames.append(_people(frame, file))
            if size is None and frame.canvas_width and frame.canvas_height:
                size = frame.canvas_width, frame.canvas_height
    if size is not None and not all(16 <= side <= 16384 for side in size):
        raise BridgeError(f"Each side of the picture must be from 16 to 16384 pixels, not {size[0]} x {size[1]}.")
    if not frames or (np.diff(numbers) <= 0).any():
        raise BridgeError(f"{path} must hold one video's frames, each once, but has {'repeats' if frames else 'none'}.")
    least, extent = _spread(np.concatenate(frames))
    normalized = 0 < extent.max() < 1.5  # as with --keypoint_scale 3
    if normalized and (size is None or least.min() < -0.1):
        raise BridgeError(f"The points in {path} are not pixels. Points from 0 to 1 will do, with the picture's size.")
    size_is_guessed = size is None
    size = size or next((s for s in _USUAL_SIZES if (extent <= s).all()), (int(extent[0]) + 1, int(extent[1]) + 1))
    if guesses := [f"--fps {_USUAL_FPS:g}"] * (fps is None) + ["--size {}x{}".format(*size)] * size_is_guessed:
        _log.warning(
            "Assuming %s for %s, as OpenPose's files do not say. Tell `process`, `recognize` or `teach` if wrong.",
            " ".join(guesses),
            path,
        )
    for people in frames:
        people[..., :2] *= size if normalized else (1, 1)
        if mirrored:
            people[:] = people[:, OTHER_LANDMARK]
            people[..., 0] = np.where(people[..., 2] > 0, size[0] - people[..., 0], 0)
    return OpenPoseTake(size, [(number - numbers[0]) / (fps or _USUAL_FPS) for number in numbers], frames)


def _spread(people: Floats) -> Floats:
    """[2, 2]: the least and the greatest x and y of the sure points, but for a few strays."""
    sure = people[people[..., 2] > _SURE * people[..., 2].max(initial=0)]
    return np.percentile(sure[:, :2], (0.5, 99.5), axis=0) if len(sure) else np.zeros((2, 2))


def _numbered_files(folder: Path) -> list[tuple[int, Path]]:
    """The last number in a name is the frame's, so that a skipped frame leaves a gap in time."""
    named = ((re.search(r"(\d+)\D*\.json$", file.name, re.IGNORECASE), file) for file in folder.glob("[!.]*"))
    files = sorted((int(number[1]), file) for number, file in named if number)
    if not files:
        raise BridgeError(f"{folder} holds no OpenPose files, which have names like dance_000000000000_keypoints.json.")
    return files


def _read_file(path: Path) -> list[_Frame]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise BridgeError(f"{path} is larger than {LARGEST_FILE // 10**6} MB. Split it into a file for each frame.")
        # Python programs that write this format give NaN for a missing point, which a strict reader refuses.
        found: _Frame | list[_Frame] = msgspec.convert(json.loads(path.read_bytes()), _Frame | list[_Frame])
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise BridgeError(f"{path} is not OpenPose's JSON: {error}.") from error
    return found if isinstance(found, list) else [found]


def _people(frame: _Frame, path: Path) -> Floats:
    people = []
    for person in frame.people:
        values = person.pose_keypoints_2d or person.pose_keypoints
        if not values:
            continue
        if len(values) % 3 or len(values) // 3 not in _LAYOUTS:
            raise BridgeError(f"A person in {path} has {len(values)} numbers. COCO-18 has 54, and BODY_25 has 75.")
        points = np.array([*values, 0, 0, 0], float).reshape(-1, 3)[_LAYOUTS[len(values) // 3]]
        points[np.isnan(points).any(1) | (points[:, 2] <= 0) | ~points[:, :2].any(1)] = 0
        if np.abs(points).max() > 1e5:
            raise BridgeError(f"A point in {path} is far outside any picture.")
        points[:, 2] = points[:, 2].clip(0, 1)
        if np.count_nonzero(points[:, 2]) >= 4:
            people.append(points)
    people.sort(key=lambda points: -points[:, 2].sum())
    return np.array(people[:MOST_IN_A_FRAME], np.float32).reshape(-1, len(Landmark), 3)
