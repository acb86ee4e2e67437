import http.client

import msgpack
import pytest

from vr_bridge.serve.stream import over_http
from vr_bridge.serve.stream.connection import MAX_REQUEST_BYTES


@pytest.fixture
def stream(server):
    """The values of `GET /stream`."""
    web = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    web.request("GET", "/stream")
    answer, unpacker = web.getresponse(), msgpack.Unpacker()

    def values():
        while data := answer.read1():
            unpacker.feed(data)
            yield from unpacker

    yield values()
    web.close()


def until(stream, kind):
    return next(value for value in stream if isinstance(value, dict) and value["type"] == kind)


def test_the_same_messages_travel_both_ways_and_end_with_the_reason(server, feed, fetch, stream):
    path = next(stream)
    assert next(stream)["type"] == "hello"
    assert fetch(server, path, "POST", msgpack.packb({"type": "ping", "id": 7})).status == 204
    assert until(stream, "ok")["id"] == 7
    assert fetch(server, path, "POST", bytes(MAX_REQUEST_BYTES + 1)).status == 413
    assert fetch(server, "/stream/guessed", "POST", b"").status == 404
    assert feed.show("wave") == until(stream, "command")["time"]
    feed.close()
    assert list(stream)[-1] == [1001, "The video has ended."]


def test_a_reader_who_lags_gets_the_newest_pose(server, feed, fetch, visit, stream):
    path, quick = next(stream), visit(server)
    quick.read()
    for _ in range(100):
        newest = feed.show()
        assert newest == quick.until("pose")["time"]
    for count, value in enumerate(stream):
        assert count < 30
        if value is None:
            fetch(server, path, "POST", b"")
        elif (value["type"], value["time"]) == ("pose", newest):
            break


def test_a_silent_reader_is_let_go(monkeypatch, request):
    monkeypatch.setattr(over_http, "SILENCE", 0.05)
    assert list(request.getfixturevalue("stream"))[-1] == [1011, "This client has stopped answering."]


def test_a_flood_of_posts_ends_the_stream(monkeypatch, request, server, fetch):
    monkeypatch.setattr(over_http, "MAX_REQUEST_RATE", 2)
    stream = request.getfixturevalue("stream")
    path = next(stream)
    assert 429 in (fetch(server, path, "POST", b"").status for _ in range(1000))
    assert list(stream)[-1][0] == 1008
