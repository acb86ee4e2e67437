"""What may stand between a phone and this machine, for `doctor`."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from vr_bridge.serve.listener import listen

UFW = Path("/etc/ufw/ufw.conf")
ISOLATION = (
    "Guest, school and hotel Wi-Fi often keeps devices from reaching one another (client isolation). "
    "Use another network, or join this computer to a phone's hotspot."
)


def firewall(port: int) -> str:
    """What to do about this machine's firewall, or nothing if none is seen to be in the way."""
    if sys.platform == "win32":
        if "Public" in _output("powershell", "-NoProfile", "-Command", "(Get-NetConnectionProfile).NetworkCategory"):
            return (
                "Windows counts this network as public, and its firewall keeps phones out. Make it private under "
                "Settings > Network & internet, and allow Python when Windows asks."
            )
    elif sys.platform == "darwin":
        state = _output("/usr/libexec/ApplicationFirewall/socketfilterfw", "--getglobalstate")
        if state and "State = 0" not in state:
            return (
                "The firewall is on. Allow incoming connections for Python when macOS asks, or under "
                "System Settings > Network > Firewall > Options."
            )
    else:
        with suppress(OSError):
            if "ENABLED=yes" in UFW.read_text().split():
                return f"The ufw firewall is on. Let phones in with: sudo ufw allow {port}"
        if any(process.info["name"] == "firewalld" for process in psutil.process_iter(["name"])):
            return f"firewalld is on. Let phones in with: sudo firewall-cmd --add-port={port}/tcp --add-port={port}/udp"
    return ""


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


class Doorbell:
    """Listens as `serve --lan` would, and gives nothing away."""

    def __init__(self, port: int) -> None:
        self._listener = listen(port, lan=True)
        self.port: int = self._listener.getsockname()[1]

    def wait(self, patience: float) -> str | None:
        """The address of the first other device to call, or None. It then stops listening."""
        deadline = time.monotonic() + patience
        with self._listener as listener:
            listener.settimeout(0.2)  # Windows cannot interrupt an endless wait
            while time.monotonic() < deadline:
                with suppress(TimeoutError):
                    caller, (address, _) = listener.accept()
                    other = address != caller.getsockname()[0]
                    _reply(caller, "This device can reach vr-bridge." if other else "Open this on the phone.")
                    if other:
                        return str(address)
        return None


def _reply(caller: socket.socket, text: str) -> None:
    with caller, suppress(OSError):
        caller.settimeout(2)
        caller.recv(4096)
        caller.sendall(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<h1>{text}</h1>".encode())
