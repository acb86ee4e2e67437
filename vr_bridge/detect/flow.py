"""Pose flow."""

from vr_bridge.body.stream import Keypoints


class PoseFlow:
    def step(self, keypoints: Keypoints) -> Keypoints:
        return keypoints
