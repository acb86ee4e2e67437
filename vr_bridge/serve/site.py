"""What the port answers: the stream, the pages and the demonstrations."""

import mimetypes
from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from vr_bridge import protocol
from vr_bridge.learn.vocabulary import demonstration
from vr_bridge.serve.listener import local_only
from vr_bridge.serve.shelf import Shelf

PAGES = Path(str(files("vr_bridge.serve"))) / "pages"
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",  # it names the scripts, which change with each version
}
UNBUILT = "The pages are not built. In web_client/, run: npm install && npm run build"


def make_site(shelf: Shelf, stream: Callable[[WebSocket], Awaitable[None]]) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say plain text, which browsers refuse to run

    def stage(request: Request) -> Response:
        if not (PAGES / "index.html").exists():
            return PlainTextResponse(UNBUILT, 503)
        return FileResponse(PAGES / "index.html", headers=PAGE_HEADERS)

    def demonstrate(request: Request) -> Response:
        motion = demonstration(request.path_params["name"], shelf.taught)
        if motion is None or motion.rotations is None:
            return PlainTextResponse("That gesture has no demonstration.", 404)
        times = motion.times - motion.times[0]
        body = protocol.Demonstration(times.tolist(), motion.positions[:, 0].tolist(), motion.rotations.tolist())
        return Response(protocol.encode(body), media_type="application/msgpack")

    routes = [Route("/", stage), Route("/demonstrations/{name:path}", demonstrate), WebSocketRoute("/ws", stream)]
    scripts = [Mount("/assets", StaticFiles(directory=PAGES / "assets"))] if (PAGES / "assets").is_dir() else []
    return local_only(Starlette(routes=[*routes, *scripts]))
