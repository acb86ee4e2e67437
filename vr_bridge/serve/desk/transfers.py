"""What the desk's routes share: reading a query, taking an upload, and handing out a file."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import TypeVar
from unicodedata import category
from urllib.parse import quote

import msgspec
from starlette.responses import Response

from vr_bridge.errors import BridgeError
from vr_bridge.pipeline.settings import Settings
from vr_bridge.protocol import INSTRUCTORS
from vr_bridge.serve.desk.jobs import Job, Outcome
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.serve.workers import Progress

Shape = TypeVar("Shape")


def query(call: Call, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(dict(call.request.query_params), shape, strict=False)
    except msgspec.ValidationError as error:
        raise BridgeError(f"The query is not what was expected: {error}.") from error


async def briefly(call: Call, job: Callable[..., Shape], *arguments: object) -> Shape:
    """`job(*arguments)` in another process, so that it takes nothing from the live dancers."""
    async with call.station.jobs.brief:
        return await call.station.workers.run(job, *arguments)


def download(content: bytes, name: str, kind: str = "application/octet-stream") -> Response:
    """`name` may hold anything that a user has typed."""
    plain = "".join(each if category(each)[0] in "LMN" or each in " .-_" else "_" for each in name).strip(" .")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(plain)}"}
    return Response(content, headers=headers, media_type=kind)


def packed(content: bytes) -> Response:
    return Response(content, media_type="application/msgpack")


def _for_uploads(settings: Settings) -> Settings:
    """What the server was told of its own camera and dancer does not hold for somebody else's video."""
    return replace(settings, fov=None, height=None)


def as_she_knows_it(error: BridgeError, path: Path, file: str) -> BridgeError:
    """The same message, with the name of her own file in place of the server's copy."""
    return BridgeError(str(error).replace(str(path), path.name).replace(path.name, file) if file else str(error))


async def start_on_upload(call: Call, title: str, file: str, job: Callable[..., Outcome], order: object) -> Job:
    """Starts `job(path, order, settings, progress=)` on the body, which she knows as `file`. It is not kept."""
    async with AsyncExitStack() as unless_started:
        folder = TemporaryDirectory(prefix="vr-bridge-", ignore_cleanup_errors=True)
        unless_started.callback(folder.cleanup)
        async with call.upload(PurePath(file).suffix) as upload:
            path = upload.rename(Path(folder.name, upload.name))

        async def work(progress: Progress) -> Outcome:
            try:
                return await call.station.workers.run(
                    job, path, order, _for_uploads(call.station.settings), progress=progress
                )
            except BridgeError as error:
                raise as_she_knows_it(error, path, file) from error

        started = call.station.jobs.start(title, work, folder.cleanup)
        unless_started.pop_all()
        return started


@route("GET", "/api/jobs", INSTRUCTORS)
async def _list_jobs(call: Call) -> list[Job]:
    return call.station.jobs.listed()


@route("DELETE", "/api/jobs/{id}", INSTRUCTORS)
async def _dismiss_job(call: Call) -> None:
    call.station.jobs.dismiss(call.request.path_params["id"])


ROUTES = [_list_jobs, _dismiss_job]
