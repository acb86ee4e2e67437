from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from vr_bridge.body import rotations as rot
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import HINGES, MIDDLE, resample, standardize
from vr_bridge.body.skeleton import LIMBS
from vr_bridge.mannequin.choreography import Choreography


@pytest.fixture(scope="module")
def take():
    return Choreography().wait(1).add("wave").add("kick").take().motion


def test_limbs_alone_at_another_size_and_floor_give_the_same_take(take):
    positions = np.full_like(take.positions, np.nan)
    positions[:, LIMBS] = take.positions[:, LIMBS] * 0.7 + (0, 2, 0)
    standard = standardize(Motion(take.times, positions))
    assert np.isfinite(standard.positions).all()
    assert abs(standard.positions - take.positions)[:, LIMBS].max() < 0.04


def test_elbows_and_knees_come_out_as_hinges(take):
    local = rot.from_quaternions(standardize(replace(take, rotations=None)).rotations)
    assert (np.vecdot(rot.rotate(local[:, MIDDLE], HINGES), HINGES) > np.cos(0.35)).all()


def test_frames_that_lack_a_limb_are_left_out(take):
    positions = take.positions.copy()
    positions[5:9, LIMBS[3]] = np.nan
    assert len(standardize(replace(take, positions=positions))) == len(take) - 4
    assert len(standardize(replace(take, positions=positions * np.nan))) == 0


def test_resampling_keeps_the_motion(take):
    assert_allclose(resample(take, 15).positions, take.positions[::2], atol=1e-6)
