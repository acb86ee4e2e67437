"""Sending no faster than a client reads.

A socket's buffers hold minutes of poses, so a slow reader would see the past however new each pose was when it was
written. Every WebSocket library answers a ping when it reads one, so pings between the poses tell how far it has read.
"""

import asyncio
import socket

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.protocol import State

MARK = b"read"
STRIDE = 4  # batches between pings to a client that keeps up; at most twice as many are on their way


class PacedSocket(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket, which puts itself in the scope's state as "paced", since ASGI has no pings."""

    async def run_asgi(self) -> None:
        # asyncio leaves Nagle's algorithm on for a socket that it did not make, and that holds a pose back for 40 ms.
        self.transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._batches = 0  # since the last ping
        self._stride: float = STRIDE
        self._caught_up = asyncio.Event()
        self._caught_up.set()
        self.scope["state"]["paced"] = self
        await super().run_asgi()

    async def keep_pace(self) -> None:
        """Call after each batch of messages. It waits while the client is more than a stride behind."""
        self._batches += 1
        if self._batches < int(self._stride):
            return
        # One who lags is asked after every batch, which keeps her backlog shortest, and earns her stride back slowly.
        self._batches, self._stride = 0, min(self._stride + 0.1, STRIDE) if self._caught_up.is_set() else 1
        await self._caught_up.wait()
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self._caught_up.clear()
            self.conn.send_ping(MARK)
            self.transport.write(b"".join(self.conn.data_to_send()))

    def handle_pong(self, event: Frame) -> None:
        # Any pong will do: a client may answer only the latest of several pings.
        if hasattr(self, "_caught_up"):
            self._caught_up.set()
        super().handle_pong(event)
