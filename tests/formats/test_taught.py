import numpy as np
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.formats.taught import Taught, read_taught, write_taught


@pytest.fixture
def written(tmp_path):
    examples = tuple(np.random.default_rng(0).random((length, 12, 4), np.float32) for length in (8, 11))
    gesture = Taught("révérence", False, examples, 0.6, "Bow low.")
    write_taught(tmp_path / "bow.gesture", gesture)
    return gesture, tmp_path / "bow.gesture"


def test_a_gesture_comes_back_as_it_was_written(written):
    gesture, path = written
    read = read_taught(path)
    assert (read.name, read.held, read.tolerance, read.how) == ("révérence", False, 0.6, "Bow low.")
    assert all(np.array_equal(*pair) for pair in zip(read.examples, gesture.examples, strict=True))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"taught_version": 2}, "Update vr-bridge"),
        ({"lengths": [8, 12]}, "damaged"),
        ({"lengths": [1, 18]}, "damaged"),
        ({"ticks": np.full((19, 12, 4), np.nan)}, "damaged"),
        ({"tolerance": 50}, "damaged"),
        ({"name": "wave"}, "built-in"),
        ({"name": "\x1b[2J"}, "printable"),
    ],
)
def test_a_file_that_is_wrong_inside_is_refused(written, tmp_path, change, message):
    with np.load(written[1]) as arrays:
        np.savez(tmp_path / "bad.npz", **{**arrays, **change})
    with pytest.raises(BridgeError, match=message):
        read_taught(tmp_path / "bad.npz")


def test_a_file_that_is_cut_short_is_refused(written):
    written[1].write_bytes(written[1].read_bytes()[:500])
    with pytest.raises(BridgeError, match="damaged"):
        read_taught(written[1])
