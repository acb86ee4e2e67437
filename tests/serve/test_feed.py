import numpy as np
import pytest

from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.skeleton import Joint
from vr_bridge.errors import BridgeError
from vr_bridge.mannequin.choreography import Choreography
from vr_bridge.mannequin.studio import Studio
from vr_bridge.pipeline.settings import Settings
from vr_bridge.serve.feed import LiveFeed
from vr_bridge.store.cameras import CameraMemory, recall

MOTION = Choreography().wait(6).add("raise_hand", side="right").take(10).motion


class Selfie:
    """A camera that shows a mirror's picture, and never drops a frame."""

    name = "selfie"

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


def test_nothing_is_remembered_of_a_file():
    assert higher_hand(LiveFeed(Selfie(), Settings())) == "left"
    assert recall("selfie") == CameraMemory()


def test_with_no_camera_the_demo_is_suggested(monkeypatch):
    monkeypatch.setattr("vr_bridge.serve.feed.list_cameras", list)
    with pytest.raises(BridgeError, match="vr-bridge demo"):
        LiveFeed.open(None, Settings())
