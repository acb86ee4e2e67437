"""The C# that needs no server, on .NET and on Mono."""

from base64 import b64decode, b64encode

import msgpack
import msgspec
import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.mannequin.choreography import demonstrate

NEWER = {"later": [1.5, {"a": [None, -70_000, b"\xff" * 300]}, "é" * 40_000, msgpack.ExtType(3, b"12345"), 2**63]}


@pytest.fixture
def echo(csharp, tmp_path):
    def echo(messages):
        (tmp_path / "messages").write_bytes(b"\n".join(map(b64encode, messages)))
        return [b64decode(line) for line in csharp("Measures.Echo", "messages")]

    return echo


def read(row, data):
    return (protocol.read_message if row["from"] == "server" else protocol.read_request)(data)


@pytest.mark.parametrize(
    "tests",
    [
        "BodyTests",
        "GuardTests",
        "ViewTests",
        "WireTests",
        "LessonTests.MusicKeepsInStepWithASoundCardThatDrifts",
        "LessonTests.ACountInFallsOnTheMusicsBeats",
    ],
)
def test_the_units(csharp, tests):
    assert csharp(tests) == []


def test_csharp_writes_each_golden_message_as_it_read_it(echo, golden):
    messages = [bytes.fromhex(row["hex"]) for row in golden("messages")]
    assert echo(messages) == messages


def test_unknown_fields_and_the_order_of_fields_change_nothing(echo, golden):
    messages = [bytes.fromhex(row["hex"]) for row in golden("messages")]
    assert echo([msgpack.packb(NEWER | dict(reversed(msgpack.unpackb(data).items()))) for data in messages]) == messages


def test_absent_fields_have_pythons_defaults(echo, golden):
    rows, messages = [*golden("released"), *golden("messages")], []
    for row in rows:
        whole = msgpack.unpackb(data := bytes.fromhex(row["hex"]))
        optional = {field.encode_name for field in msgspec.structs.fields(read(row, data)) if not field.required}
        messages.append(msgpack.packb({key: value for key, value in whole.items() if key not in optional}))
    for row, sent, back in zip(rows, messages, echo(messages), strict=True):
        assert read(row, back) == read(row, sent)


@pytest.fixture
def squat(tmp_path):
    """A file of its pose messages."""
    take = demonstrate("squat").motion
    seen = {"confidence": np.ones(22).tolist(), "inferred": [False] * 22, "contacts": [True, True]}
    poses = [
        protocol.Pose(time=time, root=positions[0], positions=positions, rotations=rotations, **seen)
        for time, positions, rotations in zip(
            *(part.tolist() for part in (take.times, take.positions, take.rotations)), strict=True
        )
    ]
    (tmp_path / "squat").write_bytes(b"\n".join(b64encode(protocol.encode(pose)) for pose in poses))
    return "squat"


def test_every_rig_squats_with_her_limbs_directions_and_its_feet_planted(csharp, squat):
    rigs = [line.split() for line in csharp("Measures.Follow", squat, "")]
    assert len(rigs) == 3
    assert all(float(degrees) < 2 and float(slide) < 2 for _, degrees, slide in rigs), rigs


def test_decoding_and_applying_poses_allocates_nothing(csharp, squat):
    assert csharp("Measures.Speed", squat, 3, 600)[0].split()[1] == "0"
