"""Real servers and a real broker, each in a process that a test can kill. All of them listen only on loopback."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

import msgpack
import psutil
import pytest
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from vr_bridge.formats.motion import write_motion


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Machine:
    """`vr-bridge ARGUMENTS --port N`, with a data folder of its own."""

    def __init__(self, home, *arguments):
        self.home, self.port = home, free_port()
        self.log = home / "log.txt"
        self._command = [sys.executable, "-m", "vr_bridge", *map(str, arguments), "--port", str(self.port)]
        home.mkdir(exist_ok=True)
        self.start()

    def start(self):
        with self.log.open("a") as log:
            environment = os.environ | {"VR_BRIDGE_HOME": str(self.home)}
            self.process = subprocess.Popen(self._command, env=environment, stdout=log, stderr=log)

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children()
            self.process.kill()
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        self.process.wait()


class Listener:
    """A client that keeps all that it is told, and reconnects as the protocol says."""

    def __init__(self, port, query, eventually):
        self._eventually = eventually
        self.heard, self.hello, self._seq = [], None, 0
        self._url, self._socket, self._closed = f"ws://127.0.0.1:{port}/ws?{query}", None, False
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def all(self, kind, **fields):
        return [m for m in list(self.heard) if m["type"] == kind and fields.items() <= m.items()]

    def wait(self, kind, count=1, **fields):
        return self._eventually(lambda: len(found := self.all(kind, **fields)) >= count and found)[-1]

    def ask(self, kind, **fields):
        request = f"{kind} {time.monotonic_ns()}"
        self._eventually(lambda: self._socket).send(msgpack.packb({"type": kind, "id": request, **fields}))
        (answer,) = self._eventually(lambda: self.all("ok", id=request) + self.all("error", id=request))
        assert answer["type"] == "ok", answer["text"]

    def close(self):
        self._closed = True
        if self._socket:
            self._socket.close()
        self._thread.join()

    def _listen(self):
        while not self._closed:
            resume = f"&run={self.hello['run']}&after={self._seq}" if self.hello else ""
            with (
                suppress(OSError, WebSocketException),
                connect(self._url + resume, proxy=None, close_timeout=0.1) as line,
            ):
                for message in map(msgpack.unpackb, line):
                    if message["type"] == "hello":
                        self.hello, self._socket = message, line
                        self._seq = self._seq if message["resumed"] else message["seq"]
                    else:
                        self._seq = max(self._seq, message.get("seq", 0))
                    self.heard.append(message)
                    if self._closed:
                        break
            self._socket = None
            time.sleep(0.05)


@pytest.fixture
def machine(tmp_path):
    """`machine("name", "serve", ...)`. No process may print a traceback."""
    machines = []

    def machine(name, *arguments):
        machines.append(Machine(tmp_path / name, *arguments))
        return machines[-1]

    yield machine
    for each in machines:
        each.kill()
    for each in machines:
        assert "Traceback" not in each.log.read_text(), each.log.read_text()


@pytest.fixture
def listen(eventually):
    listeners = []

    def listen(server, query=""):
        listeners.append(Listener(server.port, query, eventually))
        return listeners[-1]

    yield listen
    for listener in listeners:
        listener.close()


@pytest.fixture
def inside(monkeypatch):
    """`inside(machine, function, ...)` calls a function of the store on that machine's data."""

    def inside(machine, function, *arguments):
        with monkeypatch.context() as patch:
            patch.setenv("VR_BRIDGE_HOME", str(machine.home))
            return function(*arguments)

    return inside


@pytest.fixture
def take(tmp_path, short_lesson):
    write_motion(path := tmp_path / "take.npz", short_lesson.motion)
    return path


@pytest.fixture
def nats_server(program, monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + "/usr/sbin")  # where Debian puts it
    return program("nats-server")


@pytest.fixture
def plain_broker(nats_server, tmp_path, eventually):
    """The address of a broker with no TLS and no accounts."""
    port, log = free_port(), tmp_path / "nats.log"
    command = [nats_server, "-js", "-sd", tmp_path, "-a", "127.0.0.1", "-p", str(port), "-l", log]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: log.exists() and "Server is ready" in log.read_text())
            yield f"nats://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def broker(machine, nats_server, eventually):
    """Started by the command that the docs give, for two classes."""
    broker = machine("broker", "bus", "salsa", "tango")
    eventually(lambda: "The bus is running" in broker.log.read_text())
    broker.url, broker.key = f"nats://127.0.0.1:{broker.port}", lambda name: broker.home / "bus" / f"{name}.key"
    return broker
