"""A client for the stream of a server on this machine."""

import itertools
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Self, get_args
from urllib.parse import urlencode

import msgspec
import numpy as np
from websockets.exceptions import ConnectionClosed, ConnectionClosedOK, WebSocketException
from websockets.sync.client import connect

from vr_bridge import protocol
from vr_bridge.body.stream import Pose
from vr_bridge.errors import BridgeError, not_among

PATIENCE = 10.0  # s to wait for an answer
_TYPES = [protocol.type_of(kind) for kind in get_args(protocol.FromServer)]
_REASONS = {  # the WebSocket library's, in our words
    "": "The connection to the server was lost.",
    "keepalive ping timeout": "The server hung up, as this client read nothing for over 20 s. Call reconnect().",
}


class StreamEnded(BridgeError):
    """The server closed the stream in good order, as it does at the end of a video."""


class Client:
    """One connection, for one thread. Iterate over it for the messages of `vr_bridge.protocol`.

    The server skips poses that you have no time for, and stale commands never come out. If you read nothing for
    20 s, it may hang up.
    Raises `BridgeError` when there is no server, when the connection breaks, and when a request is refused.
    Clients with the same `tab` count as one device, and so share a claim.
    """

    hello: protocol.Hello
    _clock_offset: float

    def __init__(
        self, port: int = protocol.DEFAULT_PORT, role: protocol.Role = "instructor", tab: str = "python"
    ) -> None:
        if not str(port).isdecimal() or not 0 < int(port) < 65536:
            raise BridgeError(f"A client takes the port of a server on this machine, such as 8765, not {port!r}.")
        self._url = f"ws://127.0.0.1:{port}/ws?{urlencode({'role': role, 'tab': tab})}"
        self._ids = itertools.count(1)
        self._unread: deque[protocol.FromServer] = deque()  # what arrived while a request waited for its answer
        self._subscription = protocol.Subscribe()
        self._seq = 0
        self._opened = ExitStack()
        self._connect(self._url)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[protocol.FromServer]:
        """Every message, until the server ends the stream."""
        with suppress(StreamEnded):
            while True:
                yield self.receive()

    def receive(self, timeout: float | None = None) -> protocol.FromServer:
        """The next message. Raises `TimeoutError` when none comes in time."""
        while True:
            message = self._unread.popleft() if self._unread else self._read(timeout)
            # What was on its way before the server heard of the subscription is filtered here.
            if self._subscription.admits(message) and not protocol.is_stale(message, self.now()):
                return message

    def record(self, seconds: float) -> list[Pose]:
        """The poses that are captured in the next `seconds`, of the first dancer in them. Other messages are lost."""
        start = self.now()
        taken: list[protocol.Pose] = []
        with suppress(TimeoutError):
            while (left := start + seconds - self.now()) > 0:
                message = self.receive(left)
                if isinstance(message, protocol.Pose) and message.time >= start:
                    taken.append(message)
        return [
            Pose(p.time, *map(np.array, (p.positions, p.rotations, p.confidence, p.inferred, p.contacts)))
            for p in taken
            if p.dancer == taken[0].dancer
        ]

    def now(self) -> float:
        """The time on the server's clock."""
        return time.perf_counter() + self._clock_offset

    def ping(self) -> float:
        """Set `now` by the server's clock again, and return the round trip in seconds."""
        sent = time.perf_counter()
        answer = self.ask(protocol.Ping())
        self._clock_offset = answer.time - sent  # the answer may have queued behind poses; the ping did not
        return time.perf_counter() - sent

    def subscribe(self, dancers: Sequence[str] | None = None, types: Sequence[str] | None = None) -> None:
        """Receive only these dancers and types of message; None means all."""
        request = protocol.Subscribe(dancers=_listed(dancers), types=_listed(types))
        for name in request.types or ():
            if name not in _TYPES:  # the server would accept it, and then send nothing
                raise BridgeError(not_among("type of message", str(name), _TYPES))
        self.ask(request)

    def set_scene(self, name: str) -> None:
        self.ask(protocol.SetScene(scene=name))

    def set_state(self, state: str, dancer: str = "") -> None:
        """For one dancer, or for everybody."""
        self.ask(protocol.SetState(state=state, dancer=dancer))

    def switch_gestures(self, on: bool, names: Sequence[str] | None = None) -> None:
        """Switch the named gestures, or all of them, on or off for the whole room."""
        self.ask(protocol.SwitchGestures(on=on, names=_listed(names)))

    def ask(self, request: protocol.FromClient) -> protocol.Ok:
        """Send any request, such as `protocol.Play()`, and wait for its answer."""
        request = msgspec.structs.replace(request, id=next(self._ids))
        with suppress(ConnectionClosed):  # reading says why
            self._socket.send(protocol.encode(request))
        while True:
            try:
                message = self._read(PATIENCE)
            except TimeoutError as error:
                raise BridgeError("The server has stopped answering.") from error
            if isinstance(message, protocol.Ok) and message.id == request.id:
                if isinstance(request, protocol.Subscribe):
                    self._subscription = request
                return message
            if isinstance(message, protocol.Error) and message.id == request.id:
                raise BridgeError(message.text)
            if not isinstance(message, protocol.Pose):
                self._unread.append(message)

    def reconnect(self) -> None:
        """Connect again, and go on after the last event. `hello.resumed` says whether the server could."""
        self.close()
        self._connect(f"{self._url}&run={self.hello.run}&after={self._seq}")
        self.ask(self._subscription)

    def close(self) -> None:
        self._opened.close()

    def _connect(self, url: str) -> None:
        try:
            # A short queue, as whatever waits in it grows old.
            opening = connect(url, proxy=None, max_queue=2, ping_interval=None, close_timeout=0.2)
            self._socket = self._opened.enter_context(opening)
        except (OSError, WebSocketException) as error:
            why = ". Start one: vr-bridge serve" if isinstance(error, ConnectionRefusedError) else f": {error}"
            raise BridgeError(f"No vr-bridge server answers at {url.partition('?')[0]}{why}") from error
        try:
            self.hello = self._greeting()
        except BridgeError:
            self.close()
            raise
        self._clock_offset = self.hello.time - time.perf_counter()
        if not self.hello.resumed:
            self._seq = self.hello.seq

    def _greeting(self) -> protocol.Hello:
        try:
            data = self._bytes(PATIENCE)
            if (version := protocol.peek(data).protocol) != protocol.VERSION:
                raise BridgeError(
                    f"The server speaks protocol {version}, and this client speaks {protocol.VERSION}. "
                    "Install the same version of vr-bridge for both."
                )
            return msgspec.msgpack.decode(data, type=protocol.Hello)
        except (TimeoutError, msgspec.DecodeError) as error:
            raise BridgeError("Another program than vr-bridge answers on that port.") from error

    def _bytes(self, timeout: float | None) -> bytes:
        try:
            return self._socket.recv(timeout, decode=False)
        except ConnectionClosed as closed:
            reason = closed.rcvd.reason if closed.rcvd else ""
            kind = StreamEnded if isinstance(closed, ConnectionClosedOK) else BridgeError
            raise kind(_REASONS.get(reason, reason)) from closed

    def _read(self, timeout: float | None) -> protocol.FromServer:
        while (message := protocol.read_message(self._bytes(timeout))) is None:
            pass
        if isinstance(message, protocol.Event):
            self._seq = max(self._seq, message.seq)
        return message


def _listed(names: Sequence[str] | None) -> list[str] | None:
    """A lone string is one name, and not its letters."""
    return None if names is None else [names] if isinstance(names, str) else list(names)
