"""Tao's lifting, as a baseline: the recorded pose whose projection is nearest to the 2D points."""

from pathlib import Path

import numpy as np
from joint_error import LIMB_LANDMARKS

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, unit
from vr_bridge.body.retarget import standardize
from vr_bridge.body.skeleton import LIMBS
from vr_bridge.body.stream import Keypoints
from vr_bridge.train.datasets import SHIPPED, takes


def _shape(points: Floats) -> Floats:
    """[..., 12, 2] -> [..., 24], free of place and size."""
    return unit((points - points.mean(-2, keepdims=True)).reshape(*points.shape[:-2], -1)).astype(np.float32)


class NearestPose:
    """Every 20th training frame, seen by twelve level cameras. Each frame searches all of them."""

    def __init__(self, data: Path) -> None:
        recorded = (standardize(take[::20]).positions for name in SHIPPED for _, take in takes(data, name))
        self._poses = np.concatenate(list(recorded))
        self._turns = rot.about("y", np.radians(np.arange(0, 360, 30)))
        self._shapes = np.concatenate([_shape((self._poses[:, LIMBS] @ turn.T)[..., :2]) for turn in self._turns])

    def lift(self, keypoints: list[Keypoints | None]) -> Floats:
        positions = np.full((len(keypoints), 22, 3), np.nan)
        frames = np.flatnonzero([seen is not None for seen in keypoints])
        for block in np.array_split(frames, len(frames) // 60 + 1):
            shapes = _shape(np.array([keypoints[frame].points[LIMB_LANDMARKS] for frame in block]) * (1, -1))
            turn, pose = np.divmod((shapes @ self._shapes.T).argmax(1), len(self._poses))
            positions[block] = self._poses[pose] @ rot.inverse(self._turns[turn])
        return positions
