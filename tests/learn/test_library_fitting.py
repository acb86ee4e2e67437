from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.body.motion import Motion
from vr_bridge.formats.joints import write_joints
from vr_bridge.learn.library import fit_library
from vr_bridge.lift.library import read_library
from vr_bridge.mannequin.choreography import Choreography


@pytest.fixture(scope="module")
def take():
    return Choreography().add("kick").add("squat").take().motion


def test_no_poses_are_made_up_for_the_time_that_she_was_away(take):
    interrupted = replace(take, times=take.times + 60 * (take.times > 1))
    assert len(fit_library([interrupted]).rotations) == pytest.approx(len(fit_library([take]).rotations), abs=1)


def test_a_take_of_zeros_does_not_spoil_the_library(bridge, bridge_home, tmp_path, take):
    write_joints(tmp_path / "takes" / "good.npz", take)
    write_joints(tmp_path / "takes" / "untracked.npz", Motion(take.times, np.zeros_like(take.positions)))
    outcome = bridge("train", "library", tmp_path / "takes")
    assert "untracked.npz" in outcome.err
    assert "from 1 of 2 files" in outcome.out
    assert np.isfinite(read_library(bridge_home / "library.npz").rotations).all()
