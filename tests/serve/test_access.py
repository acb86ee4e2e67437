"""Each refusal, with a dancer connected who must notice none of them."""

import http.client
import socket
import subprocess
import sys
from contextlib import suppress

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from vr_bridge.serve import listener
from vr_bridge.serve.access import gate, relays
from vr_bridge.serve.stream.connection import MAX_DEVICE_CLIENTS, MAX_REQUEST_BYTES
from vr_bridge.serve.web.routes import MAX_JSON_BYTES
from vr_bridge.serve.web.site import ROUTES

TUNNEL = """
import select, socket, sys
door = socket.create_server(("127.0.0.2", int(sys.argv[1])))
print(door.getsockname()[1], flush=True)
while True:
    with door.accept()[0] as far, socket.create_connection(("127.0.0.1", int(sys.argv[2]))) as near:
        while data := (ready := select.select([far, near], [], [])[0][0]).recv(65536):
            (far if ready is near else near).sendall(data)
"""
PROXIED = [
    {"X_Forwarded_For": "192.0.2.9"},
    {"Forwarded": "for=192.0.2.9"},
    {"Via": "1.1 proxy"},
    {"CF_Connecting_IP": "192.0.2.9"},
    {"Host": "studio.example"},
    {"Host": "localhost:9"},  # a tunnel from another port
]


@pytest.fixture
def server(start, feed, visit, pair):
    server = start(lan=True)
    bystander = visit(server, token=pair(server, "dancer"))
    bystander.read()
    yield server
    captured = feed.show()
    while bystander.until("pose")["time"] != captured:
        pass


def test_with_no_credential_every_route_but_pairing_and_health_is_refused(server, fetch, visit):
    for token in ("", "guessed"):
        with pytest.raises(InvalidStatus, match="401"):
            visit(server, token=token)
    for route in ROUTES:
        if route.path not in ("/ws", "/api/pair", "/health"):
            path = route.path_format.format_map(dict.fromkeys(route.param_convertors, "0"))
            assert fetch(server, path, min(route.methods), token="").status == 401, route.path
    assert fetch(server, "/health", token="").json == {"status": "ok"}


@pytest.mark.parametrize("role", ["dancer", "watcher", "camera"])
def test_only_an_instructor_sees_pictures_invites_or_controls(server, fetch, visit, pair, role):
    token = pair(server, role)
    for path in ("/api/cameras", "/api/cameras/0/picture", "/api/invitations/instructor", "/api/devices"):
        assert fetch(server, path, token=token).status == 403
    assert fetch(server, "/api/frames", "POST", b"", token=token).status == (409 if role == "camera" else 403)
    assert "may not" in visit(server, token=token).ask("set_scene", scene="playground")["text"]
    assert f"paired as {role}" in visit(server, "?role=instructor", token=token).closing().reason


def test_a_paired_instructor_may_and_a_camera_sees_no_poses(server, feed, fetch, visit, pair):
    assert fetch(server, "/api/cameras", token=pair(server, "instructor")).status == 200
    camera = visit(server, token=pair(server, "camera"))
    camera.read()
    feed.show("wave")
    camera.until("status")
    camera.socket.send(msgpack.packb({"type": "ping"}))
    assert camera.until("ok", "pose", "gesture", "command")["type"] == "ok"


def test_a_foreign_page_cannot_use_a_credential(server, fetch, visit, pair):
    token, ours = pair(server, "instructor"), f"https://127.0.0.1:{server.port}"
    for origin in ("https://example.com", "https://127.0.0.1:1", ours.replace("https", "http"), "null"):
        with pytest.raises(InvalidStatus, match="403"):
            visit(server, token=token, origin=origin)
        assert fetch(server, "/api/invitations/dancer", "DELETE", token=token, Origin=origin).status == 403
    assert fetch(server, "/api/cameras", Sec_Fetch_Site="cross-site").status == 403
    assert visit(server, token=token, origin=ours).read()["role"] == "instructor"


def test_a_request_through_a_proxy_is_never_local(server, start, fetch, pair):
    alone, token = start(feed=[]), pair(server, "instructor")
    for headers in PROXIED:
        assert fetch(alone, "/api/cameras", **headers).status == 403
        assert fetch(server, "/api/cameras", **headers).status == 401
        assert fetch(server, "/api/cameras", Authorization=f"Bearer {token}", **headers).status == 200


@pytest.mark.skipif(sys.platform != "linux", reason="names its stand-in for a tunnel in Linux's way")
@pytest.mark.parametrize(("name", "status"), [("ssh", "401"), ("firefox", "200")])
def test_a_tunnel_that_adds_no_header_is_known_by_its_program(server, name, status):
    script = (
        f"import http.client, pathlib; pathlib.Path('/proc/self/comm').write_text('{name}');"
        f"web = http.client.HTTPConnection('127.0.0.1', {server.port}); web.request('GET', '/api/cameras');"
        "print(web.getresponse().status)"
    )
    assert subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, text=True).stdout.strip() == status


@pytest.mark.skipif(sys.platform != "linux", reason="needs more than one loopback address")
@pytest.mark.parametrize(("same_port", "statuses"), [(True, [401, 401]), (False, [401, 200])])
def test_a_tunnel_of_any_name_is_known_by_its_sockets(server, opened, same_port, statuses):
    """From another port it cannot be told from a game that has guests, which keeps all but the desk's API."""
    command = [sys.executable, "-I", "-c", TUNNEL, str(server.port * same_port), str(server.port)]
    tunnel = opened(subprocess.Popen(command, stdout=subprocess.PIPE))
    try:
        port = int(tunnel.stdout.readline())
        for path, status in zip(("/api/invitations/instructor", "/avatars"), statuses, strict=True):
            web = http.client.HTTPConnection("127.0.0.2", port, timeout=60, source_address=("127.0.0.3", 0))
            web.request("GET", path, headers={"Host": f"127.0.0.1:{server.port}"})
            with web.getresponse() as answer:
                assert (answer.status, bool(answer.read())) == (status, True)
            web.close()
    finally:
        tunnel.kill()


def test_a_sender_that_hangs_up_before_it_is_found_is_not_local():
    with socket.create_server(("127.0.0.1", 0)) as door, socket.create_connection(door.getsockname()) as sender:
        ports = sender.getsockname()[1], door.getsockname()[1]
        with door.accept()[0] as taken:
            assert relays.maker_of(*ports) == "client"
            sender.close()
            assert taken.recv(1) == b""
            assert relays.maker_of(*ports) == "relay"


def test_oversized_and_malformed_messages_are_refused(server, fetch, visit, pair):
    client = visit(server, token=pair(server, "dancer"))
    client.socket.send(b"\x91" * 5000)
    assert "MessagePack" in client.until("error")["text"]
    client.socket.send(bytes(MAX_REQUEST_BYTES + 1))
    assert client.closing().code == 1009
    for body in (b"{", b"[" * 50_000, b'{"code": 1}', b'{"code": "\xff"}', b'{"secret": "\\ud800"}'):
        assert fetch(server, "/api/pair", "POST", body, token="").status == 400
    assert fetch(server, f"/api/cameras/{'9' * 5000}/picture", token="").status == 414
    answer = fetch(server, "/api/pair", "POST", b"", token="", Content_Length=str(MAX_JSON_BYTES + 1))
    assert (answer.status, answer.text) == (413, "That is too large: the limit is 64 kB.")


@pytest.mark.parametrize("nuisance", ["message", "ping", "pong"])
def test_a_flood_of_any_frame_closes_its_sender(server, visit, nuisance):
    flood = visit(server)
    with suppress(ConnectionClosed):
        for count in range(2000):  # an endless one could keep the client from reading the reason in time
            flood.socket.send(b"\x80") if nuisance == "message" else getattr(flood.socket, nuisance)(str(count))
    assert "messages a second" in flood.closing().reason


def test_a_flood_of_large_subscriptions_closes_its_sender(server, visit):
    flood, request = visit(server), msgpack.packb({"type": "subscribe", "dancers": [f"{n:x}" for n in range(3900)]})
    with suppress(ConnectionClosed):
        for _ in range(50):
            flood.socket.send(request)
    assert "kB of messages" in flood.closing().reason


@pytest.mark.skipif(sys.platform != "linux", reason="needs more than one loopback address")
@pytest.mark.parametrize("limits", [{"MAX_ARRIVALS": 0, "MAX_FROM_ONE_ADDRESS": 0.5}, {"KEPT": 4096}])
def test_a_rush_of_connections_leaves_room_for_this_machine(monkeypatch, start, fetch, limits):
    for name, limit in limits.items():
        monkeypatch.setattr(listener, name, limit)
    monkeypatch.setattr(listener, "PATIENCE", 600)
    server = start()
    with socket.create_connection(("127.0.0.1", server.port), 30, ("127.0.0.2", 0)) as stranger:
        assert stranger.recv(1) == b""
    assert fetch(server, "/health").status == 200


def test_a_flood_of_requests_is_slowed(monkeypatch, start, fetch):
    monkeypatch.setattr(gate, "MAX_HTTP_RATE", 1)
    server = start(lan=True)
    assert 429 in (fetch(server, "/health", token="").status for _ in range(100))
    assert fetch(server, "/health").status == 200


def test_one_device_cannot_fill_the_server(server, visit, pair):
    token = pair(server, "watcher")
    first, *others = [visit(server, token=token) for _ in range(MAX_DEVICE_CLIENTS + 1)]
    assert "too many pages" in first.closing().reason
    assert others[-1].ask("ping")["type"] == "ok"


@pytest.mark.parametrize("opening", [b"", b"GET / HT", b"\x16\x03"])
def test_a_connection_that_never_asks_anything_is_closed(server, monkeypatch, opening):
    monkeypatch.setattr(listener, "PATIENCE", 0.1)
    with socket.create_connection(("127.0.0.1", server.port), 30) as idler, suppress(ConnectionResetError):
        idler.sendall(opening)
        assert idler.recv(1) == b""


def test_no_path_leads_out_of_the_pages(server, fetch):
    for path in ("/assets/..%2F..%2Fserver.py", "/assets/../../server.py", "/..%2Fpages.py", "/assets/%00"):
        assert fetch(server, path, token="").status in (404, 503)
