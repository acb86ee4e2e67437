import http.client
import json
import os
import queue
import ssl
import threading
import time
from contextlib import ExitStack
from typing import NamedTuple

import msgpack
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from vr_bridge.body.skeleton import REST
from vr_bridge.body.stream import Gesture, Pose
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.listener import listen
from vr_bridge.serve.monitor import Monitor
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.server import Server
from vr_bridge.serve.web.pages import PAGES, UNBUILT

TRUSTING = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
TRUSTING.check_hostname, TRUSTING.verify_mode = False, ssl.CERT_NONE
UPRIGHT = np.tile([0.0, 0, 0, 1], (22, 1))


def standing(time, positions=REST, rotations=UPRIGHT):
    return Pose(time, positions, rotations, np.ones(22), np.zeros(22, bool), np.ones(2, bool))


class ScriptedFeed:
    """Stands in for the camera and the pipeline."""

    def __init__(self):
        self.taught, self.monitor = None, Monitor("a script")
        self._script, self._gestures = queue.SimpleQueue(), queue.SimpleQueue()
        self._closed = threading.Event()
        self._dancing = threading.Thread(target=self._perform, daemon=True)

    def __iter__(self):
        for result in iter(self._script.get, None):
            if isinstance(result, Exception):
                raise result
            yield result

    def teach(self, taught):
        self.taught = taught

    def close(self):
        self._closed.set()
        self._script.put(None)

    def fail(self, error):
        self._script.put(error)

    def show(self, *gestures):
        """One frame, captured now, of a dancer who makes these gestures. Gives its time."""
        now = time.perf_counter()
        made = tuple(Gesture(now, name, 0.9, "right") for name in gestures)
        self.send(Dancer(1, pose=standing(now), gestures=made), at=now)
        return now

    def send(self, *dancers, at=None, source=0):
        """One frame of any `Dancer`s."""
        self._script.put(Result(time.perf_counter() if at is None else at, dancers, source))

    def dance(self, *motions, start=None, loop=True):
        """Dancers 1, 2, ... perform these motions in real time, from `start` on the server's clock, for no CPU.

        Before it they hold their first frame, and without `loop` they end holding their last. None leaves a place
        empty. Another call takes over from this one.
        """
        self._motions, self._start, self._loop = motions, time.perf_counter() if start is None else start, loop
        if self._dancing.ident is None:
            self._dancing.start()

    def gesture(self, name, dancer=1, side="right"):
        """One of those who `dance` makes a gesture in her next frame."""
        self._gestures.put((dancer, name, side))

    def _perform(self):
        while not self._closed.wait(1 / 30):
            now = time.perf_counter()
            made = [self._gestures.get() for _ in range(self._gestures.qsize())]
            dancers = []
            for number, motion in enumerate(self._motions, 1):
                if motion is not None:
                    into, times = max(now - self._start, 0), motion.times - motion.times[0]
                    frame = np.abs(times - (into % max(times[-1], 0.001) if self._loop else into)).argmin()
                    gestures = tuple(Gesture(now, name, 0.9, side) for who, name, side in made if who == number)
                    pose = standing(now, motion.positions[frame], motion.rotations[frame])
                    dancers.append(Dancer(number, pose=pose, gestures=gestures))
            self.send(*dancers, at=now)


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

    def closing(self):
        """The close frame that ends the stream."""
        with pytest.raises(ConnectionClosed) as closed:
            self.until("nothing")
        return closed.value.rcvd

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
    def start(scene="studio", feed=feed, port=0, lan=False, **options):
        """`feed` may be a list. With `lan` it speaks TLS and pairs devices, but still listens only on loopback."""
        listener = opened(listen(port))
        lan = Lan(listener.getsockname()[1], address="127.0.0.1") if lan is True else lan or None
        feeds = feed if isinstance(feed, list) else [feed]
        return opened(Server(listener, SceneFiles(scene), *feeds, lan=lan, **options))

    return start


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def visit(opened):
    def visit(server, query="", token=None, **settings):
        """With a `token`, even an empty one, it comes as another device would: over TLS."""
        url = f"{'ws' if token is None else 'wss'}://127.0.0.1:{server.port}/ws{query}"
        if token is not None:
            settings |= {"ssl": TRUSTING, "additional_headers": {"Authorization": f"Bearer {token}"}}
        return Stranger(opened(connect(url, proxy=None, open_timeout=60, close_timeout=0.1, **settings)))

    return visit


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: http.client.HTTPMessage

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


@pytest.fixture
def fetch():
    """`fetch(server, "/path", "POST", body)` is the `Answer`. All but bytes goes as JSON. `token`: see `visit`."""

    def fetch(server, path, method="GET", body=None, token=None, **headers):
        web = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        if token is not None:
            web = http.client.HTTPSConnection("127.0.0.1", server.port, timeout=60, context=TRUSTING)
            headers |= {"Authorization": f"Bearer {token}"} if token else {}
        body = body if body is None or isinstance(body, bytes) else json.dumps(body)
        web.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = web.getresponse()
        answer = Answer(response.status, response.read(), response.headers)
        web.close()
        return answer

    return fetch


@pytest.fixture
def pair(fetch):
    """`pair(server, role)` is the credential of a new device. The server needs `lan`."""

    def pair(server, role, name="A phone"):
        secret = fetch(server, f"/api/invitations/{role}").json["link"].split("#s=")[1].split("&")[0]
        return fetch(server, "/api/pair", "POST", {"secret": secret, "name": name}, token="").json["token"]

    return pair


@pytest.fixture
def eventually():
    """`eventually(condition)` waits until it is true, and gives its value."""

    def eventually(condition, patience=90):
        deadline = time.monotonic() + patience
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never came true"
            time.sleep(0.02)
        return value

    return eventually


@pytest.fixture
def browse(program):
    """`browse(*flags, **context)` is a new page in Chromium, with a small window and cookies of its own.

    The first call's flags count. The test fails if a page throws, or asks anything of another host.
    """
    from playwright.sync_api import expect, sync_playwright

    if not (PAGES / "index.html").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(UNBUILT)
    chromium, browsers, problems = program("chromium"), [], []
    ours = ("http://127.0.0.1:", "https://127.0.0.1:", "https://localhost:", "blob:", "data:")

    def browse(*flags, **context):
        if not browsers:
            flags = ["--enable-unsafe-swiftshader", "--no-proxy-server", *flags]
            browsers.append(playwright.chromium.launch(executable_path=chromium, args=flags))
        page = browsers[0].new_page(
            **{"viewport": {"width": 400, "height": 500}, "ignore_https_errors": True} | context
        )
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith(ours) or problems.append(request))
        return page

    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield browse
        for browser in browsers:
            browser.close()
    assert not problems
