"""The routes for whatever watches over a server."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from vr_bridge import protocol
from vr_bridge.serve.station import Station
from vr_bridge.serve.web.routes import Call, route


async def _health(request: Request) -> Response:
    """It runs on the room's loop, so any answer shows that the room turns. A stranger is told only the status."""
    station: Station = request.app.state.station
    notices = (each.text for each in station.room.event_log.every(protocol.Notice) if each.topic in ("storage", "bus"))
    trouble, caller = " ".join(filter(None, [station.sources.trouble(), *notices])), request.state.caller
    facts: dict[str, object] = {"status": "degraded" if trouble else "ok"}
    if caller and caller.role == "instructor":
        dancers = sum(feed.monitor.dancers for feed in station.sources.feeds)
        facts |= {"trouble": trouble, "dancers": dancers, "clients": len(station.clients.connections)}
    return JSONResponse(facts, 503 if trouble else 200, {"Cache-Control": "no-store"})


@route("GET", "/metrics", {"instructor", "watcher"})
async def _metrics(call: Call) -> Response:
    from vr_bridge.serve.web.prometheus import scrape

    return scrape(call.station)


ROUTES = [Route("/health", _health), _metrics]
