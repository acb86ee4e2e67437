"""Poses with 32-bit numbers. Any MessagePack reader takes them as it takes 64-bit ones, which msgspec writes."""

import struct
from typing import Any

import numpy as np
from msgspec import DecodeError, Raw, defstruct, msgpack

from vr_bridge.body import stream
from vr_bridge.body.skeleton import Joint
from vr_bridge.protocol.stream import Pose
from vr_bridge.protocol.wire import encode

_FLOAT32: Any = Raw(b"\xca\0\0\0\0")
_AS_BOOLS = bytes.maketrans(b"\0\1", encode(False) + encode(True))
_UNOPENED = dict.fromkeys(Pose.__struct_fields__, Raw) | {"time": float, "dancer": str}
_ENVELOPE: msgpack.Decoder[Any] = msgpack.Decoder(defstruct("Pose", _UNOPENED.items(), tag_field="type", tag="pose"))


class PosePacker:
    """Writes one dancer's `pose` messages, by copying her numbers into their places in a blank one."""

    def __init__(self, dancer: str) -> None:
        joints, vector, quaternion = len(Joint), (_FLOAT32,) * 3, (_FLOAT32,) * 4
        blank = Pose(
            time=0.0,
            dancer=dancer,
            root=vector,
            rotations=[quaternion] * joints,
            positions=[vector] * joints,
            confidence=[_FLOAT32] * joints,
            inferred=[False] * joints,
            contacts=(False, False),
        )
        self._data = data = bytearray(encode(blank))

        def start(field: str) -> int:
            return data.rindex(key := encode(field)) + len(key)

        # A number takes 5 bytes with its mark. A list opens with 1 byte, or with 3 if it has over 15 items.
        self._time = start("time") + 1
        self._root = np.ndarray(3, ">f4", data, start("root") + 2, 5)
        self._rotations = np.ndarray((joints, 4), ">f4", data, start("rotations") + 5, (21, 5))
        self._positions = np.ndarray((joints, 3), ">f4", data, start("positions") + 5, (16, 5))
        self._confidence = np.ndarray(joints, ">f4", data, start("confidence") + 4, 5)
        self._inferred = slice(start("inferred") + 3, start("inferred") + 3 + joints)
        self._contacts = slice(start("contacts") + 1, None)

    def pack(self, pose: stream.Pose) -> bytes:
        """`time` keeps its 64 bits."""
        data = self._data
        struct.pack_into(">d", data, self._time, pose.time)
        self._root[:] = pose.positions[0]
        self._rotations[:] = pose.rotations
        self._positions[:] = pose.positions
        self._confidence[:] = pose.confidence
        data[self._inferred] = bytes(pose.inferred.tolist()).translate(_AS_BOOLS)
        data[self._contacts] = bytes(pose.contacts.tolist()).translate(_AS_BOOLS)
        return bytes(data)


def shift_pose(data: bytes, seconds: float) -> tuple[str, bytes]:
    """Whose a packed pose is, and the same on another clock. Its numbers are copied, and never read."""
    try:
        pose = _ENVELOPE.decode(data)
    except (RecursionError, UnicodeDecodeError) as error:
        raise DecodeError(str(error)) from error
    pose.time += seconds
    return pose.dancer, encode(pose)
