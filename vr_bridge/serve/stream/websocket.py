"""The stream over a WebSocket. Its marks are pings, which every WebSocket library answers when it reads one."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from starlette.websockets import WebSocket, WebSocketDisconnect
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.protocol import State

from vr_bridge.serve.access.gate import identify
from vr_bridge.serve.access.rates import RateLimit
from vr_bridge.serve.stream.connection import FLOODED, LEFT, MAX_REQUEST_RATE, Connection, Ending

STRIDE = 4
_PING, _PONG = b"\x89\x00", b"\x8a\x80"  # both empty; four bytes of mask follow a pong
_OPEN = State.OPEN
_LINGER = 3.0  # s
_SIP = 1024  # bytes parsed at a time, so that a flood is cut off before it has cost much


async def stream(socket: WebSocket) -> None:
    line: PacedSocket = socket.state.line
    with suppress(WebSocketDisconnect):
        await socket.accept()
        opened = socket.app.state.station.clients.open(identify(socket), dict(socket.query_params), line)
        ending = opened if isinstance(opened, Ending) else await _attend(socket, line, opened)
        if ending is not LEFT:
            await line.say_goodbye(ending)


async def _attend(socket: WebSocket, line: "PacedSocket", connection: Connection) -> Ending:
    async def listen() -> None:
        while (received := await socket.receive())["type"] == "websocket.receive":
            connection.hear(received.get("bytes") or b"")
        closed = line.conn.close_sent
        connection.end(Ending(closed.code, closed.reason) if closed and not line.conn.close_rcvd else LEFT)

    line.on_pong = connection.caught_up
    listening = asyncio.create_task(listen())
    try:
        return await connection.ended
    finally:
        listening.cancel()
        connection.end(LEFT)


class PacedSocket(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket, which puts itself in the scope's state as "line".

    ASGI has no pings, and a task and a system call for each message would cost more than all the rest of the room.
    """

    stride = STRIDE
    on_pong: Callable[[], None] | None = None
    _limit: RateLimit | None = None
    _pings = 0  # whose answers are not charged to the client
    _flooded = _between_frames = False

    async def run_asgi(self) -> None:
        self.scope["state"]["line"] = self
        await super().run_asgi()

    def write(self, batch: list[bytes], mark: bool) -> int:
        transport = self.transport
        if self.conn.state is not _OPEN or transport.is_closing():
            return 0
        frames = b"".join(map(_framed, batch))
        if mark:
            frames += _PING
            self._pings += 1
        transport.write(frames)
        return transport.get_write_buffer_size()

    async def say_goodbye(self, ending: Ending) -> None:
        """A client that has stopped reading would never let the socket close, so it is given only so long."""
        self.loop.call_later(self.close_timeout, self.transport.abort)
        if self.conn.state is _OPEN and not self.disconnected:
            self.writable.set()
            await self.send({"type": "websocket.close", "code": ending.code, "reason": ending.reason})

    def data_received(self, data: bytes) -> None:
        if self._pings and self._between_frames and len(data) == 6 and data.startswith(_PONG) and self.on_pong:
            self._pings -= 1
            return self.on_pong()  # nearly all that clients send, and the parser takes ten times as long over it
        # The last byte goes alone: if it completes a frame, the next data starts one.
        for start, end in pairwise([*range(0, len(data) - 1, _SIP), len(data) - 1, len(data)]):
            if self._flooded or self.transport.is_closing():
                return
            super().data_received(data[start:end])

    def handle_events(self) -> None:
        """Every frame counts against the rate, pings and fragments too."""
        free = min(self._pings, count := len(self.conn.events))
        self._pings, self._between_frames = self._pings - free, count > 0
        self._limit = self._limit or RateLimit(MAX_REQUEST_RATE, MAX_REQUEST_RATE + 1)
        if count == free or self._limit.spend(count - free):
            return super().handle_events()
        self._flooded = self.close_sent = True
        self.conn.fail(*FLOODED)
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.transport.resume_reading()  # and discard it: a sender that is stuck would never read the reason
        self.close_timer = self.loop.call_later(_LINGER, self.transport.abort)
        self.queue.put_nowait({"type": "websocket.disconnect", "code": FLOODED.code})

    def handle_pong(self, event: Frame) -> None:
        # Any pong will do: a client may answer only the latest of several pings.
        if self.on_pong:
            self.on_pong()
        super().handle_pong(event)

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.queue.put_nowait({"type": "websocket.disconnect", "code": 1011})


@lru_cache(128)
def _framed(data: bytes) -> bytes:
    """As a whole binary message from a server, by RFC 6455. All the clients that get it share the result."""
    if (size := len(data)) < 126:
        return bytes((0x82, size)) + data
    return (b"\x82\x7e" + size.to_bytes(2) if size < 2**16 else b"\x82\x7f" + size.to_bytes(8)) + data
