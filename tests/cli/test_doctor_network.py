import socket
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest

from vr_bridge.cli import doctor
from vr_bridge.serve.access import reachability
from vr_bridge.serve.listener import listen


def findings(monkeypatch, **addresses):
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(entries, SimpleNamespace(isup=True, flags="up")))
    return "\n".join(f"{status}: {text}" for status, text in doctor._network(8765))


def test_the_wifi_is_chosen_over_a_vpn_and_a_container_and_isolation_is_explained(monkeypatch):
    text = findings(
        monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", tun0="10.8.0.2", eth0="10.0.0.4", wlan0="10.1.1.7"
    )
    assert "phones are sent to 10.1.1.7 (wlan0)" in text
    assert "--address 10.0.0.4" in text
    assert "warning: tun0 is a VPN" in text
    assert "client isolation" in text
    assert "no Wi-Fi" in findings(monkeypatch, lo="127.0.0.1", eth0="169.254.3.3")


@pytest.mark.parametrize(
    ("platform", "on", "off", "advice"),
    [
        ("linux", "ENABLED=yes", "ENABLED=no", "sudo ufw allow 8765"),
        ("darwin", "Firewall is enabled. (State = 1)", "Firewall is disabled. (State = 0)", "Network > Firewall"),
        ("win32", "Public", "Private", "Make it private"),
    ],
)
def test_a_firewall_comes_with_the_way_through_it(monkeypatch, tmp_path, platform, on, off, advice):
    monkeypatch.setattr(reachability, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(reachability, "UFW", tmp_path / "state")
    monkeypatch.setattr(reachability, "_output", lambda *_: reachability.UFW.read_text())
    for state in (on, off):
        reachability.UFW.write_text(state)
        assert (advice in reachability.firewall(8765)) == (state == on)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_only_another_device_rings_the_doorbell(monkeypatch):
    monkeypatch.setattr(reachability, "listen", lambda port, lan: listen(port))
    assert reachability.Doorbell(0).wait(0.01) is None
    doorbell = reachability.Doorbell(0)

    def ring():
        for address in ("127.0.0.1", "127.0.0.2"):
            with socket.create_connection(("127.0.0.1", doorbell.port), 30, (address, 0)) as caller:
                caller.sendall(b"GET / HTTP/1.0\r\n\r\n")
                caller.recv(1000)

    threading.Thread(target=ring).start()
    assert doorbell.wait(30) == "127.0.0.2"
