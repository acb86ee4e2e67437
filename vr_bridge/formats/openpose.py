"""OpenPose's JSON keypoints, in its COCO-18 and BODY_25 layouts."""

import json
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

USUAL_FPS = 30.0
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
_USUAL_SIZES = [(640, 480), (1280, 720), (720, 1280), (1920, 1080), (1080, 1920), (3840, 2160), (2160, 3840)]


class _Person(msgspec.Struct):
    pose_keypoints_2d: list[float | None] = []
    pose_keypoints: list[float | None] = []  # its name before OpenPose 1.3


class _Frame(msgspec.Struct):
    people: list[_Person]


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

    The files give neither the frame rate nor the picture's size. Without `size`, it is taken to be the smallest usual
    one that holds every point.
    """
    if fps is not None and not 1 <= fps <= 1000:
        raise BridgeError(f"The frame rate must be from 1 to 1000, not {fps:g}.")
    if size is not None and not all(16 <= side <= 16384 for side in size):
        raise BridgeError(f"Each side of the picture must be from 16 to 16384 pixels, not {size[0]} x {size[1]}.")
    numbers, frames = [], []
    for first, file in _numbered_files(path) if path.is_dir() else [(0, path)]:
        for number, people in enumerate(_read_file(file), first):
            numbers.append(number)
            frames.append(people)
    if not frames or (np.diff(numbers) <= 0).any():
        raise BridgeError(f"{path} must hold one video's frames, each once, but has {'repeats' if frames else 'none'}.")
    extent = np.max([people.max((0, 1), initial=0)[:2] for people in frames], axis=0)
    normalized = 0 < extent.max() < 1.5  # as with --keypoint_scale 3
    if normalized and (size is None or min(people.min(initial=0) for people in frames) < -0.1):
        raise BridgeError(f"The points in {path} are not pixels. Points from 0 to 1 will do, with the picture's size.")
    size = size or next((s for s in _USUAL_SIZES if (extent <= s).all()), (int(extent[0]) + 1, int(extent[1]) + 1))
    for people in frames:
        people[..., :2] *= size if normalized else (1, 1)
        if mirrored:
            people[:] = people[:, OTHER_LANDMARK]
            people[..., 0] = np.where(people[..., 2] > 0, size[0] - people[..., 0], 0)
    return OpenPoseTake(size, [(number - numbers[0]) / (fps or USUAL_FPS) for number in numbers], frames)


def _numbered_files(folder: Path) -> list[tuple[int, Path]]:
    """The last number in a name is the frame's, so that a skipped frame leaves a gap in time."""
    named = ((re.search(r"(\d+)\D*\.json$", file.name, re.IGNORECASE), file) for file in folder.glob("[!.]*"))
    files = sorted((int(number[1]), file) for number, file in named if number)
    if not files:
        raise BridgeError(f"{folder} holds no OpenPose files, which have names like dance_000000000000_keypoints.json.")
    return files


def _read_file(path: Path) -> list[Floats]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise BridgeError(f"{path} is larger than {LARGEST_FILE // 10**6} MB. Split it into a file for each frame.")
        # Python programs that write this format give NaN for a missing point, which a strict reader refuses.
        found = msgspec.convert(json.loads(path.read_bytes()), _Frame | list[_Frame])
    except OSError as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise BridgeError(f"{path} is not OpenPose's JSON: {error}.") from error
    return [_people(frame, path) for frame in (found if isinstance(found, list) else [found])]


def _people(frame: _Frame, path: Path) -> Floats:
    people = []
    for person in frame.people:
        values = person.pose_keypoints_2d or person.pose_keypoints
        if not values:
            continue
        if len(values) % 3 or len(values) // 3 not in _LAYOUTS:
            raise BridgeError(f"A person in {path} has {len(values)} numbers. COCO-18 has 54, and BODY_25 has 75.")
        points = np.array([*values, 0, 0, 0], float).reshape(-1, 3)[_LAYOUTS[len(values) // 3]]
        points[np.isnan(points).any(1)] = 0
        if np.abs(points).max() > 1e5:
            raise BridgeError(f"A point in {path} is far outside any picture.")
        points[:, 2] = points[:, 2].clip(0, 1)
        points[(points[:, 2] == 0) | ~points[:, :2].any(1)] = 0
        if np.count_nonzero(points[:, 2]) >= 4:
            people.append(points)
    people.sort(key=lambda points: -points[:, 2].sum())
    return np.array(people[:MOST_IN_A_FRAME], np.float32).reshape(-1, len(Landmark), 3)
