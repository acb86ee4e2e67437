"""BlazePose's networks, ready to run: fetched and cut on first use, then kept in the user's cache."""

import hashlib
import logging
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import platformdirs

from vr_bridge.models.fetch import Progress, download, read_networks

_log = logging.getLogger(__name__)

_CUT = 5  # the version of the cached files; raise it whenever cut.py, quantize.py or the ranges change


@dataclass(frozen=True)
class BlazePose:
    """LiteRT models. Any number of trackers can share them."""

    detector: bytes = field(repr=False)
    landmarks: bytes = field(repr=False)
    early: bytes = field(default=b"", repr=False)  # the first layers of `landmarks`, where they have been split off


def cache_folder() -> Path:
    return platformdirs.user_cache_path("vr-bridge", appauthor=False)


def load_blazepose(models: Path | None = None, progress: Progress | None = None) -> BlazePose:
    """The networks in `models`, a folder or a `.task` bundle, or else the published ones.

    Those are downloaded when the cache lacks them or is damaged, and only then is `progress` called.
    """
    given = read_networks(models) if models else None
    source = hashlib.sha256(b"".join(given)).hexdigest()[:16] if given else "published"
    path = cache_folder() / f"blazepose-{source}-{_CUT}.bin"
    if cached := _read(path):
        return cached

    from vr_bridge.models.cut import cut_networks

    networks = BlazePose(*cut_networks(*(given or download(progress))))
    _write(path, networks)
    return networks


def _write(path: Path, networks: BlazePose) -> None:
    """The SHA-256 of the rest, and the networks in MessagePack."""
    body = msgspec.msgpack.encode(networks)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            draft.write_bytes(hashlib.sha256(body).digest() + body)
            draft.replace(path)
    except OSError as error:
        _log.warning("Cannot keep the pose networks in %s: %s.", path.parent, error.strerror)


def _read(path: Path) -> BlazePose | None:
    try:
        stored = memoryview(path.read_bytes())
    except OSError:
        return None
    if hashlib.sha256(stored[32:]).digest() != stored[:32]:
        return None
    return msgspec.msgpack.decode(stored[32:], type=BlazePose)
