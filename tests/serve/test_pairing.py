import hashlib
import json
import logging
import socket
import ssl
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from websockets.exceptions import InvalidStatus

from vr_bridge.serve.access import lan as lan_module
from vr_bridge.serve.access.invitations import CODE_LASTS, LINK_LASTS, Invitations
from vr_bridge.serve.access.lan import WRONG_CODES, Lan
from vr_bridge.serve.access.network import Adapter
from vr_bridge.serve.listener import listen
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server


@pytest.fixture
def server(start):
    return start(lan=True)


def pin_of(server):
    certificate = x509.load_pem_x509_certificate(ssl.get_server_certificate(("127.0.0.1", server.port)).encode())
    return hashlib.sha256(certificate.public_key().public_bytes(Encoding.DER, PublicFormat.PKCS1)).hexdigest()


def test_a_link_pairs_a_whole_class_and_names_the_certificate(server, feed, fetch, visit):
    link = parse_qs(urlsplit(fetch(server, "/api/invitations/dancer").json["link"]).fragment)
    assert link["k"] == [pin_of(server)]
    answers = [fetch(server, "/api/pair", "POST", {"secret": link["s"][0]}, token="") for _ in range(2)]
    assert answers[0].json["token"] != answers[1].json["token"]
    assert {"HttpOnly", "Secure", "SameSite=strict"} <= set(answers[0].headers["Set-Cookie"].split("; "))
    dancer = visit(server, token=answers[0].json["token"])
    assert dancer.read().items() >= {"role": "dancer", "device": answers[0].json["device"]}.items()
    assert feed.show() == dancer.until("pose")["time"]


def test_a_code_works_as_people_type_it(server, fetch):
    code = fetch(server, "/api/invitations/camera").json["code"]
    typed = f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} "
    assert fetch(server, "/api/pair", "POST", {"code": typed}, token="").json["role"] == "camera"


def test_a_proof_of_the_code_fails_through_another_certificate(server, fetch):
    code = fetch(server, "/api/invitations/dancer").json["code"].replace("-", "").encode()
    salts = f"{'0' * 64}c0ffee", f"{pin_of(server)}c0ffee"
    forged, true = (hashlib.pbkdf2_hmac("sha256", code, salt.encode(), 20_000).hex() for salt in salts)

    def prove(proof, nonce):
        return fetch(server, "/api/pair", "POST", {"proof": proof[:32], "nonce": nonce}, token="")

    assert prove(forged, "c0ffee").status == prove(true, "decade").status == 403
    assert prove(true, "c0ffee").json["proof"] == true[32:]


def test_codes_and_links_expire_and_an_instructors_works_once():
    now = [0.0]
    invitations = Invitations("pin", lambda: now[0])
    code, link = invitations.code("dancer").text, invitations.link("dancer").text
    boss = invitations.link("instructor").text
    logged = invitations.link("dancer", brief=True).text
    assert invitations.redeem(secret=logged)
    assert invitations.redeem(secret=boss).role == "instructor"
    assert not invitations.redeem(secret=boss)
    assert not invitations.redeem()
    now[0] = CODE_LASTS - 1
    assert invitations.code("dancer").text != code
    assert invitations.redeem(code=code)
    now[0] = CODE_LASTS + 1
    assert not invitations.redeem(code=code)
    assert not invitations.redeem(secret=logged)
    assert invitations.redeem(secret=link)
    now[0] = LINK_LASTS + 1
    assert not invitations.redeem(secret=link)


def test_guessing_codes_is_stopped_but_links_still_work(server, fetch, pair):
    code = fetch(server, "/api/invitations/dancer").json["code"]
    guesses = [fetch(server, "/api/pair", "POST", {"code": f"{n:08}"}, token="").status for n in range(3 * WRONG_CODES)]
    assert guesses[:WRONG_CODES] == [403] * WRONG_CODES
    assert guesses.count(429) > WRONG_CODES
    assert fetch(server, "/api/pair", "POST", {"code": code}, token="").status == 429
    assert pair(server, "dancer")


def test_a_revoked_device_is_shown_out_and_cannot_use_the_old_invitation(server, fetch, visit, pair):
    code = fetch(server, "/api/invitations/dancer").json["code"]
    token = pair(server, "dancer", "Ana's\x1b[2J\nphone")
    gone, other = visit(server, token=token), visit(server, token=pair(server, "dancer"))
    gone.read()
    listed = fetch(server, "/api/devices").json[0]
    assert (listed["name"], listed["connected"]) == ("Ana's[2Jphone", True)
    assert fetch(server, f"/api/devices/{listed['id']}", "DELETE").status == 204
    assert "revoked" in gone.closing().reason
    with pytest.raises(InvalidStatus, match="401"):
        visit(server, token=token)
    for proof in ({"code": code}, {"token": token}):
        assert fetch(server, "/api/pair", "POST", proof, token="").status == 403
    assert other.ask("ping")["type"] == "ok"


def test_a_revoked_instructor_keeps_no_invitation_and_cannot_finish_a_request(server, fetch, pair):
    token = pair(server, "instructor")
    code = fetch(server, "/api/invitations/dancer", token=token).json["code"]
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    with trusting.wrap_socket(socket.create_connection(("127.0.0.1", server.port), 60)) as slow:
        head = f"Host: here\r\nAuthorization: Bearer {token}\r\nContent-Length: 2\r\nExpect: 100-continue"
        slow.sendall(f"POST /api/frames HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert b" 100 " in slow.recv(1000)
        fetch(server, f"/api/devices/{fetch(server, '/api/devices').json[0]['id']}", "DELETE")
        slow.sendall(b"..")
        assert b" 401 " in slow.recv(1000)
    assert fetch(server, "/api/pair", "POST", {"code": code}, token="").status == 403


def test_the_command_line_invites_lists_and_revokes(server, bridge, fetch, visit):
    shown = bridge("pair", "watcher", "--port", server.port).out
    assert "█" in shown
    code = json.loads(bridge("pair", "watcher", "--port", server.port, "--json").out)["code"]
    assert code in shown
    watcher = visit(server, token=fetch(server, "/api/pair", "POST", {"code": code}, token="").json["token"])
    listed = json.loads(bridge("devices", "--json").out)
    assert "No device 'x'" in bridge("revoke", listed["id"], "x").err
    assert bridge("revoke", listed["id"]).out == "Revoked A device (watcher).\n"
    assert "revoked" in watcher.closing().reason


def test_pairing_without_lan_says_how(start, bridge):
    assert "--lan" in bridge("pair", "--port", start().port).err


def test_no_secret_is_logged_or_stored(server, fetch, visit, pair, caplog, bridge_home):
    for name in ("vr_bridge", "uvicorn.error", "uvicorn.access"):
        caplog.set_level(logging.INFO, name)
    invitation, token = fetch(server, "/api/invitations/dancer").json, pair(server, "dancer")
    fetch(server, "/api/pair", "POST", {"code": invitation["code"]}, token="")
    visit(server, token=token).read()
    fetch(server, "/api/devices", token=token)
    assert "was paired as dancer" in caplog.text
    written = caplog.text + "".join(path.read_text() for path in (bridge_home / "pairing").iterdir())
    secrets = token, invitation["code"], invitation["code"].replace("-", ""), invitation["link"].split("=")[1][:20]
    assert not [secret for secret in secrets if secret in written]


def test_pairing_survives_a_restart_at_another_address(monkeypatch, start, feed, fetch, visit, pair):
    monkeypatch.setattr(lan_module, "adapters", lambda: [Adapter("wlan0", "192.0.2.1", "lan")])
    with listen(0) as listener, Server(listener, SceneFiles("studio"), lan=Lan(listener.getsockname()[1])) as before:
        token, pin = pair(before, "dancer"), pin_of(before)
        device = visit(before, token=token).read()["device"]
        monkeypatch.setattr(lan_module, "adapters", lambda: [Adapter("wlan0", "192.0.2.2", "lan")])
        assert fetch(before, "/api/invitations/dancer").json["link"].startswith("https://192.0.2.2:")

    after = start(lan=True)
    assert visit(after, token=token).read()["device"] == device
    assert fetch(after, "/api/pair", "POST", {"token": token}, token="").json["device"] == device
    with socket.socket(type=socket.SOCK_DGRAM) as seeker:
        seeker.settimeout(30)
        seeker.sendto(b"vr-bridge?", ("127.0.0.1", after.port))
        assert json.loads(seeker.recv(1000)).items() >= {"pin": pin, "port": after.port}.items()
