"""The stream over plain requests, for browsers that accept a certificate for HTTPS and still refuse it for wss.

`GET /stream` is a run of MessagePack values: the path to post requests to, then the messages, with nil for a mark, and
last an array of a close code and its reason. Each post holds one request, and an empty one answers a mark.
"""

import asyncio
import secrets
from contextlib import suppress

from starlette import status
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from vr_bridge import protocol
from vr_bridge.serve.access.rates import RateLimit
from vr_bridge.serve.stream.connection import FLOODED, LEFT, MAX_REQUEST_BYTES, MAX_REQUEST_RATE, Connection, Ending
from vr_bridge.serve.web.routes import Call, route

SILENCE = 40.0  # s without a post; pages ping far more often
SILENT = Ending(status.WS_1011_INTERNAL_ERROR, "This client has stopped answering.")
_MARK = protocol.encode(None)
_HEADERS = {"Content-Type": "application/msgpack", "X-Accel-Buffering": "no"}

_open: dict[str, "_Stream"] = {}  # by a name that cannot be guessed


class _Stream(Response):
    stride = 8  # an answer costs a whole request
    connection: Connection

    def __init__(self, call: Call) -> None:
        self.init_headers(_HEADERS)
        self.limit = RateLimit(MAX_REQUEST_RATE, MAX_REQUEST_RATE)
        self.heard = asyncio.Event()
        self._call, self._name = call, secrets.token_urlsafe(16)
        self._unsent = bytearray(protocol.encode(f"/stream/{self._name}"))
        self._written = asyncio.Event()

    def write(self, batch: list[bytes], mark: bool) -> int:
        self._unsent += b"".join(batch) + _MARK * mark
        self._written.set()
        return len(self._unsent)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        call = self._call
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        opened = call.station.clients.open(call.caller, dict(call.request.query_params), self)
        ending = opened if isinstance(opened, Ending) else await self._attend(opened, receive, send)
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await send({"type": "http.response.body", "body": bytes(self._unsent) + protocol.encode(ending)})

    async def _attend(self, connection: Connection, receive: Receive, send: Send) -> Ending:
        async def pour() -> None:
            while await self._written.wait():
                self._written.clear()
                body, self._unsent = bytes(self._unsent), bytearray()
                await send({"type": "http.response.body", "body": body, "more_body": True})

        async def notice_leaving() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            connection.end(LEFT)

        async def notice_silence() -> None:
            with suppress(TimeoutError):
                while True:
                    async with asyncio.timeout(SILENCE):
                        await self.heard.wait()
                    self.heard.clear()
            connection.end(SILENT)

        self.connection, _open[self._name] = connection, self
        duties = [asyncio.create_task(duty()) for duty in (pour, notice_leaving, notice_silence)]
        try:
            return await connection.ended
        finally:
            del _open[self._name]
            connection.end(LEFT)
            for duty in duties:
                duty.cancel()


@route("GET", "/stream", protocol.EVERYONE)
async def _listen(call: Call) -> Response:
    return _Stream(call)


@route("POST", "/stream/{name}", protocol.EVERYONE)
async def _speak(call: Call) -> None:
    data = await call.body(MAX_REQUEST_BYTES)
    stream = _open.get(call.request.path_params["name"])
    if stream is None or stream.connection.caller.paired != call.caller.paired:
        raise HTTPException(404, "That stream has ended.")
    stream.heard.set()
    if not stream.limit.spend():
        stream.connection.end(FLOODED)
        raise HTTPException(429, FLOODED.reason)
    if data:
        stream.connection.hear(data)
    else:
        stream.connection.caught_up()


ROUTES = [_listen, _speak]
