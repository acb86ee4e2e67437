"""A whole take."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools, Floats
from vr_bridge.body.rotations import to_quaternions
from vr_bridge.body.stream import Pose


@dataclass(frozen=True)
class Motion:
    """One dancer over T frames, in her own proportions."""

    times: Floats  # [T] seconds, rising
    positions: Floats  # [T, 22, 3] metres, NaN where unknown
    rotations: Floats | None = None  # [T, 22, 4] local xyzw quaternions, NaN where unknown
    confidence: Floats | None = None  # [T, 22]
    inferred: Bools | None = None  # [T, 22]
    contacts: Bools | None = None  # [T, 2] left and right foot

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frames: slice | Bools) -> "Motion":
        columns = [getattr(self, column.name) for column in fields(self)]
        return Motion(self.times[frames], self.positions[frames], *(c if c is None else c[frames] for c in columns[2:]))

    @classmethod
    def from_rotations(
        cls,
        times: Floats,
        local: Floats,
        root: Floats,
        offsets: Floats = skeleton.OFFSETS,
        contacts: Bools | None = None,
    ) -> "Motion":
        """From local rotation matrices [T, 22, 3, 3] and the positions of the Hips [T, 3]."""
        positions = skeleton.place(skeleton.to_world(local), root, offsets)
        return cls(times, positions, to_quaternions(local), contacts=contacts)

    @classmethod
    def from_poses(cls, times: Sequence[float], poses: Sequence[Pose | None]) -> "Motion":
        """A frame for each time. One with no pose is NaN, with no confidence."""
        joints = len(skeleton.Joint)
        nobody = Pose(
            0.0,
            np.full((joints, 3), np.nan),
            np.full((joints, 4), np.nan),
            np.zeros(joints),
            np.ones(joints, bool),
            np.zeros(2, bool),
        )
        columns = (np.array([getattr(pose or nobody, column.name) for pose in poses]) for column in fields(cls)[1:])
        return cls(np.array(times, float), *columns)
