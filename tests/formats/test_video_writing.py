import av
import numpy as np
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.formats.video import write_video

ORANGE = np.full((49, 65, 3), (20, 120, 240), np.uint8)


def test_uneven_times_and_colours_survive(tmp_path):
    write_video(tmp_path / "a.mp4", ((time, ORANGE) for time in (7.0, 7.04, 7.05, 7.3)))
    with av.open(tmp_path / "a.mp4") as container:
        frames = list(container.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.04, 0.05, 0.3])
    np.testing.assert_allclose(frames[-1].to_ndarray(format="bgr24"), ORANGE[:48, :64], atol=6)


def test_an_even_rate_is_reported_exactly(tmp_path):
    write_video(tmp_path / "a.mp4", ((frame / 30, ORANGE) for frame in range(5)))
    with av.open(tmp_path / "a.mp4") as container:
        assert container.streams.video[0].average_rate == 30


def test_no_frames_write_nothing(tmp_path):
    with pytest.raises(BridgeError, match="no frames"):
        write_video(tmp_path / "a.mp4", [])
    assert not list(tmp_path.iterdir())
