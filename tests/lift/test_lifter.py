"""The lifter on keypoints projected from generated takes, with a little jitter."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import length
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.floor import clearances
from vr_bridge.body.landmarks import OTHER_LANDMARK, place_landmarks
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import HINGES, MIDDLE
from vr_bridge.body.skeleton import ANKLES, LIMBS, TOES, WRISTS, Joint
from vr_bridge.body.stream import Keypoints
from vr_bridge.lift.lifter import Lifter
from vr_bridge.lift.limits import T_POSE, humanly
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.train.lifter.floorwork import floor_work

LEVEL = Camera(Lens((1280, 720), 75), np.array([0.0, 1.1, 3.0]))
HIGH = Camera.looking_at(LEVEL.lens, np.array([0.0, 2.3, 3.0]), np.array([0.0, 0.9, 0.0]))
DESK = Camera(Lens((640, 480), 60), np.array([0.0, 1.35, 1.3]))


def dance(*movements, fps=30):
    choreography = Choreography().wait(1.5)
    for movement in movements:
        choreography.add(movement).wait(0.3)
    return choreography.take(fps).motion


def film(take, camera=LEVEL):
    world = skeleton.to_world(rot.from_quaternions(take.rotations))
    pixels = camera.project(place_landmarks(world, take.positions))
    pixels += np.random.default_rng(0).normal(0, 0.7, pixels.shape)
    return [Keypoints(t, camera.lens.size, points, np.ones(33)) for t, points in zip(take.times, pixels, strict=True)]


def lift(frames, lifter=None):
    lifter = lifter or Lifter(fov=75)
    return Motion.from_poses([frame.time for frame in frames], [lifter.step(frame) for frame in frames])


def shape_error(ours, truth):
    miss = (ours.positions - truth.positions)[:, LIMBS]
    return length(miss - miss.mean(1, keepdims=True)).mean()


@pytest.mark.parametrize("fps", [15, 30, 60, 240])
def test_follows_a_dancer_at_any_frame_rate(fps):
    take = dance("wave", "kick", "squat", fps=fps)[:1200]
    ours = lift(film(take))
    assert shape_error(ours, take) < 0.05
    assert length(ours.positions[:, 0] - take.positions[:, 0]).mean() < 0.15


def test_rotations_give_the_positions():
    ours = lift(film(dance("kick")))
    world = skeleton.to_world(rot.from_quaternions(ours.rotations))
    bones = ours.positions[:, 1:] - ours.positions[:, skeleton.PARENTS[1:]]
    expected = rot.rotate(world[:, skeleton.PARENTS[1:]], skeleton.OFFSETS[1:])
    assert_allclose(bones / length(bones), expected / length(expected), atol=1e-4)


def test_a_spin_is_followed_all_the_way_round_with_no_flips():
    take = dance("spin")
    ours = lift(film(take))
    turned, true = (np.unwrap(rot.heading(rot.from_quaternions(t.rotations[:, 0]))) for t in (ours, take))
    assert abs(true[-1]) > 6
    assert abs(turned - true).max() < 0.6
    assert abs(np.diff(ours.rotations, axis=0)).max() < 0.35
    assert (np.vecdot(ours.rotations[:, MIDDLE, :3] * ours.rotations[:, MIDDLE, 3:], HINGES) > -0.05).all()


def test_a_sudden_about_face_becomes_a_quick_turn():
    take = dance()
    frames = film(take)
    frames[20:] = film(take, Camera.looking_at(LEVEL.lens, np.array([3.0, 1.1, -1.0]), np.array([0, 1.1, 0])))[20:]
    hips = lift(frames).rotations[:, 0]
    assert abs(hips[-1] @ hips[0]) < 0.8
    assert np.vecdot(hips[1:], hips[:-1]).min() > np.cos(np.radians(40) / 2)


def test_a_hand_is_never_turned_back_to_front():
    wanted = T_POSE.copy()
    wanted[[Joint.LeftHand, Joint.LeftUpperArm]] = rot.to_quaternions(rot.about("x", np.radians(170)))
    angles = np.degrees(2 * np.arccos(humanly(wanted, T_POSE, 1.0)[:, 3]))
    assert_allclose(angles[[Joint.LeftHand, Joint.LeftUpperArm, Joint.RightHand]], [115, 170, 0])


def test_most_floor_work_stays_on_the_floor():
    takes = [floor_work(np.random.default_rng(seed)) for seed in range(1000, 1008)]
    side_on = Camera.looking_at(LEVEL.lens, np.array([2.6, 1.2, 1.5]), np.array([0, 0.5, 0]))
    misses = []
    for take in takes:
        hips = lift(film(take, side_on)).positions[:, 0, 1]
        true = take.positions[:, 0, 1] - clearances(take.positions).min(1)
        misses.append(abs(hips - true).mean())
    assert sum(miss < 0.1 for miss in misses) >= 6


def test_jump_leaves_the_floor():
    take = dance("jump")
    ours = lift(film(take))
    heights, true = (clearances(t.positions).min(1) for t in (ours, take))
    assert heights.max() == pytest.approx(true.max(), rel=0.25)
    assert heights.min() > -0.01
    assert not ours.contacts[true.argmax()].any()
    assert ours.contacts[-1].all()


def test_planted_feet_stay_planted_through_a_squat():
    ours = lift(film(dance("squat")))[15:]
    assert ours.contacts.all()
    assert np.ptp(ours.positions[:, 0, 1]) > 0.2
    assert 30 * length(np.diff(ours.positions[:, ANKLES + TOES], axis=0)).mean() < 0.02


def test_a_still_dancer_does_not_tremble():
    take = dance()[:1]
    still = Motion(np.arange(120) / 30, take.positions.repeat(120, 0), take.rotations.repeat(120, 0))
    assert length(np.diff(lift(film(still)).positions[60:], axis=0)).mean() < 0.001


def test_a_tilted_camera_is_found_and_remembered():
    take = dance("wave", "squat")
    frames, lifter = film(take, HIGH), Lifter(fov=75)
    assert lifter.calibration is None
    assert shape_error(lift(frames, lifter)[60:], take[60:]) < 0.055
    assert lifter.calibration.camera_height == pytest.approx(2.3, abs=0.25)
    assert lifter.calibration.up @ HIGH.rotation[1] > np.cos(np.radians(4))
    again = Lifter(fov=75, calibration=lifter.calibration)
    again.step(frames[0])
    assert_allclose(again.calibration.up, lifter.calibration.up, atol=0.01)


def test_a_remembered_tilt_gives_way_when_the_camera_has_been_moved():
    take, before = dance("wave", "squat"), Lifter(fov=75)
    lift(film(take, HIGH), before)
    after = Lifter(fov=75, calibration=before.calibration)
    lift(film(take), after)
    assert after.calibration.up[1] > np.cos(np.radians(5))


def test_seen_from_the_waist_up_she_has_calm_inferred_legs():
    ours = lift(film(dance("wave"), DESK), Lifter(fov=60))
    assert ours.inferred[:, ANKLES].all()
    assert not ours.inferred[:, Joint.Head].any()
    assert ours.confidence[:, ANKLES].max() < 0.5 < ours.confidence[:, Joint.Head].mean()
    assert ours.positions[:, ANKLES, 1].max() < 0.15 < 0.8 < ours.positions[:, 0, 1].min()
    assert 30 * length(np.diff(ours.positions[15:, ANKLES], axis=0)).mean() < 0.05
    assert ours.positions[:, WRISTS, 1].max() > 1.4


def test_height_scales_the_world_about_the_camera():
    frames = film(dance())
    usual, child = lift(frames), lift(frames, Lifter(fov=75, height=1.19))
    assert_allclose(child.positions - (0, 0, 3), 0.7 * (usual.positions - (0, 0, 3)), atol=1e-6)


def test_left_and_right_are_treated_alike():
    frames = film(dance("kick"))
    mirrored = [replace(frame, points=frame.points[OTHER_LANDMARK] * (-1, 1) + (1280, 0)) for frame in frames]
    assert abs(lift(mirrored).positions - lift(frames).positions[:, skeleton.OTHER_SIDE] * (-1, 1, 1)).mean() < 0.005


def test_too_little_of_her_gives_no_pose_and_she_is_picked_up_again():
    take = dance("wave")
    frames = film(take)
    frames[20:50] = [replace(frame, visibility=np.eye(33)[0]) for frame in frames[20:50]]
    ours = lift(frames)
    assert np.isnan(ours.positions[20:50]).all()
    assert shape_error(ours[50:], take[50:]) < 0.05


def test_nonsense_keypoints_give_finite_poses():
    random, lifter = np.random.default_rng(0), Lifter()
    for frame in range(200):
        points = random.normal(300, 10.0 ** random.integers(-6, 4), (33, 2))
        pose = lifter.step(Keypoints(frame // 2 / 30, (640, 480), points, random.random(33)))
        assert pose is None or np.isfinite(np.c_[pose.positions, pose.rotations, pose.confidence]).all()
