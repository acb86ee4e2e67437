"""The Python client, against the real server."""

import time

import numpy as np
import pytest

from vr_bridge import protocol
from vr_bridge.client import Client
from vr_bridge.errors import BridgeError
from vr_bridge.serve.listener import listen


@pytest.fixture
def client(server):
    with Client(server.port) as client:
        yield client


def commands(client):
    return [message.name for message in client if isinstance(message, protocol.Command)]


def test_iterating_gives_typed_messages_until_the_video_ends(client, feed):
    client.subscribe(types=["gesture", "command"])
    feed.show("walk")
    feed.close()
    assert [(type(message), message.name) for message in client] == [
        (protocol.Gesture, "walk"),
        (protocol.Command, "zoom_in"),
    ]


def test_a_lone_name_is_not_taken_for_its_letters(client, feed):
    client.subscribe(types="gesture")
    client.switch_gestures(False, "wave")
    feed.show("wave", "kick")
    feed.close()
    assert [message.name for message in client] == ["kick"]


def test_a_misspelt_type_is_refused_and_not_waited_for(client):
    with pytest.raises(BridgeError, match="nearest is 'command'"):
        client.subscribe(types=["commands"])


def test_a_subscription_that_was_asked_for_directly_outlasts_a_reconnection(client, feed):
    client.ask(protocol.Subscribe(types=["command"]))
    client.reconnect()
    feed.show("kick")
    feed.close()
    assert [type(message) for message in client] == [protocol.Command]


@pytest.mark.parametrize("port", ["ws://127.0.0.1:8765/ws", 70_000])
def test_what_is_no_port_is_a_clear_error(port):
    with pytest.raises(BridgeError, match="takes the port"):
        Client(port)


def test_events_that_arrive_during_a_request_are_kept(client, feed):
    client.set_state("paused")
    assert next(message for message in client if isinstance(message, protocol.Scene)).scene.state == "paused"


def test_a_refused_request_raises_the_servers_words(client):
    with pytest.raises(BridgeError, match="nearest is 'playground'"):
        client.set_scene("play")


def test_a_command_that_grew_stale_in_the_client_never_comes_out(client, feed, server, monkeypatch):
    feed.show("wave")
    feed.close()
    list(server.events())
    monkeypatch.setattr(client, "now", lambda: time.perf_counter() + protocol.FRESH_FOR + 1)
    assert commands(client) == []


def test_reconnecting_neither_loses_nor_repeats_a_command(client, feed):
    feed.show("wave")
    while not isinstance(client.receive(10), protocol.Command):
        pass
    client.close()
    feed.show("kick")
    client.reconnect()
    feed.close()
    assert client.hello.resumed
    assert commands(client) == ["zoom_out"]


def test_missed_events_keep_to_the_subscription(client, feed, server):
    client.subscribe(types=["command"])
    client.close()
    feed.show("kick")
    assert any(isinstance(event, protocol.Command) for event in server.events())
    client.reconnect()
    feed.close()
    assert [type(message) for message in client] == [protocol.Command]


def test_a_server_that_stops_answering_is_a_clear_error(client, monkeypatch):
    monkeypatch.setattr("vr_bridge.client.PATIENCE", 0.05)
    monkeypatch.setattr("vr_bridge.serve.stream.connection.Connection._answer", lambda *_: None)
    with pytest.raises(BridgeError, match="stopped answering"):
        client.ping()


def test_a_recording_has_only_what_was_captured_after_it_began(client, feed, waving, eventually):
    earlier = feed.show()
    eventually(lambda: client.now() > earlier)
    feed.dance(waving[:1])
    poses = eventually(lambda: client.record(0.3))
    assert poses[0].time > earlier
    assert np.allclose(poses[0].positions, waving.positions[0])


def test_no_server_is_a_clear_error():
    with listen(0) as listener:
        port = listener.getsockname()[1]
    with pytest.raises(BridgeError, match="No vr-bridge server"):
        Client(port)


def test_another_protocol_version_is_a_clear_error(server, monkeypatch):
    encode = protocol.encode
    monkeypatch.setattr(protocol, "encode", lambda _: encode({"type": "hello", "protocol": 2}))
    with pytest.raises(BridgeError, match="speaks protocol 2"):
        Client(server.port)
