import asyncio
import subprocess
import sys
import time
from types import SimpleNamespace

import msgpack
import pytest
from websockets.exceptions import InvalidStatus

from vr_bridge.errors import BridgeError
from vr_bridge.serve.access.gate import Caller
from vr_bridge.serve.listener import listen
from vr_bridge.serve.stream import connection
from vr_bridge.serve.stream.connection import Connection
from vr_bridge.serve.stream.websocket import STRIDE


def test_the_server_speaks_first_and_then_streams_unasked(server, feed, visit):
    client = visit(server)
    assert client.read()["type"] == "hello"
    captured = feed.show("wave")
    command, pose = client.until("command"), client.until("pose")
    assert (command["name"], command["time"]) == ("change_view", captured)
    assert pose["dancer"] == command["dancer"]


def test_a_client_that_stops_reading_delays_nobody_and_catches_up_at_once(server, feed, visit):
    slow, quick = visit(server, max_queue=1), visit(server)
    slow.read(), quick.read()
    for frame in range(300):
        captured = feed.show(*["kick"] * (frame == 150))
        assert quick.until("pose")["time"] == captured
    backlog = [slow.read()]
    while backlog[-1]["type"] != "pose" or backlog[-1]["time"] != captured:
        backlog.append(slow.read())
    assert len(backlog) < 5 * STRIDE
    assert [message["name"] for message in backlog if message["type"] == "gesture"] == ["kick"]


@pytest.mark.parametrize("stops_at", range(30, 36))
@pytest.mark.parametrize(("answers_after", "between_marks"), [(0, 6), (1, 4), (3, 4)])
def test_a_client_is_never_more_than_eight_frames_behind(stops_at, answers_after, between_marks):
    sent, marks = [], []

    def write(batch, mark):
        sent.extend(batch)
        marks.extend([len(sent)] * mark)
        return 0

    async def dance():
        clients = SimpleNamespace(room=SimpleNamespace(clock=float), wake=id)
        connection = Connection(clients, Caller("watcher", "", ""), SimpleNamespace(stride=STRIDE, write=write))
        for frame in range(1, 100):
            connection.outbox.put_pose("her", b"pose")
            connection.deliver(0)
            if frame <= stops_at and marks and marks[-1] + answers_after == frame:
                connection.caught_up()

    asyncio.run(dance())
    assert len(sent) >= stops_at
    assert marks[-1] - marks[-2] == between_marks
    assert len(sent) - marks[-2] == 8


def test_a_command_fires_once_across_a_dropped_connection(server, feed, visit):
    first, witness = visit(server), visit(server)
    run = first.read()["run"]
    feed.show("wave")
    last = first.until("command")["seq"]
    first.socket.close()
    feed.show("kick")
    witness.until("command"), witness.until("command")
    second = visit(server, f"?run={run}&after={last}")
    assert second.read()["resumed"]
    assert second.until("command")["name"] == "zoom_out"


@pytest.mark.parametrize("label", ["first", 7, 0.25])
def test_ping_gives_the_servers_clock(server, visit, label):
    client, before = visit(server), time.perf_counter()
    answer = client.ask("ping", id=label)
    assert (answer["type"], answer["id"]) == ("ok", label)
    assert before <= answer["time"] <= time.perf_counter()


def test_a_client_sets_the_scene_and_state_and_everyone_hears(server, visit):
    boss, other = visit(server), visit(server)
    other.read()
    assert boss.ask("set_state", state="dancing")["type"] == "ok"
    assert other.until("scene")["scene"]["state"] == "dancing"
    assert boss.ask("switch_gestures", on=False, names=["clap"])["type"] == "ok"
    assert [g["name"] for g in other.until("scene")["scene"]["gestures"] if not g["on"]] == ["clap"]
    assert boss.ask("set_scene", scene="playground")["type"] == "ok"
    assert other.until("scene")["scene"]["name"] == "playground"


@pytest.mark.parametrize(
    ("kind", "fields", "text"),
    [
        ("set_state", {"state": "dance"}, "nearest is 'dancing'"),
        ("set_state", {"state": 3}, "Expected `str`"),
        ("set_scene", {"scene": "../scenes/playground/scene.toml"}, "no scene"),
        ("levitate", {}, "does not know"),
    ],
)
def test_a_wrong_request_gets_an_error_with_its_id(server, visit, kind, fields, text):
    answer = visit(server).ask(kind, **fields)
    assert (answer["type"], answer["id"]) == ("error", 1)
    assert text in answer["text"]


def test_a_watcher_may_listen_but_not_control(server, visit):
    watcher = visit(server, "?role=watcher")
    assert watcher.read()["role"] == "watcher"
    assert watcher.ask("subscribe", types=["command"])["type"] == "ok"
    assert "may not" in watcher.ask("set_state", state="paused")["text"]
    assert "wrong role" in visit(server, "?role=king").closing().reason


def test_nonsense_is_answered_and_unknown_types_are_ignored(server, visit):
    client = visit(server)
    for nonsense in ("text", b"\xc1", msgpack.packb([1])):
        client.socket.send(nonsense)
        assert "MessagePack" in client.until("error")["text"]
    client.socket.send(msgpack.packb({"type": "confetti"}))
    assert client.ask("ping", unknown=True)["type"] == "ok"


def test_an_id_of_another_kind_is_named_as_the_mistake(server, visit):
    assert "$.id" in visit(server).ask("ping", id=[1])["text"]


def test_messagepack_sent_as_text_closes_its_sender_with_no_traceback(server, visit, caplog):
    client = visit(server)
    client.socket.send(msgpack.packb({"type": "ping"}), text=True)
    assert client.closing().code == 1007
    assert not [record for record in caplog.records if record.name.startswith("uvicorn")]


def test_a_room_with_nothing_on_the_clock_rests_until_a_lesson_plays(server, feed, visit, eventually):
    room, client = server.station.room, visit(server)
    feed.show()
    client.until("pose")
    eventually(lambda: not room.busy)
    client.ask("choose_lesson", lesson="first-steps")
    client.ask("play")
    assert room.busy


def test_metrics_count_what_was_sent_refused_and_delayed(server, feed, visit, fetch):
    client = visit(server)
    feed.show()
    client.until("pose")
    fetch(server, "/health", Host="example.com")
    lines = dict(line.rsplit(" ", 1) for line in fetch(server, "/metrics").text.splitlines() if line[0] != "#")
    assert float(lines["vr_bridge_sent_bytes_total"]) > 1000
    for counted in ('refusals_total{status="403"}', 'delay_seconds_count{source="0"}', 'source_up{source="0"}'):
        assert lines[f"vr_bridge_{counted}"] == "1.0"


def test_a_server_for_this_machine_alone_loads_nothing_for_pairing_or_metrics():
    script = "import sys, vr_bridge.serve.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cryptography", "segno", "prometheus_client"} & set(loaded)


def test_a_full_server_says_so(server, visit, monkeypatch):
    monkeypatch.setattr(connection, "MAX_CLIENTS", 1)
    visit(server).read()
    assert "full" in visit(server).closing().reason


@pytest.mark.parametrize("origin", ["https://example.com", "null", "http://localhost:1", "http://localhost.test:{}"])
def test_a_foreign_page_cannot_open_the_stream(server, visit, origin):
    with pytest.raises(InvalidStatus, match="403"):
        visit(server, origin=origin.format(server.port))


def test_our_own_page_can(server, visit):
    assert visit(server, origin=f"http://localhost:{server.port}").read()["type"] == "hello"


def test_a_foreign_name_for_this_machine_is_refused(server, fetch):
    assert fetch(server, "/demonstrations/wave", Host=f"example.com:{server.port}")[0] == 403
    assert fetch(server, "/demonstrations/wave", Host="[")[0] == 403


def test_each_gesture_has_a_demonstration(server, visit, fetch):
    for gesture in visit(server).read()["scene"]["gestures"]:
        status, body, _ = fetch(server, f"/demonstrations/{gesture['name']}")
        shown = msgpack.unpackb(body)
        assert status == 200
        assert len(shown["times"]) == len(shown["roots"]) == len(shown["rotations"]) > 20
    assert fetch(server, "/demonstrations/levitate")[0] == 404


def test_only_loopback_is_listened_on_and_a_busy_port_is_one_clear_error():
    with listen(0) as taken:
        address, port = taken.getsockname()
        assert address == "127.0.0.1"
        with pytest.raises(BridgeError, match=f"port {port}. Another program is using it"):
            listen(port)


def test_the_last_command_of_a_video_arrives_before_the_goodbye(server, feed, visit):
    client = visit(server)
    client.read()
    feed.show("wave")
    feed.close()
    assert client.until("command")["name"] == "change_view"
    assert client.closing().reason == "The video has ended."
    assert {"Status", "Gesture", "Command"} <= {type(event).__name__ for event in server.events()}


def test_a_source_that_fails_for_good_is_told_to_clients_and_raised(server, feed, visit):
    client = visit(server)
    client.read()
    feed.fail(BridgeError("Is it unplugged?"))
    assert client.until("notice")["text"] == "Is it unplugged?"
    assert client.closing().code == 1011
    with pytest.raises(BridgeError, match="unplugged"):
        list(server.events())
