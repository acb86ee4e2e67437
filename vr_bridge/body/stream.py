"""What the stages hand on, frame by frame. Times are capture times in seconds. Nobody changes an array in these."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from vr_bridge.body.arrays import Bools, Floats

Side: TypeAlias = Literal["left", "right", "both"]


@dataclass(frozen=True, slots=True)
class Keypoints:
    """One person's landmarks in one picture, in the order of `Landmark`."""

    time: float
    image_size: tuple[int, int]  # width, height
    points: Floats  # [33, 2] pixels; always finite, and possibly outside the picture
    visibility: Floats  # [33] from 0 to 1; exactly 0 where the source has no such point
    depth: Floats | None = None  # [33] the detector's own guess, in metres beyond the hips, where it has one


@dataclass(frozen=True, slots=True)
class Pose:
    """One dancer in 3D, with her joints in the order of `Joint`."""

    time: float
    positions: Floats  # [22, 3] metres
    rotations: Floats  # [22, 4] local xyzw quaternions
    confidence: Floats  # [22] from 0 to 1
    inferred: Bools  # [22] true where the camera did not see the joint
    contacts: Bools  # [2] whether the left and the right foot are planted

    @property
    def root(self) -> Floats:
        """[3]: the position of the Hips."""
        root: Floats = self.positions[0]
        return root


@dataclass(frozen=True, slots=True)
class Gesture:
    """A gesture that has just been made."""

    time: float
    name: str
    confidence: float
    side: Side


@dataclass(frozen=True, slots=True)
class Hold:
    """A held pose on its way to becoming a gesture. Progress 0 says that it was let go."""

    time: float
    name: str
    progress: float  # from 0 to 1
