from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.body.frame import Frame
from vr_bridge.errors import BridgeError

PICTURE = np.random.default_rng(0).integers(256, size=(12, 20, 3), dtype=np.uint8)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_the_picture_is_turned_and_then_unmirrored(turns, mirrored):
    frame = replace(Frame.from_rgb(PICTURE, 0, mirrored), turns=turns)
    upright = np.rot90(PICTURE, turns)[:, :: -1 if mirrored else 1]
    assert frame.size == upright.shape[1::-1]
    assert np.array_equal(frame.rgb(), upright)


def test_opencv_colours_come_out_as_rgb():
    assert np.array_equal(Frame.from_bgr(PICTURE[..., ::-1], 0).rgb(), PICTURE)


def test_a_crop_takes_exactly_its_pixels_and_repeats_the_edge():
    crop = Frame.from_rgb(PICTURE, 0).crop(np.array([[8.0, 0, 16], [0, 4, 3]]), (8, 4))
    assert np.array_equal(crop[:, :4], PICTURE[3:7, 16:])
    assert np.array_equal(crop[:, 7], PICTURE[3:7, 19])


@pytest.mark.parametrize(
    "picture", [PICTURE[..., 0], PICTURE / 255, PICTURE[:0], np.zeros((4, 4, 4), np.uint8), "a.png"]
)
def test_other_arrays_are_refused(picture):
    with pytest.raises(BridgeError, match="uint8 array"):
        Frame.from_rgb(picture, 0)
