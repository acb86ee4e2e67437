import queue
import time
from contextlib import ExitStack

import msgpack
import numpy as np
import pytest
from websockets.sync.client import connect

from vr_bridge.body.skeleton import REST
from vr_bridge.body.stream import Gesture, Pose
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.serve.listener import listen
from vr_bridge.serve.server import Server
from vr_bridge.serve.shelf import Shelf


class ScriptedFeed:
    """Stands in for the camera and the pipeline."""

    def __init__(self):
        self.taught = None
        self._script = queue.SimpleQueue()

    def __iter__(self):
        for result in iter(self._script.get, None):
            if isinstance(result, Exception):
                raise result
            yield result

    def teach(self, taught):
        self.taught = taught

    def close(self):
        self._script.put(None)

    def fail(self, error):
        self._script.put(error)

    def show(self, *gestures):
        """One frame, captured now, of a dancer who makes these gestures. Gives its time."""
        now = time.perf_counter()
        pose = Pose(now, REST, np.tile([0.0, 0, 0, 1], (22, 1)), np.ones(22), np.zeros(22, bool), np.ones(2, bool))
        made = tuple(Gesture(now, name, 0.9, "right") for name in gestures)
        self._script.put(Result(now, (Dancer(1, pose=pose, gestures=made),)))
        return now


class Stranger:
    """A client that shares no code with the project."""

    def __init__(self, socket):
        self.socket = socket

    def read(self, timeout=10):
        return msgpack.unpackb(self.socket.recv(timeout))

    def until(self, *types):
        while (message := self.read())["type"] not in types:
            pass
        return message

    def ask(self, kind, **fields):
        self.socket.send(msgpack.packb({"type": kind, "id": 1, **fields}))
        return self.until("ok", "error")


@pytest.fixture
def feed():
    return ScriptedFeed()


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def start(opened, feed):
    return lambda scene="studio", feed=feed, port=0: opened(Server(opened(listen(port)), Shelf(scene), feed))


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def visit(opened):
    def visit(server, query="", **settings):
        url = f"ws://127.0.0.1:{server.port}/ws{query}"
        return Stranger(opened(connect(url, proxy=None, close_timeout=0.1, **settings)))

    return visit
