"""The built pages and their scripts. They hold no secret, so anybody who reaches the port may load them."""

import gzip
import mimetypes
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

PAGES = Path(str(files("vr_bridge.serve"))) / "pages"
UNBUILT = "The pages are not built. In web_client/, run: npm install && npm run build"
# Models bring their textures as blobs, and may be packed for a WebAssembly decoder.
POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "connect-src 'self' data: blob:; worker-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
)
_KINDS = {".js": "text/javascript", ".css": "text/css"}  # Windows' registry may say plain text, which browsers refuse


def _page(request: Request) -> Response:
    if not (PAGES / "index.html").exists():
        raise HTTPException(503, UNBUILT)
    path = _among(PAGES, request.path_params.get("name", "index").removesuffix(".html") + ".html")
    # Never cached, as it names the scripts, which change with each version.
    return FileResponse(path, headers={"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"})


def _asset(request: Request) -> Response:
    path = _among(PAGES / "assets", request.path_params["name"])
    kind = _KINDS.get(path.suffix) or mimetypes.guess_type(path)[0]
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}  # names hold a hash
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(path, headers=headers, media_type=kind)
    return Response(_packed(path), headers=headers | {"Content-Encoding": "gzip"}, media_type=kind)


def _among(folder: Path, name: str) -> Path:
    """Only what the folder lists, so that no spelling of a name leads out of it."""
    for path in folder.glob("*"):
        if path.name == name:
            return path
    raise HTTPException(404, "There is no such page.")


@lru_cache(64)
def _packed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


ROUTES = [Route("/", _page), Route("/assets/{name}", _asset), Route("/{name}", _page)]
