from dataclasses import replace

import numpy as np
import pytest

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.skeleton import Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.video import write_video
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.mannequin.studio import Studio
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.store.cameras import recall

MOTION = Choreography().wait(6).add("raise_hand", side="right").take(10).motion


class Selfie:
    """A camera that shows a mirror's picture, and never drops a frame."""

    name, trouble, captured = "selfie", "", 0

    def __iter__(self):
        for time, picture in Studio(Camera(Lens((480, 480)))).film([MOTION]):
            yield Frame.from_bgr(np.ascontiguousarray(picture[:, ::-1]), time)


def higher_hand(feed):
    heights = np.max([d.pose.positions[:, 1] for result in feed for d in result.dancers if d.pose], 0)
    return "right" if heights[Joint.RightHand] > heights[Joint.LeftHand] else "left"


def test_a_cameras_mirroring_and_calibration_are_remembered():
    assert higher_hand(LiveFeed(Selfie(), Settings(), mirrored=True, remembered=True)) == "right"
    assert recall("selfie").calibration is not None
    assert higher_hand(LiveFeed(Selfie(), Settings(), remembered=True)) == "right"


@pytest.mark.parametrize("behind_a_url", [False, True])
def test_nothing_is_remembered_of_a_recording(tmp_path, bridge_home, web, studio, waving, behind_a_url):
    write_video(path := tmp_path / "take.mp4", studio.film([waving[:3]]))
    assert list(LiveFeed.open(web(path.read_bytes()) if behind_a_url else str(path), Settings(), mirrored=True))
    assert not list(bridge_home.iterdir())


def test_a_calibration_that_cannot_be_kept_does_not_stop_the_dance(bridge_home, caplog):
    feed = LiveFeed(Selfie(), Settings(), remembered=True)
    (bridge_home / "cameras").write_text("in the way")
    assert higher_hand(feed) == "left"
    assert caplog.text.count("will not be remembered") == 1


def test_with_no_camera_a_phone_is_suggested(monkeypatch):
    monkeypatch.setattr("vr_bridge.capture.webcam.list_cameras", list)
    with pytest.raises(BridgeError, match="--source phone"):
        LiveFeed.open(None, Settings())


def test_a_file_that_asks_to_be_flipped_gives_her_own_sides():
    class Flipped(Selfie):
        def __iter__(self):
            return (replace(frame, mirrored=True) for frame in super().__iter__())

    assert higher_hand(LiveFeed(Flipped(), Settings())) == "right"
