"""Writing H.264 video, a frame at a time."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np

from vr_bridge.body.arrays import Image
from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing

_TICK = Fraction(1, 90_000)  # s; MPEG's usual clock, which divides evenly at every common frame rate
_BT601 = 6  # FFmpeg's number for OpenCV's colour matrix; without it, players guess another for large pictures


def write_video(path: Path, frames: Iterable[tuple[float, Image]], quality: int = 20) -> None:
    """Write times and BGR pictures of one size as an MP4 file that starts at zero and keeps uneven gaps.

    An odd last row or column is dropped, as H.264 needs. `quality` is x264's rate factor: lower is finer.
    """
    frames = iter(frames)
    with replacing(path) as draft, av.open(f"file:{draft}", "w", format="mp4") as container:
        if (first := next(frames, None)) is None:
            raise BridgeError(f"There are no frames to write to {path}.")
        stream = container.add_stream("libx264", options={"crf": str(quality), "preset": "superfast", "bf": "0"})
        stream.height, stream.width = (side // 2 * 2 for side in first[1].shape[:2])
        stream.time_base = stream.codec_context.time_base = _TICK
        stream.pix_fmt, stream.codec_context.colorspace = "yuv420p", _BT601
        tick, gap = -1, 1
        for time, picture in chain([first], frames):
            planes = cv2.cvtColor(picture[: stream.height, : stream.width], cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), "yuv420p")
            gap = max(round((time - first[0]) / _TICK) - tick, 1)
            frame.pts = tick = tick + gap
            frame.time_base = _TICK
            container.mux(stream.encode(frame))
        for packet in stream.encode():
            packet.duration = gap  # or the last frame lasts 1/24 s, and players report a wrong rate
            container.mux(packet)
