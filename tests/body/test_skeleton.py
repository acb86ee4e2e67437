import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.skeleton import REST, Joint

LOCAL = Rotation.random(22, rng=1).as_matrix()


def test_at_rest_she_faces_plus_z_with_her_left_at_plus_x():
    assert REST[Joint.LeftHand, 0] > 0.6 > -0.6 > REST[Joint.RightHand, 0]
    assert REST[Joint.LeftToes, 2] > REST[Joint.LeftFoot, 2]
    assert 0 < REST[:, 1].min() < 0.03


def test_an_elbow_moves_only_its_hand():
    local = np.tile(np.eye(3), (22, 1, 1))
    local[Joint.LeftLowerArm] = rot.about("y", -np.pi / 2)
    expected = REST.copy()
    expected[Joint.LeftHand] = REST[Joint.LeftLowerArm] + (0, 0, 0.25)
    assert_allclose(skeleton.place(skeleton.to_world(local), REST[0]), expected, atol=1e-9)


def test_local_and_world_rotations_are_inverses():
    assert_allclose(skeleton.to_local(skeleton.to_world(LOCAL)), LOCAL, atol=1e-9)


def test_mirrored_rotations_give_mirrored_positions():
    plain, other = (
        skeleton.place(skeleton.to_world(r), np.zeros(3)) for r in (LOCAL, skeleton.mirror_rotations(LOCAL))
    )
    assert_allclose(other, plain[skeleton.OTHER_SIDE] * (-1, 1, 1), atol=1e-9)


def test_her_left_hand_is_on_the_right_of_the_picture():
    camera = Camera(Lens((1000, 500), 90), np.array([0.0, 1.38, 2.0]))
    pixel = camera.project(REST[Joint.LeftHand])
    assert_allclose(pixel, (500 + 500 * 0.7 / 2, 250))
    assert_allclose(camera.lens.rays(pixel) * 2, camera.see(REST[Joint.LeftHand]), atol=1e-9)
