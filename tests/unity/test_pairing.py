"""Pairing over TLS on loopback. harness/PairingTests.cs holds the other half of each test."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from vr_bridge.serve.access.lan import Lan


@pytest.fixture
def server(secure):
    return secure


@pytest.fixture
def invitation(server, fetch):
    return {part: lambda part=part: fetch(server, "/api/invitations/dancer").json[part] for part in ("link", "code")}


@pytest.fixture
def impostor(opened, monkeypatch, tmp_path):
    """A server with another key, which would pair with anybody, and keeps every request that it gets."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            impostor.overheard.append(asked := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            answer = json.dumps({"token": "stolen", "proof": asked.get("proof")}).encode()
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(answer), answer))

        def do_GET(self):
            impostor.overheard.append(self.headers)

    with monkeypatch.context() as patch:
        patch.setenv("VR_BRIDGE_HOME", str(tmp_path / "impostor"))
        certificate = Lan(1).certificate
    impostor = opened(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
    impostor.socket = opened(certificate.context.wrap_socket(impostor.socket, server_side=True))
    impostor.overheard, impostor.pin = [], certificate.pin
    impostor.handle_error = lambda *_: None  # the client hangs up on it
    threading.Thread(target=impostor.serve_forever, args=(0.05,), daemon=True).start()
    yield impostor
    impostor.shutdown()


def test_a_phone_pairs_once_and_is_asked_again_only_when_revoked(csharp, server, feed, fetch, invitation, waving):
    def device():
        (paired,) = fetch(server, "/api/devices").json
        return paired

    feed.dance(waving)
    cues = {
        "devices": lambda: device()["name"],
        "revoke": lambda: fetch(server, f"/api/devices/{device()['id']}", "DELETE"),
    }
    csharp("PairingTests.APhonePairsOnceAndIsAskedAgainOnlyWhenRevoked", server.port, **invitation, **cues)


@pytest.mark.parametrize("runtime", ["mono"], indirect=True)  # it waits for a silent connection to time out
def test_a_link_waits_until_the_phone_may_use_the_network(csharp, relay):
    def allow():
        assert relay.swallowed.wait(40)
        relay.mend()

    name = "PairingTests.ALinkWaitsForTheNetworkAndPutsTheKeyboardAway"
    csharp(name, relay.port, relay.link, block=relay.freeze, allow=allow)


@pytest.mark.parametrize("runtime", ["mono"], indirect=True)
def test_a_link_to_another_server_waits_for_her_yes(csharp, server, invitation, impostor):
    heard = impostor.overheard
    cues = {"pin": lambda: impostor.pin, "overheard": lambda: len(heard), "secret": lambda: heard[0]["secret"]}
    csharp("PairingTests.ALinkToAnotherServerWaitsForHerYes", server.port, impostor.server_port, **invitation, **cues)


def test_a_computer_pairs_from_its_command_line(csharp, server, invitation):
    words = ["--pair", "127.0.0.1", invitation["code"](), "-screen-fullscreen", 0]
    csharp("PairingTests.AComputerPairsFromItsCommandLine", server.port, *words)


def test_another_key_gets_no_secret_and_a_moved_server_is_found(csharp, server, invitation, impostor):
    name = "PairingTests.AnotherKeyOrAWrongCodeIsRefusedAndAMovedServerIsFound"
    csharp(name, server.port, impostor.server_port, overheard=lambda: len(impostor.overheard), **invitation)


def test_monos_own_websocket_could_not_pin_a_key(csharp, runtime, server):
    assert csharp("PairingTests.ClientWebSocketAsksItsCallback", server.port) == [str(runtime == "dotnet")]
