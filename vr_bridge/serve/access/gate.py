"""Who is asking: somebody at this machine, a paired device, or a stranger."""

import asyncio
import logging
import socket
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from vr_bridge.protocol import Role
from vr_bridge.room.orders import DESK
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.access.rates import RateLimits
from vr_bridge.serve.access.relays import Maker, maker_of
from vr_bridge.serve.listener import LOOPBACK
from vr_bridge.serve.metrics import Metrics
from vr_bridge.store.home import home
from vr_bridge.store.ids import id_of

_log = logging.getLogger(__name__)

MAX_HTTP_RATE = 200  # requests a second from one device, or from the strangers at one address
MAX_PATH = 2048
LOCAL_NAMES = (LOOPBACK, "localhost")
UNPAIRED = "This device is not paired, or its pairing was revoked. Scan the QR code, or enter the short code."
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "x-original-", "true-client-ip", "cf-", "tailscale-")
_PAGES = {"/": "Stage", "/desk": DESK, "/camera": "Camera page"}


class Caller(NamedTuple):
    role: Role
    device: str  # public, opaque, and the same on each of its connections
    label: str  # what to call it
    paired: str = ""  # the id of its pairing; empty at this machine


def identify(connection: HTTPConnection) -> Caller:
    """Raises 401 for a stranger."""
    caller: Caller | None = connection.state.caller
    if caller is None:
        raise HTTPException(401, UNPAIRED, {"WWW-Authenticate": "Bearer"})
    if connection.headers.get("sec-fetch-site") in ("cross-site", "same-site"):  # a picture or a link has no Origin
        raise HTTPException(403, "vr-bridge answers only its own pages.")
    return caller


def credential(connection: HTTPConnection, lan: Lan | None = None) -> str:
    """From the header that programs send, or, given `lan`, else from a browser's cookie."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else connection.cookies.get(lan.cookie, "") if lan else ""


class Gate:
    """Stands before the whole site. It turns away what may never come in, and notes who the rest is."""

    def __init__(self, site: ASGIApp, lan: Lan | None, metrics: Metrics) -> None:
        self._site, self._lan, self._metrics = site, lan, metrics
        self._rates = RateLimits(MAX_HTTP_RATE, 2 * MAX_HTTP_RATE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        try:
            connection.state.caller = await self._admit(connection)
            if scope["type"] == "websocket":
                identify(connection)
        except HTTPException as refusal:
            self._metrics.refusals[refusal.status_code] += 1
            _log.info("Refused %s: %s", scope["client"][0], refusal.detail)
            headers = {**(refusal.headers or {}), "Connection": "close"}
            await PlainTextResponse(refusal.detail, refusal.status_code, headers)(scope, receive, send)
        else:
            await self._site(scope, receive, send)

    async def _admit(self, connection: HTTPConnection) -> Caller | None:
        lan, address = self._lan, connection.scope["client"][0]
        if len(connection.scope["path"]) > MAX_PATH:
            raise HTTPException(414, f"A path may have up to {MAX_PATH} characters.")
        plain, loopback = connection.scope["scheme"] in ("http", "ws"), ip_address(address).is_loopback
        local = plain and loopback and await _is_local(connection)
        if not (local or lan):
            raise HTTPException(
                403, f"vr-bridge answers only this machine, at {LOOPBACK}, with no proxy or tunnel. Others need --lan."
            )
        if not _has_our_origin(connection, local):
            raise HTTPException(403, "vr-bridge answers only its own pages.")
        if lan and plain and not loopback:
            there = f"https://{connection.scope['server'][0]}:{lan.port}/"
            raise HTTPException(307, f"Use {there}", {"Location": there})
        page = _PAGES.get(connection.query_params.get("page", ""), "A program")
        if lan is None or (local and not credential(connection)):
            return Caller("instructor", _with_tab(_this_machine(), connection), f"{page} on this computer")
        device = lan.devices.holder(credential(connection, lan))
        if not self._rates.of(device.id if device else address).spend():
            raise HTTPException(429, f"More than {MAX_HTTP_RATE} requests a second.", {"Retry-After": "1"})
        if device and device.role == "instructor":
            return Caller(device.role, _with_tab(device.id, connection), f"{page} on {device.name}", device.id)
        return Caller(device.role, device.id, device.name, device.id) if device else None


def _this_machine() -> str:
    """As a device, which the other servers of a class can tell from their own machines."""
    return id_of(f"{socket.gethostname()} {home()}", 10)


def _with_tab(device: str, connection: HTTPConnection) -> str:
    """An instructor may have the desk and the stage open side by side, and only one of them plays the music."""
    tab = connection.query_params.get("tab")
    return f"{device}-{id_of(tab, 8)}" if tab else device


def _place(url: str) -> tuple[str | None, int | None]:
    try:
        parts = urlsplit(url)
        return parts.hostname, parts.port
    except ValueError:
        return None, None


async def _is_local(connection: HTTPConnection) -> bool:
    """Loopback alone proves nothing: proxies and tunnels come from there, and a site can point its own name at it."""
    scope, (host, port) = connection.scope, _place("//" + connection.headers.get("host", ""))
    if host not in LOCAL_NAMES or (port or 80) != scope["server"][1] or scope["http_version"] == "1.0":
        return False
    if any(name.startswith(_PROXY_HEADERS) for name in connection.headers):
        return False
    known = connection.state.known  # of this TCP connection, for all its requests
    if "maker" not in known:
        known["maker"] = await asyncio.to_thread(maker_of, scope["client"][1], scope["server"][1])
    maker: Maker = known["maker"]
    return maker == "client" or (maker == "host" and not scope["path"].startswith("/api/"))


def _has_our_origin(connection: HTTPConnection, local: bool) -> bool:
    """A browser lets any page open a WebSocket or post a form, and sends our cookie along. The Origin tells."""
    if "origin" not in connection.headers:
        return True
    name, port = origin = _place(connection.headers["origin"])
    host = _place("//" + connection.headers.get("host", ""))
    if local:
        return name in LOCAL_NAMES and port == host[1]
    proxied = _place("//" + connection.headers.get("x-forwarded-host", ""))
    return connection.headers["origin"].startswith("https://") and name is not None and origin in (host, proxied)
