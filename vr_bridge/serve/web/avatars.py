"""The routes by which a dancer brings an avatar, and every page on the stage fetches it."""

import asyncio
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse

from vr_bridge.errors import BridgeError
from vr_bridge.protocol.base import DANCERS, VIEWERS
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.store.avatars import WHOLE, avatar_files, keep_avatar, list_avatars

MAX_BYTES = 64 * 2**20


@route("GET", "/avatars", VIEWERS)
def _list(call: Call) -> list[str]:
    return list_avatars()


@route("GET", "/avatars/{name:path}", VIEWERS)
def _send(call: Call) -> FileResponse:
    """Only what the folder lists is served, so no spelling of a name leads out of it."""
    path = avatar_files().get(call.request.path_params["name"])
    if path is None:
        raise HTTPException(404, "The server does not have it.")
    return FileResponse(path, media_type="application/octet-stream")


@route("PUT", "/avatars/{name:path}", DANCERS)
async def _add(call: Call) -> str:
    given = Path(call.request.path_params["name"])
    if given.suffix.lower() not in WHOLE:
        raise BridgeError("An avatar's name must end in .vrm or .glb.")
    async with call.upload(given.suffix.lower(), MAX_BYTES) as upload:
        return await asyncio.to_thread(keep_avatar, upload, given.stem)


ROUTES = [_list, _send, _add]
