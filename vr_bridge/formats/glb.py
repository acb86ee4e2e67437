"""Reading the animation of a humanoid from binary glTF 2.0."""

import logging
import struct
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, dot, unit
from vr_bridge.body.curves import hermite
from vr_bridge.body.motion import Motion
from vr_bridge.errors import BridgeError
from vr_bridge.formats.hierarchy import Hierarchy
from vr_bridge.formats.hints import Hints
from vr_bridge.formats.limits import MOST_FRAMES, check_frames

_LARGEST_JSON, _MOST_NODES = 1 << 25, 10_000
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5126: "<f4"}
_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
_Index = Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)]
_log = logging.getLogger(__name__)


class _Node(msgspec.Struct):
    name: str = ""
    children: list[_Index] = []
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    matrix: list[float] | None = None


class _Target(msgspec.Struct):
    path: str
    node: _Index | None = None


class _Channel(msgspec.Struct):
    sampler: _Index
    target: _Target


class _Sampler(msgspec.Struct):
    input: _Index
    output: _Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class _Animation(msgspec.Struct):
    channels: list[_Channel]
    samplers: list[_Sampler]
    name: str = ""


class _Accessor(msgspec.Struct, rename="camel"):
    component_type: int
    count: _Index
    buffer_view: _Index | None = None
    byte_offset: _Index = 0
    sparse: dict[str, msgspec.Raw] | None = None


class _View(msgspec.Struct, rename="camel"):
    buffer: _Index
    byte_length: _Index
    byte_offset: _Index = 0
    byte_stride: _Index = 0
    extensions: dict[str, msgspec.Raw] = {}


class _Document(msgspec.Struct, rename="camel"):
    nodes: Annotated[list[_Node], msgspec.Meta(max_length=_MOST_NODES)] = []
    animations: list[_Animation] = []
    accessors: list[_Accessor] = []
    buffer_views: list[_View] = []


class _Track:
    """The keys of one property of one node."""

    def __init__(self, document: _Document, binary: memoryview, sampler: _Sampler, width: int) -> None:
        self.times = _numbers(document, binary, sampler.input, 1)[:, 0]
        self._kind, values = sampler.interpolation, _numbers(document, binary, sampler.output, width)
        self._keys = values.reshape(len(self.times), 3 if self._kind == "CUBICSPLINE" else 1, width)
        if (np.diff(self.times) < 0).any():
            raise ValueError("its keys go back in time")

    def at(self, times: Floats) -> Floats:
        if self._kind == "CUBICSPLINE":
            arriving, values, leaving = self._keys.swapaxes(0, 1)
            return hermite(self.times, values, leaving, arriving, times)
        place = np.interp(times, self.times, np.arange(len(self.times)))
        before, after, share = np.floor(place).astype(int), np.ceil(place).astype(int), (place % 1)[:, None]
        start, end = self._keys[before, 0], self._keys[before if self._kind == "STEP" else after, 0]
        if start.shape[1] == 3:
            line: Floats = start + (end - start) * share
            return line
        end = rot.aligned(end, start)
        angle = np.arccos(dot(unit(start), unit(end)).clip(0, 1)) + 1e-6
        return unit(start * np.sin(angle * (1 - share)) + end * np.sin(angle * share))


def read_glb(path: Path, hints: Hints) -> Motion:
    """A frame for each time at which any joint has a key. Of several animations, the first or the one named."""
    try:
        document, binary = _chunks(memoryview(path.read_bytes()))
        animation = _choose(path, document.animations, hints.animation)
        parents = [-1] * len(document.nodes)
        for index, node in enumerate(document.nodes):
            for child in node.children:
                parents[child] = index
        tree = Hierarchy(path, [node.name for node in document.nodes], parents, hints)
        wanted = {(node, name) for node in tree.needed for name in _WIDTHS}
        samplers = {(c.target.node, c.target.path): animation.samplers[c.sampler] for c in animation.channels}
        tracks = {key: _Track(document, binary, samplers[key], _WIDTHS[key[1]]) for key in wanted & samplers.keys()}
        if not tracks:
            raise BridgeError(f"{path}: its animation moves none of the body's joints.")
        times = np.unique(np.concatenate([*{track.times.tobytes(): track.times for track in tracks.values()}.values()]))
        times = times[np.diff(times, prepend=-np.inf) > 1e-4]
        check_frames(path, len(times))

        def local(index: int, frames: slice | None) -> tuple[Floats, Floats]:
            node = document.nodes[index]
            if node.matrix is not None:
                matrix = np.reshape(node.matrix, (4, 4)).T
                return matrix[:3, :3], matrix[:3, 3]
            place, turn, scale = (
                tracks[index, name].at(times[frames])
                if frames and (index, name) in tracks
                else np.array(getattr(node, name), float)
                for name in _WIDTHS
            )
            return rot.from_quaternions(turn) * scale[..., None, :], place

        with np.errstate(over="raise"):
            return tree.motion(times, local, "y")
    except (ValueError, IndexError, ArithmeticError, RecursionError, struct.error, msgspec.DecodeError) as error:
        raise BridgeError(f"{path} is not a whole GLB file: {error}.") from error


def _chunks(data: memoryview) -> tuple[_Document, memoryview]:
    magic, version, size, text, kind = struct.unpack_from("<4sIII4s", data)
    if (magic, version, kind) != (b"glTF", 2, b"JSON"):
        raise ValueError("it does not begin as binary glTF 2.0 does")
    if size > len(data):
        raise ValueError(f"it has {len(data)} of its {size} bytes")
    if text > _LARGEST_JSON:
        raise ValueError("its JSON is larger than 32 MiB")
    return msgspec.json.decode(data[20 : 20 + text], type=_Document), data[28 + text :]


def _choose(path: Path, animations: list[_Animation], name: str | None) -> _Animation:
    names = [animation.name or str(number) for number, animation in enumerate(animations, 1)]
    listed = ", ".join(name[:40] for name in names[:60])
    if not names:
        raise BridgeError(f"{path} has no animation.")
    if name is not None and name not in names:
        raise BridgeError(f"{path} has no animation named {name}. It has {listed}.")
    if name is None and len(names) > 1:
        _log.warning(
            "Reading the first animation in %s. `vr-bridge convert --animation` takes any of %s.", path, listed
        )
    return animations[0 if name is None else names.index(name)]


def _numbers(document: _Document, binary: memoryview, index: int, width: int) -> Floats:
    """An accessor as [count, width]. Integers, which only rotations may be, keep their scale."""
    accessor = document.accessors[index]
    view = None if accessor.buffer_view is None else document.buffer_views[accessor.buffer_view]
    if view is None or view.buffer or view.extensions or accessor.sparse:
        raise ValueError("its animation is compressed, sparse or in another file; export it plainly")
    if accessor.component_type not in _COMPONENTS or not 0 < accessor.count <= 3 * MOST_FRAMES:
        raise ValueError(f"a track has no keys, over {MOST_FRAMES:,} of them, or keys that are not numbers")
    kind = np.dtype(_COMPONENTS[accessor.component_type])
    stride, data = view.byte_stride or width * kind.itemsize, binary[view.byte_offset :][: view.byte_length]
    if accessor.byte_offset + stride * (accessor.count - 1) + width * kind.itemsize > len(data):
        raise ValueError("a track runs past the end of its data")
    values = np.ndarray((accessor.count, width), kind, data, accessor.byte_offset, (stride, kind.itemsize))
    if not np.isfinite(values).all():
        raise ValueError("a track has keys that are not numbers")
    return values.astype(float)
