import traceback
from fractions import Fraction

import numpy as np
import pytest

from vr_bridge.capture.video import Video, public_name
from vr_bridge.errors import BridgeError


def read(source, mirrored=False):
    with Video(source, mirrored) as video:
        return list(video)


def corners(picture):
    return picture[[5, 5, -5, -5], [5, -5, 5, -5]].astype(int)


def test_uneven_times_are_kept_and_start_at_zero(film):
    assert [frame.time for frame in read(film(times=[500, 540, 700, 710]))] == pytest.approx([0, 0.04, 0.2, 0.21])


def test_times_keep_rising_where_recordings_were_joined(film, tmp_path):
    (tmp_path / "both.ts").write_bytes(film("a.ts", range(0, 2000, 40)).read_bytes() * 2)
    assert np.diff([frame.time for frame in read(tmp_path / "both.ts")]) == pytest.approx([0.04] * 99, abs=0.002)


@pytest.mark.parametrize(
    ("codec", "layout"),
    [("libx264", "yuv420p"), ("mjpeg", "yuvj422p"), ("ffv1", "yuv420p10le"), ("ffv1", "yuv444p"), ("ffv1", "bgr0")],
)
def test_colours_survive_each_layout(film, card, codec, layout):
    frame = read(film("a.mkv", codec=codec, layout=layout))[0]
    assert np.abs(corners(frame.rgb()) - corners(card)).max() <= 5


def test_high_definition_colours_are_honoured(film, card):
    path = film(prepare=lambda stream: setattr(stream.codec_context, "colorspace", 1), dst_colorspace="ITU709")
    assert np.abs(corners(read(path)[0].rgb()) - corners(card)).max() <= 5


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_rotation_metadata_is_honoured(film, card, degrees, flipped):
    frame = read(film(prepare=lambda stream: stream.set_display_rotation(degrees, hflip=flipped)))[0]
    upright = np.rot90(card, degrees // 90)[:, :: -1 if flipped else 1]
    assert frame.size == upright.shape[1::-1]
    assert np.abs(corners(frame.rgb()) - corners(upright)).max() <= 5


def test_wide_pixels_are_made_square(film):
    path = film(prepare=lambda stream: setattr(stream.codec_context, "sample_aspect_ratio", Fraction(3, 2)))
    assert read(path)[0].size == (96, 48)


def test_a_mirrored_source_is_flipped_back(film, card):
    assert np.abs(corners(read(film(), mirrored=True)[0].rgb()) - corners(card[:, ::-1])).max() <= 5


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", None, "No such file"),
        ("a.mp4", b"", "is empty"),
        ("a.mp4", bytes(range(256)) * 9, "not a video"),
        ("a.txt", b"Notes on the routine.\n" * 99, "video"),
    ],
    ids=["missing", "empty", "corrupt", "text"],
)
def test_a_bad_file_gets_one_message_and_no_other_output(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(BridgeError, match=cause):
        read(tmp_path / name)
    assert capfd.readouterr() == ("", "")


def test_a_file_cut_short_gives_what_it_has_with_a_warning(film, caplog):
    path = film("a.avi", range(0, 8000, 40), "mjpeg", "yuvj420p")
    assert len(read(path)) == 200
    assert not caplog.text
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 50 < len(read(path)) < 120
    assert caplog.text.count("cut short") == 1


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://user:secret@127.0.0.1:554/live", "rtsp://127.0.0.1:554"),
        ("http://127.0.0.1/video?password=secret", "http://127.0.0.1"),
        ("rtsp://user:se@cret@127.0.0.1", "rtsp://127.0.0.1"),
        ("rtsp://user:se/cret@127.0.0.1", "rtsp://..."),
    ],
)
def test_a_public_name_has_no_secret(url, shown):
    assert public_name(url) == shown


def test_a_refused_stream_does_not_show_its_password(web):
    url = web(None).replace("://", "://user:hunter2@")
    with pytest.raises(BridgeError, match="401") as caught:
        Video(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_a_recording_on_a_server_that_cannot_seek_gets_advice(film, web):
    path = film(times=range(0, 80_000, 40), codec="mjpeg", layout="yuvj420p")  # too large for FFmpeg's buffer
    with pytest.raises(BridgeError, match="download the file first"), Video(web(path.read_bytes())) as video:
        list(video)
