import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import unit

HALF_TURNS = Rotation.from_rotvec(np.pi * np.eye(3))
TURNS = Rotation.concatenate([Rotation.random(200, rng=0), HALF_TURNS, Rotation.identity(1)])


def test_conversions_agree_with_scipy():
    assert_allclose(rot.from_quaternions(TURNS.as_quat()), TURNS.as_matrix(), atol=1e-9)
    assert_allclose(rot.from_axis_angles(TURNS.as_rotvec()), TURNS.as_matrix(), atol=1e-9)
    assert Rotation.from_quat(rot.to_quaternions(TURNS.as_matrix())).approx_equal(TURNS, atol=1e-7).all()


def test_between_takes_one_direction_to_the_other_even_its_opposite():
    start = np.concatenate([unit(np.random.default_rng(0).normal(size=(50, 3))), np.eye(3)])
    for end in (start[::-1], -start, start):
        assert_allclose(rot.rotate(rot.between(start, 2 * end), start), end, atol=2e-3)


def test_blend_goes_the_short_way_round():
    assert_allclose(rot.blend(rot.about("y", 3.0), rot.about("y", -3.0), 0.5), rot.about("y", np.pi), atol=1e-9)


def test_heading_ignores_a_bow():
    assert_allclose(rot.heading(rot.about("y", 2.0) @ rot.about("x", 1.5)), 2.0)


def test_continuous_quaternions_do_not_jump_in_a_spin():
    spin = rot.to_quaternions(rot.about("y", np.linspace(0, 4 * np.pi, 100)))
    assert abs(np.diff(spin, axis=0)).max() > 1
    assert abs(np.diff(rot.continuous(spin), axis=0)).max() < 0.1
