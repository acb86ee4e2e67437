import runpy
from contextlib import suppress
from pathlib import Path

import msgpack
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vr_bridge import protocol

COMMAND = protocol.Command(time=1.5, dancer="a-1", seq=7, name="zoom_in", args={"factor": 2}, gesture="walk")
COMMAND_BYTES = (
    b"\x87\xa4type\xa7command\xa4time\xcb?\xf8\x00\x00\x00\x00\x00\x00\xa6dancer\xa3a-1\xa3seq\x07"
    b"\xa4name\xa7zoom_in\xa4args\x81\xa6factor\x02\xa7gesture\xa4walk"
)


def test_a_command_is_these_bytes_both_ways():
    assert protocol.encode(COMMAND) == COMMAND_BYTES
    assert protocol.read_message(COMMAND_BYTES) == COMMAND


def test_a_request_is_these_bytes_both_ways():
    request, data = protocol.SetState(id=3, state="paused"), b"\x83\xa4type\xa9set_state\xa2id\x03\xa5state\xa6paused"
    assert protocol.encode(request) == data
    assert protocol.read_request(data) == request


def test_unknown_types_and_fields_are_ignored():
    assert protocol.read_message(msgpack.packb({"type": "confetti", "amount": 3})) is None
    assert protocol.read_message(msgpack.packb(msgpack.unpackb(COMMAND_BYTES) | {"new": [1]})) == COMMAND


def test_a_server_message_is_not_a_request():
    assert protocol.read_request(COMMAND_BYTES) is None


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x93\x01\x02\x03",
        b"\x81\xa4type\x05",
        b"\x81\xa4type\xa2\xff\xfe",
        b"\x82\xa4type\xa9set_state\xa5state\xa2\xff\xfe",
        b"\x82\xa4type\xa4ping\xa1x" + b"\x91" * 15_000 + b"\x00",
        b"\x82\xa4type\xa9subscribe\xa5types\xdd\xff\xff\xff\xff",
    ],
    ids=["empty", "list", "numeric type", "bad type text", "bad field text", "deep", "promises too much"],
)
def test_malformed_requests_raise_one_kind_of_error(data):
    with pytest.raises(msgspec.DecodeError):
        protocol.read_request(data)


@given(st.binary(max_size=40))
def test_any_bytes_in_a_request_give_a_request_or_a_decode_error(tail):
    with suppress(msgspec.DecodeError):
        assert isinstance(protocol.read_request(b"\x82\xa4type\xa9subscribe" + tail), protocol.Subscribe | None)


def test_the_typescript_types_are_up_to_date():
    generator = runpy.run_path(str(Path(__file__).parents[1] / "web_client" / "generate_protocol.py"))
    assert generator["TARGET"].read_text("utf-8") == generator["source"](), "run web_client/generate_protocol.py"
