"""From a decoder's picture to a `Frame`, without copying it."""

import math
from functools import cache
from typing import Any, cast

import numpy as np
from av import CodecContext, FFmpegError, Packet, VideoFrame
from av.video.plane import VideoPlane

from vr_bridge.body.arrays import Floats, Image
from vr_bridge.body.frame import Frame

MOST_PIXELS = 8192 * 4352
_PLANAR: dict[str, type[np.unsignedinteger[Any]]] = {
    name.format(chroma): sample
    for chroma in (420, 422, 444)
    for name, sample in (("yuv{}p", np.uint8), ("yuvj{}p", np.uint8), ("yuv{}p10le", np.uint16))
}
# By FFmpeg's number for a colour space: the shares of red and blue in its luma. The rest count as BT.601.
_LUMA = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}
_FULL_RANGE = 2


def orientation(picture: VideoFrame) -> tuple[int, bool]:
    """What the file asks of a player: quarter turns anticlockwise, then whether to flip left and right."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 0, False
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    side = -1 if a * d < b * c else 1
    return round(math.atan2(side * c, side * a) / (math.pi / 2)) % 4, side < 0


def to_frame(picture: VideoFrame, time: float, turns: int, pixel_aspect: float, mirrored: bool) -> Frame:
    if picture.format.name not in _PLANAR:
        rgb = cast(Image, picture.to_ndarray(format="rgb24"))
        return Frame(time, (rgb,), np.eye(3, 4), turns, pixel_aspect, mirrored)
    planes = tuple(_view(plane, _PLANAR[picture.format.name]) for plane in picture.planes)
    to_rgb = _to_rgb(picture.colorspace, picture.color_range == _FULL_RANGE)
    return Frame(time, planes, to_rgb, turns, pixel_aspect, mirrored)


def from_jpeg(jpeg: bytes, time: float, most_pixels: int = MOST_PIXELS, mirrored: bool = False) -> Frame | None:
    """None if it is no JPEG, is cut short, or is too large, which FFmpeg checks before it takes any memory."""
    decoder = CodecContext.create("mjpeg", "r")
    decoder.options, decoder.thread_count = {"max_pixels": str(most_pixels)}, 1
    try:
        frame = to_frame(decoder.decode(Packet(jpeg))[0], time, 0, 1.0, mirrored)
    except (FFmpegError, IndexError):
        return None
    # Where the data ends, FFmpeg leaves Y, U and V at zero, which is bright green. Its strict mode would refuse a
    # picture that lacks only its last blocks too, and with it a camera whose pictures all do.
    cut_short = len(frame.planes) == 3 and not any(plane[len(plane) * 9 // 10].any() for plane in frame.planes)
    return None if cut_short else frame


def _view(plane: VideoPlane, sample: type[np.unsignedinteger[Any]]) -> Any:
    rows = np.frombuffer(cast(bytes, plane), sample).reshape(plane.height, -1)
    return rows[:, : plane.width]


@cache
def _to_rgb(colour_space: int, full_range: bool) -> Floats:
    red, blue = _LUMA.get(colour_space, (0.299, 0.114))
    luma = np.array([red, 1 - red - blue, blue])
    from_rgb = np.stack([luma, ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)])
    span, black = ((255, 255, 255), 0) if full_range else ((219, 224, 224), 16)
    matrix = np.linalg.inv(from_rgb) * 255 / span
    return np.column_stack([matrix, -matrix @ (black, 128, 128)])
