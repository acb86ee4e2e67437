"""The avatars that dancers bring: the files in the data folder's `avatars`, which every page on the stage may fetch."""

import asyncio
import filecmp
import itertools
import re
import shutil
import struct
import threading
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.protocol.base import DANCERS, VIEWERS
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.store.home import home

MAX_BYTES = 64 * 2**20
MAX_FOLDER_BYTES = 2**30
WHOLE = (".vrm", ".glb")
MODELS = (*WHOLE, ".gltf")
PARTS = (".bin", ".png", ".jpg", ".jpeg", ".webp")  # what a .gltf refers to

_naming = threading.Lock()  # two dancers may send an "avatar.vrm" at once


def _files(*suffixes: str) -> dict[str, Path]:
    """By their names on the wire. Only what the folder lists is served, so no spelling of a name leads out of it."""
    folder = home() / "avatars"
    return {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in suffixes and path.is_file() and not path.name.startswith(".")
    }


def _keep(upload: Path, given: str) -> str:
    """Under a name that is safe on every system, and that takes nobody else's avatar away."""
    size = upload.stat().st_size
    with upload.open("rb") as file:
        if file.read(12) != struct.pack("<4sII", b"glTF", 2, size):
            raise BridgeError("It is not a whole VRM or GLB file.")
    kept = _files(*MODELS, *PARTS)
    for name, path in kept.items():
        if filecmp.cmp(upload, path, shallow=False):
            return name
    if size + sum(path.stat().st_size for path in kept.values()) > MAX_FOLDER_BYTES:
        raise BridgeError("The server's avatars folder holds 1 GB, which is its limit. Delete some there.")
    stem = re.sub(r"[^\w-]+", "-", given).strip("-")[:50] or "avatar"
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)  # by Windows
    names = itertools.chain([] if reserved else [stem], (f"{stem}-{number}" for number in itertools.count(2)))
    with _naming:
        target = next(path for name in names if not (path := home() / "avatars" / (name + upload.suffix)).exists())
        with replacing(target) as draft:
            shutil.copyfile(upload, draft)
    return target.name


@route("GET", "/avatars", VIEWERS)
def _list(call: Call) -> list[str]:
    return list(_files(*MODELS))


@route("GET", "/avatars/{name:path}", VIEWERS)
def _send(call: Call) -> FileResponse:
    path = _files(*MODELS, *PARTS).get(call.request.path_params["name"])
    if path is None:
        raise HTTPException(404, "The server does not have it.")
    return FileResponse(path, media_type="application/octet-stream", headers={"X-Content-Type-Options": "nosniff"})


@route("PUT", "/avatars/{name:path}", DANCERS)
async def _add(call: Call) -> str:
    given = Path(call.request.path_params["name"])
    if given.suffix.lower() not in WHOLE:
        raise BridgeError("An avatar's name must end in .vrm or .glb.")
    async with call.upload(given.suffix.lower(), MAX_BYTES) as upload:
        return await asyncio.to_thread(_keep, upload, given.stem)


ROUTES = [_list, _send, _add]
