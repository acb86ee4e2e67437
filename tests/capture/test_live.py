import itertools
import threading
import time

import cv2
import numpy as np
import pytest

from vr_bridge.body.frame import Frame
from vr_bridge.capture import webcam
from vr_bridge.capture.live import Live, open_live
from vr_bridge.capture.pictures import from_jpeg
from vr_bridge.capture.webcam import Webcam, find_camera
from vr_bridge.errors import BridgeError


@pytest.fixture
def cameras(monkeypatch, card):
    """Three cameras. Whichever is opened gives three pictures and is then unplugged.

    Number 0 sends JPEG, of which the first is damaged, and number 4 is busy.
    """
    listed = [Webcam(0, "USB Camera", "/dev/video0"), Webcam(2, "OBS Virtual Camera"), Webcam(4, "USB Camera 2")]
    released = []

    class Capture:
        def __init__(self, number, backend):
            self.number, self.left, self.settings = number, 3, {}

        def isOpened(self):
            return self.number != 4

        def set(self, setting, value):
            self.settings[setting] = value

        def get(self, setting):
            return float(self.settings[setting]) if self.number == 0 else 0.0

        def grab(self):
            self.left -= 1
            return self.left >= 0

        def retrieve(self):
            if self.settings.get(cv2.CAP_PROP_CONVERT_RGB, 1):
                return True, card[..., ::-1]
            jpeg = cv2.imencode(".jpg", card[..., ::-1])[1].reshape(1, -1)
            return True, jpeg[:, :20] if self.left == 2 else jpeg

        def release(self):
            released.append(self.number)

    monkeypatch.setattr(webcam, "list_cameras", lambda: listed)
    monkeypatch.setattr(webcam, "_BACKEND", cv2.CAP_V4L2)
    monkeypatch.setattr(webcam, "PATIENCE", 0.2)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return released


def test_a_slow_reader_gets_the_newest_frame(card):
    first_read, all_sent = threading.Event(), threading.Event()

    def frames():
        yield Frame.from_rgb(card, 0)
        first_read.wait(5)
        yield from (Frame.from_rgb(card, time) for time in range(1, 10))
        all_sent.set()

    live, times = Live(frames(), "test", paced=False), []
    for frame in live:
        times.append(frame.time)
        first_read.set()
        all_sent.wait(5)
    assert times == [0, 9]


def test_a_file_plays_at_its_own_speed_on_the_monotonic_clock(film):
    path, start = film(times=[0, 100, 400]), time.perf_counter()
    with open_live(str(path)) as live:
        stamps = [(frame.time, time.perf_counter()) for frame in live]
    assert stamps[-1][0] >= start + 0.4
    assert all(start <= stamp <= now + 0.02 for stamp, now in stamps)


def test_another_thread_can_end_it(card):
    live = Live((Frame.from_rgb(card, 60 * minute) for minute in itertools.count()), "test")
    threading.Timer(0.2, live.close).start()
    assert len(list(live)) <= 1


def test_a_phone_stream_gives_frames_until_it_stops(web, card):
    part = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + cv2.imencode(".jpg", card)[1].tobytes() + b"\r\n"
    sizes = set()
    live = open_live(web(part * 30, "multipart/x-mixed-replace; boundary=frame"))
    with pytest.raises(BridgeError, match=r"stream http://127.0.0.1:\d+ (has stopped|broke off)"):
        sizes.update(frame.size for frame in live)
    assert sizes == {(64, 48)}


@pytest.mark.parametrize(("wanted", "number"), [("2", 2), ("obs", 2), ("usb camera", 0), ("/dev/video0", 0)])
def test_a_camera_is_found_by_number_name_or_path(cameras, wanted, number):
    assert find_camera(wanted).number == number


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("1", r"no camera 1\. Cameras: 0 \(USB Camera\), 2"),
        ("usb", "Several cameras"),
        ("dance.mp4", "no file or camera called dance.mp4"),
        (4, "Close other programs"),
    ],
)
def test_a_camera_that_cannot_be_had_says_why(cameras, wanted, message):
    with pytest.raises(BridgeError, match=message):
        open_live(wanted)


@pytest.mark.parametrize(("camera", "pictures", "planes"), [("0", 2, 3), ("2", 3, 1)], ids=["jpeg", "plain"])
def test_a_camera_gives_its_own_colours_and_sides(cameras, card, camera, pictures, planes):
    frames = []
    with pytest.raises(BridgeError, match="unplugged"):
        frames.extend(find_camera(camera).open(mirrored=True))
    assert [len(frame.planes) for frame in frames] == [planes] * pictures
    assert frames[0].rgb()[12::24, 16::32] == pytest.approx(card[12::24, 16::32][:, ::-1].astype(int), abs=4)


def test_an_unplugged_camera_is_reported_and_released(cameras):
    frames = []
    with pytest.raises(BridgeError, match=r"OBS Virtual Camera.*unplugged"):
        frames.extend(open_live("obs"))
    assert frames
    assert cameras == [2]


def test_with_no_source_the_first_camera_opens_whatever_its_number(monkeypatch):
    monkeypatch.setattr(webcam, "list_cameras", lambda: [webcam.Webcam(2, "Desk"), webcam.Webcam(4, "OBS")])
    monkeypatch.setattr(webcam.Webcam, "open", lambda camera, mirrored: iter(()))
    assert open_live().name == "Desk"


def test_a_linux_camera_that_is_fast_only_as_jpeg_runs_at_its_full_rate(cameras, monkeypatch):
    rates = []

    class Capture(cv2.VideoCapture):
        def set(self, setting, value):
            super().set(setting, value)
            if setting == cv2.CAP_PROP_FPS:
                rates.append(value if cv2.CAP_PROP_FOURCC in self.settings else 10)

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    find_camera("0").open()
    assert rates[-1] == 30


@pytest.mark.parametrize(("share", "kept"), [(0, False), (0.5, False), (0.99, True), (1, True)])
def test_a_jpeg_that_is_cut_short_is_dropped_unless_nearly_whole(share, kept):
    jpeg = cv2.imencode(".jpg", np.random.default_rng(0).integers(256, size=(480, 64, 3), dtype=np.uint8))[1].tobytes()
    assert (from_jpeg(jpeg[: round(share * len(jpeg))], 0) is not None) == kept


def test_a_black_jpeg_is_a_picture(card):
    assert from_jpeg(cv2.imencode(".jpg", card * 0)[1].tobytes(), 0).size == (64, 48)
