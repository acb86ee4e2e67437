import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.landmarks import place_landmarks
from vr_bridge.body.stream import Keypoints


@pytest.fixture
def figure():
    """`figure(time, x, z, heading)`: the exact keypoints of somebody in a T-pose, 3.5 m from the camera."""
    camera = Camera(Lens((1280, 720)))

    def see(time, x=0.0, z=0.0, heading=0.0):
        world = np.tile(rot.about("y", heading), (22, 1, 1))
        marks = place_landmarks(world, skeleton.place(world, skeleton.REST[0] + (x, 0, z)))
        return Keypoints(time, camera.lens.size, camera.project(marks), np.ones(33), z - marks[:, 2])

    return see
