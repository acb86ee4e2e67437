"""One camera turns a dancer into an avatar, and her gestures into commands.

Feed `Frame`s to a `Pipeline` for poses and gestures, or read a running server's stream with a `Client`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "BridgeError": "errors",
    "Client": "client",
    "Dancer": "pipeline.result",
    "Frame": "body.frame",
    "Gesture": "body.stream",
    "Health": "detect.health",
    "Hold": "body.stream",
    "Joint": "body.skeleton",
    "Keypoints": "body.stream",
    "Landmark": "body.landmarks",
    "Motion": "body.motion",
    "Pipeline": "pipeline.pipeline",
    "Pose": "body.stream",
    "Result": "pipeline.result",
    "Settings": "pipeline.settings",
    "Video": "capture.video",
    "load_taught": "store.gestures",
    "open_live": "capture.live",
    "read_take": "pipeline.takes",
}

if TYPE_CHECKING:
    from vr_bridge.body.frame import Frame as Frame
    from vr_bridge.body.landmarks import Landmark as Landmark
    from vr_bridge.body.motion import Motion as Motion
    from vr_bridge.body.skeleton import Joint as Joint
    from vr_bridge.body.stream import Gesture as Gesture
    from vr_bridge.body.stream import Hold as Hold
    from vr_bridge.body.stream import Keypoints as Keypoints
    from vr_bridge.body.stream import Pose as Pose
    from vr_bridge.capture.live import open_live as open_live
    from vr_bridge.capture.video import Video as Video
    from vr_bridge.client import Client as Client
    from vr_bridge.detect.health import Health as Health
    from vr_bridge.errors import BridgeError as BridgeError
    from vr_bridge.pipeline.pipeline import Pipeline as Pipeline
    from vr_bridge.pipeline.result import Dancer as Dancer
    from vr_bridge.pipeline.result import Result as Result
    from vr_bridge.pipeline.settings import Settings as Settings
    from vr_bridge.pipeline.takes import read_take as read_take
    from vr_bridge.store.gestures import load_taught as load_taught
else:
    __all__ = [*_HOMES]

    def __getattr__(name: str) -> object:
        """Each name is imported when it is first used, so that a client never loads a neural network runtime."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]
