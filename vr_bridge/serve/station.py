"""What a running server lends to its routes and services. All of it belongs to the room's loop."""

import logging
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from vr_bridge import protocol
from vr_bridge.pipeline.settings import Settings
from vr_bridge.room.room import Room
from vr_bridge.serve.access.lan import Lan
from vr_bridge.serve.desk.jobs import Jobs
from vr_bridge.serve.metrics import Metrics
from vr_bridge.serve.scene_files import SceneFiles
from vr_bridge.serve.sources import Sources
from vr_bridge.serve.stream.connection import Clients
from vr_bridge.serve.workers import Workers

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Station:
    room: Room
    scene_files: SceneFiles
    settings: Settings
    sources: Sources
    clients: Clients
    metrics: Metrics
    lan: Lan | None  # None when only this machine may connect
    workers: Workers = field(default_factory=Workers)
    jobs: Jobs = field(default_factory=Jobs)

    @contextmanager
    def tap(self, receive: Callable[[protocol.FromServer], None]) -> Iterator[None]:
        """Within the block, `receive` is shown all that an instructor is sent, with no pose skipped.

        It holds up the room while it runs, so it must not wait. What it raises is logged once, and stops nothing.
        """
        failed = False

        def tap(message: protocol.Streamed) -> None:
            nonlocal failed
            try:
                receive(message)
            except Exception:
                if not failed:
                    _log.exception("An output of the stream has failed. The dance goes on.")
                failed = True

        self.room.event_log.taps.append(tap)
        try:
            yield
        finally:
            self.room.event_log.taps.remove(tap)


# Runs on the room's loop from before the first frame, and is cancelled when the server stops. Raising stops the server.
Service: TypeAlias = Callable[[Station], Coroutine[None, None, None]]
