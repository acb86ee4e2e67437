import numpy as np
import pytest

from vr_bridge.body.arrays import cross, in_blocks


@pytest.mark.parametrize("frames", [0, 1, 256, 1000])
def test_work_in_blocks_gives_what_it_gives_on_the_whole(frames):
    a, b = np.random.default_rng(0).normal(size=(2, frames, 3))
    assert np.array_equal(in_blocks(cross, a, b), cross(a, b))
