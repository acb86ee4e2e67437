"""Every frame of a video file or a network stream."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av
from av.container import InputContainer
from av.stream import Disposition

from vr_bridge.body.frame import Frame
from vr_bridge.capture.pictures import MOST_PIXELS, orientation, to_frame
from vr_bridge.errors import BridgeError

_log = logging.getLogger(__name__)

PATIENCE = 8.0  # seconds that a stream may stay silent
_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}  # FFmpeg would draw any text file as a terminal's screen
_STREAM_OPTIONS = {"rtsp_flags": "prefer_tcp", "analyzeduration": "500000", "tls_verify": "1"}


def is_url(source: str | Path) -> bool:
    return isinstance(source, str) and re.match(r"[A-Za-z][\w+.-]+://", source) is not None


def public_name(source: str | Path) -> str:
    """What messages call a source. A URL keeps only its scheme and host: secrets sit in paths and queries too."""
    if not is_url(source):
        return str(source)
    scheme, rest = str(source).split("://", 1)
    # An @ past the first slash may end a badly quoted password or sit inside a query, so neither side of it is safe.
    authority, beyond = re.findall(r"([^/?#]*)(.*)", rest, re.DOTALL)[0]
    return f"{scheme}://{'...' if '@' in beyond else authority.rpartition('@')[2]}"


class Video:
    """Iterate once over its frames, of which the first is at time 0. Close it, or use it in a `with` block.

    Damaged parts are skipped with one logged warning. `BridgeError` says that no frame at all can be read, or that
    a stream has broken off.
    """

    def __init__(self, source: str | Path, mirrored: bool = False) -> None:
        self.name = public_name(source)
        self._mirrored, self._remote, self._damaged = mirrored, is_url(source), False
        self._container = _open_url(str(source)) if self._remote else _open_file(Path(source))
        streams = [s for s in self._container.streams.video if not s.disposition & Disposition.attached_pic]
        if not streams or not streams[0].codec_context or self._container.format.name in _TEXT_FORMATS:
            self.close()
            raise BridgeError(f"{self.name} holds no video that can be read.")
        self._stream = stream = streams[0]
        stream.codec_context.options["max_pixels"] = str(MOST_PIXELS)
        # Threads cost CPU time, and are worth it only where one core would not keep up.
        stream.thread_type, stream.thread_count = "AUTO", 4 if stream.width * stream.height > 2560 * 1440 else 1
        duration = (self._container.duration or 0) / av.time_base
        self.fps = float(stream.average_rate or stream.guessed_rate or 30)
        # AVI has no duration of its own: FFmpeg works it out from what is left of the file.
        self._promised = stream.frames / self.fps if self._container.format.name == "avi" else _length(stream, duration)
        self.frames = stream.frames or round(duration * self.fps) or None  # as the header has it, for progress bars
        # Whether frames come as fast as they are read, and not as they happen.
        self.recorded = not self._remote or duration > 0 or self._container.format.name == "hls"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        aspect = float(self._stream.sample_aspect_ratio or 1)
        start, time, count, turns, flipped = 0.0, -1 / self.fps, 0, 0, False
        for count, picture in enumerate(self._decode(), 1):
            if count == 1:
                turns, flipped = orientation(picture)
            stamp = start + time + 1 / self.fps if picture.time is None else picture.time
            if count == 1 or stamp - start < time - 0.5:  # the clock starts again, as where recordings were joined
                start = stamp - (time + 1 / self.fps)
            time = max(stamp - start, time + 0.001)
            self._damaged |= picture.is_corrupt
            yield to_frame(picture, time, turns, aspect, flipped != self._mirrored)
        if not count:
            raise BridgeError(f"{self.name} has no frame that can be read: it is empty or damaged.")
        if self._damaged or time < self._promised - 1:
            _log.warning("%s is damaged or cut short. Using the %d frames that could be read.", self.name, count)

    def _decode(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self._damaged = True
        except av.FFmpegError as error:
            if self._remote:
                # Most MP4 files have their index last, and plain web servers cannot go back to the start.
                advice = " Its server may be unable to seek: download the file first." * self.recorded
                raise BridgeError(f"The stream {self.name} broke off: {_reason(error)}.{advice}") from None
            self._damaged = True


def _length(stream: av.VideoStream, whole: float) -> float:
    """Seconds of picture that the header promises. The whole file's duration may be that of a longer sound track."""
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return whole if len(stream.container.streams) == 1 else 0.0


def _reason(error: av.FFmpegError) -> str:
    """The error's own text, and so a traceback that showed it, would repeat the URL."""
    return f"nothing came for {PATIENCE:g} seconds" if isinstance(error, av.error.ExitError) else str(error.strerror)


def _open_url(url: str) -> InputContainer:
    import ssl

    # PyAV's Linux build looks for trusted certificates only where Red Hat keeps them.
    trusted = ssl.get_default_verify_paths().cafile
    options = _STREAM_OPTIONS | ({"ca_file": trusted} if trusted else {})
    try:
        return av.open(url, options=options, timeout=PATIENCE, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise BridgeError(
            f"Cannot open the stream {public_name(url)}: {_reason(error)}. Check its address and that it is running."
        ) from None


def _open_file(path: Path) -> InputContainer:
    try:
        if path.is_file() and not path.stat().st_size:
            raise BridgeError(f"{path} is empty.")
        # Without the prefix, FFmpeg takes whatever comes before a colon in the name for a protocol.
        return av.open(f"file:{path}", options={"pattern_type": "none"}, metadata_errors="ignore")
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
    except (av.FFmpegError, OSError) as error:
        raise BridgeError(f"{path} is not a video, or is damaged or unfinished.") from error
