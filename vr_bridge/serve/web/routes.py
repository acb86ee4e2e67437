"""HTTP routes, each open only to the roles that it names."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from vr_bridge.errors import BridgeError
from vr_bridge.protocol import Role
from vr_bridge.serve.access.gate import UNPAIRED, Caller, credential, identify
from vr_bridge.serve.station import Station

MAX_JSON_BYTES = 65_536
MAX_UPLOAD_BYTES = 2**30
UPLOAD_SILENCE = 30.0  # s that a body may pause for

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Call:
    """One request from somebody who may make it."""

    request: Request
    caller: Caller
    station: Station

    async def json(self, shape: type[Shape]) -> Shape:
        return await read_json(self.request, shape)

    async def body(self, limit: int) -> bytes:
        return await _read(self.request, limit)

    @asynccontextmanager
    async def upload(self, suffix: str = "", limit: int = MAX_UPLOAD_BYTES) -> AsyncIterator[Path]:
        """The body as a file, which is deleted after the block unless it was moved. `suffix` may be the user's."""
        if not (suffix[:1] in ("", ".") and len(suffix) < 12 and suffix.isascii() and f"x{suffix[1:]}".isalnum()):
            raise BridgeError("The file's name has an ending that vr-bridge does not know.")
        with TemporaryDirectory(prefix="vr-bridge-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, f"upload{suffix}")
            try:
                with path.open("wb") as file:
                    async for chunk in _chunks(self.request, limit):
                        await asyncio.to_thread(file.write, chunk)
            except OSError as error:
                raise BridgeError(f"The server cannot keep the upload: {error.strerror}.") from error
            yield path


def route(method: str, path: str, roles: Collection[Role]) -> Callable[[Callable[[Call], Any]], Route]:
    """Makes a `Route` of a function of a `Call`. List it in `site.ROUTES`.

    An `async def` runs on the room's loop. A plain `def` runs on a thread, and must leave the room alone. It returns
    a `Response`, or None for 204, or anything else to send as JSON. A `BridgeError` becomes 400 with its text.
    """

    def guard(handler: Callable[[Call], Any]) -> Route:
        async def endpoint(request: Request) -> Response:
            caller = identify(request)
            if caller.role not in roles:
                raise HTTPException(403, f"This is only for: {', '.join(sorted(roles))}. You are a {caller.role}.")
            call = Call(request, caller, request.app.state.station)
            waits = inspect.iscoroutinefunction(handler)
            return respond(await (handler(call) if waits else asyncio.to_thread(handler, call)))

        return Route(path, endpoint, methods=[method])

    return guard


def respond(answer: object) -> Response:
    if answer is None:
        return Response(status_code=204)
    if not isinstance(answer, Response):
        answer = Response(msgspec.json.encode(answer), media_type="application/json")
    answer.headers.setdefault("Cache-Control", "no-store")
    return answer


async def read_json(request: Request, shape: type[Shape]) -> Shape:
    body = await _read(request, MAX_JSON_BYTES)
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BridgeError(f"The request is not the JSON that was expected: {error}.") from error


async def _read(request: Request, limit: int) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, limit)])


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    size = f"{limit / 2**20:g} MB" if limit >= 2**20 else f"{limit / 2**10:g} kB"
    too_large = HTTPException(413, f"That is too large: the limit is {size}.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    chunks, total = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(UPLOAD_SILENCE):
                chunk = await anext(chunks, None)
        except (TimeoutError, ClientDisconnect) as error:
            raise HTTPException(408, "The upload broke off.") from error
        if _is_revoked(request):  # a body can be drawn out for as long as its sender likes
            raise HTTPException(401, UNPAIRED)
        if chunk is None:
            return
        if (total := total + len(chunk)) > limit:
            raise too_large
        yield chunk


def _is_revoked(request: Request) -> bool:
    caller, lan = request.state.caller, request.app.state.station.lan
    return bool(caller and caller.paired) and not lan.devices.holder(credential(request, lan))
