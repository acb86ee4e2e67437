import msgpack
import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.protocol.packing import shift_pose
from vr_bridge.room.outbox import MAX_EVENTS, Audience, Encoded, Outbox


def pose(dancer, time=0.1):
    numbers = np.random.default_rng(0).normal(size=(22, 8))
    joints = {"rotations": numbers[:, :4], "positions": numbers[:, 4:7], "confidence": numbers[:, 7]}
    fields = {name: array.tolist() for name, array in joints.items()}
    return protocol.Pose(
        time=time, dancer=dancer, root=(0, 1, 2), inferred=[False] * 22, contacts=(True, False), **fields
    )


def taken(outbox):
    return [(message["type"], message["dancer"]) for message in map(msgpack.unpackb, outbox.take(0))]


def test_a_pose_has_32_bit_numbers_but_its_whole_time():
    sent = pose("a", 123456.789012345)
    data = Encoded.of(sent).data
    plain, packed = msgpack.unpackb(protocol.encode(sent)), msgpack.unpackb(data)
    assert len(data) < 1150
    assert list(packed) == list(plain)
    for name, value in plain.items():
        numeric = name in ("root", "rotations", "positions", "confidence")
        assert packed[name] == (np.float32(value).tolist() if numeric else value)


def test_a_packed_pose_moves_to_another_clock_and_nothing_else_changes():
    assert shift_pose(Encoded.of(pose("a", 5.0)).data, -1.5) == ("a", Encoded.of(pose("a", 3.5)).data)


@pytest.mark.parametrize(
    ("role", "wanted", "names"),
    [
        ("watcher", {}, "ab"),
        ("watcher", {"dancers": ["b", "b"]}, "b"),
        ("watcher", {"dancers": []}, ""),
        ("watcher", {"types": ["command"]}, ""),
        ("camera", {}, ""),
    ],
)
def test_poses_reach_only_those_who_follow_the_dancer(role, wanted, names):
    audience, outbox = Audience(), Outbox(role, lambda: None)
    audience.add(outbox)
    audience.put(Encoded.of(pose("a")))
    outbox.subscribe(protocol.Subscribe(**wanted))
    audience.put(Encoded.of(pose("b")))
    assert taken(outbox) == [("pose", name) for name in names]
    assert audience.wants("a") == ("a" in names)
    audience.discard(outbox)
    assert not audience.wants("b")


def test_events_overflow_but_poses_never_do():
    outbox = Outbox("instructor", lambda: None)
    posed, notice = Encoded.of(pose("a")), Encoded.of(protocol.Notice(time=0, topic="camera", text="x"))
    for encoded in [posed, notice] * MAX_EVENTS:
        outbox.put(encoded)
    assert not outbox.overflowed
    outbox.put(notice)
    assert outbox.overflowed
