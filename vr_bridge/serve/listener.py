"""The listening socket. One port speaks both plain HTTP and TLS, told apart by a connection's first byte."""

import asyncio
import errno
import logging
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from operator import countOf

from vr_bridge.errors import BridgeError
from vr_bridge.serve.access.rates import RateLimits

_log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
MAX_CONNECTIONS = 4096
KEPT = 64  # of them, for this machine, so that no crowd can lock the desk out
MAX_FROM_ONE_ADDRESS = 256  # other than loopback, where a proxy may stand for a crowd
MAX_ARRIVALS = 50  # a second from such an address, as each TLS handshake holds up the room
PATIENCE = 10.0  # s for a first byte, for the TLS handshake, and for a first request
_HANDSHAKE = b"\x16"


def listen(port: int, lan: bool = False) -> socket.socket:
    """A socket that only this machine can reach, or with `lan` any. Port 0 takes any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port), backlog=1024)
        if lan:  # macOS and Windows would let the second socket be made though another program held the first
            listener.close()
            listener = socket.create_server(("", port), backlog=1024)
        return listener
    except OSError as error:
        cause = "Another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise BridgeError(f"Cannot serve on port {port}. {cause}. Choose another with --port.") from error


class Door:
    """Hands each connection to a new `protocol()`. `has_asked(protocol)` tells whether it has made a request."""

    def __init__(
        self,
        protocol: Callable[[], asyncio.Protocol],
        has_asked: Callable[[asyncio.BaseProtocol], bool],
        tls: ssl.SSLContext | None,
    ) -> None:
        self._protocol, self._has_asked, self._tls = protocol, has_asked, tls
        self._open: dict[socket.socket, str] = {}
        self._arrivals = RateLimits(MAX_ARRIVALS, MAX_FROM_ONE_ADDRESS)
        self._entering: set[asyncio.Task[None]] = set()

    async def attend(self, listener: socket.socket) -> None:
        """Until cancelled."""
        _allow_files(MAX_CONNECTIONS + 256)
        listener.setblocking(False)
        try:
            while True:
                try:
                    connection, (address, _) = await asyncio.get_running_loop().sock_accept(listener)
                except OSError as error:
                    _log.warning("A connection could not be taken: %s.", error.strerror)
                    await asyncio.sleep(0.1)
                    continue
                if self._has_room(address):
                    self._open[connection] = address
                    self._entering.add(entry := asyncio.create_task(self._let_in(connection)))
                    entry.add_done_callback(self._entering.discard)
                else:
                    _log.warning("Turning %s away: too many connections.", address)
                    connection.close()
                await asyncio.sleep(0)  # a rush at the door must not hold up the room
        finally:
            for entry in self._entering:
                entry.cancel()

    def _has_room(self, address: str) -> bool:
        if address != LOOPBACK and not self._arrivals.of(address).spend():
            return False
        self._open = {held: sender for held, sender in self._open.items() if held.fileno() >= 0}
        if address == LOOPBACK:
            return len(self._open) < MAX_CONNECTIONS
        return len(self._open) < MAX_CONNECTIONS - KEPT and countOf(self._open.values(), address) < MAX_FROM_ONE_ADDRESS

    async def _let_in(self, connection: socket.socket) -> None:
        loop, transport = asyncio.get_running_loop(), None
        try:
            with suppress(OSError):  # which timeouts and refused certificates are
                # asyncio leaves Nagle's algorithm on for a socket that it did not make, which holds a pose for 40 ms.
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                async with asyncio.timeout(PATIENCE):
                    tls = self._tls if self._tls and await _first_byte(connection) == _HANDSHAKE else None
                    transport, protocol = await loop.connect_accepted_socket(self._protocol, connection, ssl=tls)
        finally:
            if transport is None:
                loop.call_soon(connection.close)  # after a transport that was half made has let go of it
        if transport:
            await asyncio.sleep(PATIENCE)
            if not self._has_asked(protocol):
                transport.abort()


async def _first_byte(connection: socket.socket) -> bytes:
    """By looking again and again, as Windows' event loop cannot wait for a byte without taking it."""
    pause = 0.001
    connection.setblocking(False)
    while True:
        with suppress(BlockingIOError):
            return connection.recv(1, socket.MSG_PEEK)
        await asyncio.sleep(pause := min(pause * 2, 0.05))


def _allow_files(count: int) -> None:
    """macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if allowed != resource.RLIM_INFINITY and allowed < count:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (count if most == resource.RLIM_INFINITY else min(count, most), most)
            )
