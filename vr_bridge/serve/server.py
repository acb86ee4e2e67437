"""The running server: a thread for each source pulls its results, and one more runs the room and its clients."""

import asyncio
import gc
import logging
import queue
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self

import uvicorn
from starlette import status
from uvicorn.protocols.http.h11_impl import H11Protocol

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.pipeline.settings import Settings
from vr_bridge.room.room import Room
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.listener import LOOPBACK, Door
from vr_bridge.serve.metrics import Metrics
from vr_bridge.serve.room_loop import run_room
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.sources import Feed, Sources
from vr_bridge.serve.station import Service, Station
from vr_bridge.serve.stream.connection import MAX_REQUEST_BYTES, Clients, Ending
from vr_bridge.serve.stream.websocket import PacedSocket
from vr_bridge.serve.web.pairing import keep_devices
from vr_bridge.serve.web.site import make_site

GOODBYE = 1.0  # s that clients get to read their last messages
ENDED = Ending(status.WS_1001_GOING_AWAY, "The video has ended.")
STOPPED = Ending(status.WS_1001_GOING_AWAY, "The server was stopped.")
FAILED = Ending(status.WS_1011_INTERNAL_ERROR, "The server has stopped.")


def _is_our_fault(record: logging.LogRecord) -> bool:
    """uvicorn logs errors for text that is not UTF-8, and for answers that a client has not stayed to read."""
    return not str(record.msg).startswith(("Invalid UTF-8", "ASGI callable returned without", "Cancel %s running"))


def tune_interpreter() -> None:
    """For a process that does nothing but serve. Call it once everything is loaded."""
    sys.setswitchinterval(0.001)  # the room gives the interpreter up at each send, and would wait 5 ms to get it back
    gc.freeze()  # or each full collection would stop the room to look through every library


class Server:
    """Serves from `with` until the block is left or every feed has ended. With no feed it is a gateway."""

    def __init__(
        self,
        listener: socket.socket,
        scene_files: SceneFiles,
        *feeds: Feed,
        settings: Settings | None = None,
        lan: Lan | None = None,
        services: Sequence[Service] = (),
    ) -> None:
        address, self.port = listener.getsockname()
        self.url = f"http://{LOOPBACK}:{self.port}/"
        self._listener = listener
        self._events: queue.Queue[protocol.Streamed | None] = queue.Queue(1000)
        settings, cameras = settings or Settings(), [feed.monitor.name for feed in feeds]
        solo = settings.people * len(feeds) == 1
        room, metrics = Room(scene_files.director, time.perf_counter, self._witness, solo, cameras), Metrics()
        sources, clients = Sources(feeds, room, metrics), Clients(room, metrics)
        self.station = Station(room, scene_files, settings, sources, clients, metrics, lan)
        self._services = [*services, run_room, self._follow_sources]
        if lan:
            self._services += [keep_devices, lambda _: lan.be_found(address)]
        self._failure: Exception | None = None
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(32, "errand"))  # most only wait, and none may block the rest
        self._finale: asyncio.Future[Ending] = self._loop.create_future()
        self._serving = threading.Thread(target=self._run_loop, name="room", daemon=True)

    def __enter__(self) -> Self:
        self.station.sources.teach(self.station.scene_files.taught)
        self._serving.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._end, STOPPED)
        self._serving.join()
        self.station.sources.close()
        self._loop.close()

    def events(self, idle: Callable[[], None] = lambda: None) -> Iterator[protocol.Streamed]:
        """The room's events until the server ends, with `idle` called between. Raises what a feed or service raised."""
        while self._serving.is_alive() or not self._events.empty():
            idle()
            with suppress(queue.Empty):
                if (event := self._events.get(timeout=0.5)) is None:  # Windows cannot interrupt an endless wait
                    break
                yield event
        if self._failure:
            raise self._failure

    def _witness(self, event: protocol.Streamed) -> None:
        if not self._failure:  # that is raised, and need not be told twice
            with suppress(queue.Full):  # a terminal that is not read must not hold up the room
                self._events.put_nowait(event)

    def _end(self, ending: Ending) -> None:
        if not self._finale.done():
            self._finale.set_result(ending)

    def _run_loop(self) -> None:
        try:
            self._loop.run_until_complete(self._serve())
        except Exception as error:
            self._failure = error
        with suppress(queue.Full):
            self._events.put_nowait(None)  # ends `events`

    async def _follow_sources(self, station: Station) -> None:
        await station.sources.run()
        self._end(ENDED)

    async def _run_service(self, service: Service) -> None:
        try:
            await service(self.station)
        except Exception as error:
            self._failure = error
            if isinstance(error, BridgeError):
                self.station.room.notify("camera", str(error))
            self._end(FAILED)

    async def _serve(self) -> None:
        web = _web_server(self.station)
        serving = asyncio.create_task(web.serve([]))
        services = [asyncio.create_task(self._run_service(service)) for service in self._services]
        door = Door(
            lambda: H11Protocol(web.config, web.server_state, {"known": {}}),
            lambda spoken: not (spoken in web.server_state.connections and getattr(spoken, "cycle", True) is None),
            self.station.lan.certificate.context if self.station.lan else None,
        )
        attending = asyncio.create_task(door.attend(self._listener))
        endings: list[asyncio.Future[Any]] = [self._finale, serving, attending]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        attending.cancel()
        self._end(FAILED)
        self.station.clients.close(self._finale.result())
        deadline = time.perf_counter() + GOODBYE
        while time.perf_counter() < deadline and any(isinstance(c, PacedSocket) for c in web.server_state.connections):
            await asyncio.sleep(0.01)
        web.stopping.set()
        await serving
        self._listener.close()
        for connection in list(web.server_state.connections):
            connection.transport.abort()
        for service in services:
            service.cancel()
        await asyncio.gather(attending, *services, *web.server_state.tasks, return_exceptions=True)
        await self.station.jobs.close()
        self.station.workers.close()


class _WebServer(uvicorn.Server):
    """uvicorn's own loop wakes ten times a second, only to date its answers and to see whether it should stop."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping = asyncio.Event()

    async def main_loop(self) -> None:
        await self.on_tick(0)  # which sets the headers of every answer
        await self.stopping.wait()


def _web_server(station: Station) -> _WebServer:
    config = uvicorn.Config(
        make_site(station),
        http=H11Protocol,
        ws=PacedSocket,
        ws_max_size=MAX_REQUEST_BYTES,
        ws_per_message_deflate=False,  # it would compress each pose again for each client
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        date_header=False,
        headers=[("Cross-Origin-Resource-Policy", "same-origin"), ("X-Content-Type-Options", "nosniff")],
        access_log=False,
        log_config=None,
        log_level="error",
        timeout_keep_alive=30,
        timeout_graceful_shutdown=1,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_our_fault)
    return _WebServer(config)
