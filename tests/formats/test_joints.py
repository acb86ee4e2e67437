import numpy as np

from vr_bridge.body.motion import Motion
from vr_bridge.formats.joints import read_joints, write_joints


def test_frames_with_nobody_in_them_take_next_to_no_room(tmp_path):
    positions = np.random.default_rng(0).normal(size=(1000, 22, 3)).astype(np.float32)
    write_joints(whole := tmp_path / "whole.npz", Motion(np.arange(1000) / 30, positions))
    positions[50:] = np.nan
    write_joints(brief := tmp_path / "brief.npz", Motion(np.arange(1000) / 30, positions))
    assert brief.stat().st_size < whole.stat().st_size / 10
    assert np.array_equal(read_joints(brief).positions, positions, equal_nan=True)
