import json
import os
import runpy
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from vr_bridge.serve.access.lan import Lan

TESTS = Path(__file__).parents[1]
SERVING = runpy.run_path(str(TESTS / "serve" / "conftest.py"))
feed, opened, start, server, fetch = (SERVING[name] for name in ("feed", "opened", "start", "server", "fetch"))


@pytest.fixture(scope="session")
def golden():
    """`golden("messages")` is today's golden messages, and `golden("released")` those of the first release."""
    folder = TESTS / "golden"
    return lambda name: [json.loads(line) for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(params=["dotnet", "mono"])
def runtime(request):
    if "VR_BRIDGE_CSHARP" not in os.environ:
        pytest.skip("bash .ci/unity builds the C# and runs this")
    return request.param


@pytest.fixture
def csharp(runtime, program, tmp_path):
    """`csharp("Class.Method", *arguments, **cues)` runs that part of harness/, and gives the lines that it printed.

    A line that starts with a cue's name calls that function with the rest, and the C# gets the result as text.
    """

    def run(name, *arguments, **cues):
        command = [program(runtime), Path(os.environ["VR_BRIDGE_CSHARP"], "editor", "VRBridge.Tests.dll"), name]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "bufsize": 1}
        printed = []
        with subprocess.Popen([*command, *map(str, arguments)], cwd=tmp_path, **pipes) as process:
            try:
                for line in process.stdout:
                    cue, *words = line.split()
                    if cue in cues:
                        print(cues[cue](*words), file=process.stdin)
                    else:
                        printed.append(line.strip())
            except BaseException:
                process.kill()
                raise
        assert process.returncode == 0, "see its standard error"
        return printed

    return run


class Relay:
    """A network on loopback, between the C# and a server, that can be cut or frozen."""

    def __init__(self, listener, target):
        self.target, self.port, self.frozen = target, listener.getsockname()[1], False
        self._sockets, self._mended, self.swallowed = [], threading.Event(), threading.Event()
        self._mended.set()
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()

    def cut(self):
        """Ends the connections. The next one waits until `mend`."""
        self._mended.clear()
        while self._sockets:
            with suppress(OSError), self._sockets.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def freeze(self):
        self.frozen = True

    def mend(self):
        self.frozen = False
        self._mended.set()

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                near, _ = listener.accept()
                self._mended.wait()
                far = socket.create_connection(("127.0.0.1", self.target))
                self._sockets += [near, far]
                for ends in (near, far), (far, near):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.frozen:
                    self.swallowed.set()
                else:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


@pytest.fixture
def secure(start, monkeypatch):
    """A server that pairs devices. It names only loopback as its address, since the client tries each that it names."""
    monkeypatch.setattr(Lan, "hosts", lambda _: ["127.0.0.1"])
    return start(lan=True)


@pytest.fixture
def relay(secure, fetch):
    """What comes through it is not local, so the C# must pair by its `link`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(listener, secure.port)
        relay.link = (
            fetch(secure, "/api/invitations/dancer").json["link"].replace(f":{secure.port}/", f":{relay.port}/")
        )
        yield relay
        relay.cut()
