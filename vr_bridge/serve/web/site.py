"""What the port answers."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, WebSocketRoute
from starlette.types import ASGIApp

from vr_bridge.errors import BridgeError
from vr_bridge.serve.access.gate import Gate
from vr_bridge.serve.desk import routes as desk
from vr_bridge.serve.station import Station
from vr_bridge.serve.stream import over_http, websocket
from vr_bridge.serve.web import avatars, cameras, health, media, pages, pairing

ROUTES: list[BaseRoute] = [
    WebSocketRoute("/ws", websocket.stream),
    *over_http.ROUTES,
    *cameras.ROUTES,
    *pairing.ROUTES,
    *health.ROUTES,
    *media.ROUTES,
    *avatars.ROUTES,
    *desk.ROUTES,
]


def make_site(station: Station) -> ASGIApp:
    site = Starlette(routes=[*ROUTES, *pages.ROUTES], exception_handlers={BridgeError: _refuse})
    site.state.station = station
    return Gate(site, station.lan, station.metrics)


async def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)
