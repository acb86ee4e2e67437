"""The listening socket, and who may use it."""

import errno
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from vr_bridge.errors import BridgeError

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = (LOOPBACK, "localhost")


def listen(port: int) -> socket.socket:
    """A socket that only this machine can reach. Port 0 takes any free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "Another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise BridgeError(f"Cannot serve on port {port}. {cause}. Choose another with --port.") from error


def is_local(headers: Headers) -> bool:
    """Whether a request comes from a program on this machine, or from one of our own pages.

    Loopback alone does not keep other sites out. A browser lets any page open a WebSocket to it, which the Origin
    gives away, and a site can point its own name at it, which the Host gives away.
    """
    try:
        host = urlsplit("//" + headers.get("host", ""))
        origin = urlsplit(headers["origin"]) if "origin" in headers else host
        return host.hostname in LOCAL_NAMES and origin.hostname in LOCAL_NAMES and origin.port == host.port
    except ValueError:
        return False


def local_only(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if is_local(Headers(scope=scope)):
            await app(scope, receive, send)
        else:
            refusal = PlainTextResponse(f"vr-bridge answers only its own pages, at {LOOPBACK} or localhost.", 403)
            await refusal(scope, receive, send)

    return guarded
