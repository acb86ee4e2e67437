import math
from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.body.landmarks import OTHER_LANDMARK, Landmark, landmark_pair
from vr_bridge.detect.flow import PoseFlow

PARTS = {"body": slice(0, 33), "arms": slice(13, 23), "legs": slice(25, 33)}


def swapped(keypoints, part="body"):
    points = keypoints.points.copy()
    points[PARTS[part]] = points[OTHER_LANDMARK[PARTS[part]]]
    return replace(keypoints, points=points)


def right(given, truth):
    flow = PoseFlow()
    return [np.array_equal(flow.step(a).points, b.points) for a, b in zip(given, truth, strict=True)]


@pytest.mark.parametrize("fps", [30, 60])
@pytest.mark.parametrize("part", PARTS)
def test_a_brief_swap_is_undone(figure, part, fps):
    truth = [figure(frame / fps) for frame in range(fps)]
    assert all(right([swapped(k, part) if 0.5 <= k.time < 0.59 else k for k in truth], truth))


@pytest.mark.parametrize("has_depth", [True, False])
@pytest.mark.parametrize(("fps", "turns_a_second"), [(15, 0.5), (15, 1.5), (30, 1), (30, 2.5), (60, 3)])
def test_a_real_spin_is_left_alone(figure, fps, turns_a_second, has_depth):
    truth = [figure(frame / fps, heading=math.tau * turns_a_second * frame / fps) for frame in range(2 * fps)]
    assert all(right([k if has_depth else replace(k, depth=None) for k in truth], truth))


@pytest.mark.parametrize("part", ["arms", "legs"])
def test_limbs_that_really_cross_stay_crossed(figure, part):
    apart = figure(0)
    shares = np.clip(np.arange(-10, 40) / 8, 0, 1)
    moves = [apart.points + share * (swapped(apart, part).points - apart.points) for share in shares]
    truth = [replace(apart, time=frame / 30, points=points) for frame, points in enumerate(moves)]
    assert all(right(truth, truth))


def test_a_wrong_start_does_not_last(figure):
    truth = [figure(frame / 30) for frame in range(150)]
    assert all(right([swapped(k) if k.time < 1 else k for k in truth], truth)[120:])


def test_a_wrong_first_frame_is_soon_outvoted(figure):
    truth = [figure(frame / 30) for frame in range(15)]
    assert all(right([swapped(truth[0]), *truth[1:]], truth)[2:])


def test_a_spike_is_doubted_for_its_frame_only(figure):
    flow, doubted = PoseFlow(), []
    for frame in range(10):
        keypoints = figure(frame / 30)
        keypoints.points[Landmark.LeftWrist] += (0, 200 * (frame == 5))
        doubted += [(frame, mark) for mark in np.flatnonzero(flow.step(keypoints).visibility < 0.5)]
    assert doubted == [(5, Landmark.LeftWrist)]


def test_points_that_come_and_go_cause_no_swap_and_no_doubt(figure):
    flow = PoseFlow()
    for frame in range(20):
        keypoints = figure(frame / 30)
        missing = [landmark_pair(part)[frame % 2] for part in ("Shoulder", "Wrist", "Knee", "Ankle")]
        keypoints.points[missing], keypoints.visibility[missing] = 0, 0
        assert np.array_equal(flow.step(keypoints).visibility, keypoints.visibility)
