import msgpack
import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.body.stream import Pose
from vr_bridge.protocol.packing import PosePacker, shift_pose
from vr_bridge.room.outbox import MAX_EVENTS, Audience, Encoded, Outbox

NUMBERS = np.random.default_rng(0).normal(size=(22, 9))


def pose(dancer, time=0.1):
    joints = NUMBERS[:, :3], NUMBERS[:, 3:7], NUMBERS[:, 7], NUMBERS[:, 8] > 0
    return PosePacker(dancer).pack(Pose(time, *joints, np.array([True, False])))


def taken(outbox):
    return [(message["type"], message["dancer"]) for message in map(msgpack.unpackb, outbox.take(0))]


@pytest.mark.parametrize("dancer", ["a", "a name that is longer than thirty-one bytes"])
def test_a_pose_has_32_bit_numbers_but_its_whole_time(dancer):
    data, rounded = pose(dancer, 123456.789012345), np.float32(NUMBERS)
    assert len(data) < 1150 + len(dancer)
    assert msgpack.unpackb(data) == {
        "type": "pose",
        "time": 123456.789012345,
        "dancer": dancer,
        "root": rounded[0, :3].tolist(),
        "rotations": rounded[:, 3:7].tolist(),
        "positions": rounded[:, :3].tolist(),
        "confidence": rounded[:, 7].tolist(),
        "inferred": (NUMBERS[:, 8] > 0).tolist(),
        "contacts": [True, False],
    }


def test_a_packed_pose_moves_to_another_clock_and_nothing_else_changes():
    assert shift_pose(pose("a", 5.0), -1.5) == ("a", pose("a", 3.5))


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
    audience.put_pose("a", pose("a"))
    outbox.subscribe(protocol.Subscribe(**wanted))
    audience.put_pose("b", pose("b"))
    assert taken(outbox) == [("pose", name) for name in names]
    assert audience.wants("a") == ("a" in names)
    audience.discard(outbox)
    assert not audience.wants("b")


def test_events_overflow_but_poses_never_do():
    outbox = Outbox("instructor", lambda: None)
    posed, notice = pose("a"), Encoded.of(protocol.Notice(time=0, topic="camera", text="x"))
    for _ in range(MAX_EVENTS):
        outbox.put_pose("a", posed)
        outbox.put(notice)
    assert not outbox.overflowed
    outbox.put(notice)
    assert outbox.overflowed
