"""Each source's results, from a thread of its own into the room."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from vr_bridge.formats.taught import Taught
from vr_bridge.pipeline.result import Result
from vr_bridge.room.room import Room
from vr_bridge.serve.metrics import Metrics
from vr_bridge.serve.monitor import Monitor

_log = logging.getLogger(__name__)

MAX_SOURCES = 8


class Feed(Protocol):
    """Results as they happen, with times on `time.perf_counter`'s clock. Other threads call `teach` and `close`."""

    monitor: Monitor

    def __iter__(self) -> Iterator[Result]: ...
    def teach(self, taught: Sequence[Taught]) -> None: ...
    def close(self) -> None: ...


class Sources:
    """Dancers' ids are made unique across the feeds."""

    def __init__(self, feeds: Sequence[Feed], room: Room, metrics: Metrics) -> None:
        self.feeds, self._room = feeds, room
        self._delays = [metrics.delays[number] for number in range(len(feeds))]
        self._threads: list[threading.Thread] = []
        self._closed = threading.Event()

    def teach(self, taught: Sequence[Taught]) -> None:
        for feed in self.feeds:
            feed.teach(taught)

    def trouble(self) -> str:
        return " ".join(dict.fromkeys(feed.monitor.trouble for feed in self.feeds if feed.monitor.trouble))

    async def run(self) -> None:
        """Until every feed has ended; with none, for ever. Raises what a feed raises."""
        loop = asyncio.get_running_loop()
        endings: list[asyncio.Future[None]] = [loop.create_future() for _ in self.feeds]
        for number, ending in enumerate(endings):
            thread = threading.Thread(target=self._pull, args=[number, ending], name="pipeline", daemon=True)
            self._threads.append(thread)
            thread.start()
        await asyncio.gather(*endings or [loop.create_future()])

    def close(self) -> None:
        """From another thread than the loop's."""
        self._closed.set()
        for feed in self.feeds:
            feed.close()
        for thread in list(self._threads):
            thread.join()

    def _pull(self, number: int, ending: asyncio.Future[None]) -> None:
        loop, failure = ending.get_loop(), None
        places = threading.Semaphore(2)  # a busy room makes the source drop frames, and no queue grows

        def hand_on(result: Result) -> None:
            while not (self._closed.is_set() or places.acquire(timeout=0.1)):
                pass
            loop.call_soon_threadsafe(self._step, number, self.numbered(result, number), time.perf_counter(), places)

        try:
            for result in self.feeds[number]:
                hand_on(result)
            if len(self.feeds) > 1:
                hand_on(Result(time.perf_counter(), ()))  # the others go on without this one's dancers
        except Exception as error:
            failure = error
        loop.call_soon_threadsafe(_settle, ending, failure)

    def numbered(self, result: Result, number: int) -> Result:
        if (count := len(self.feeds)) == 1:
            return result
        dancers = tuple(replace(dancer, id=(dancer.id - 1) * count + number + 1) for dancer in result.dancers)
        return replace(result, dancers=dancers, source=number)

    def _step(self, number: int, result: Result, handed: float, places: threading.Semaphore) -> None:
        places.release()
        monitor = self.feeds[number].monitor
        try:
            self._room.step(result)
        except Exception:
            monitor.faults += 1
            _log.exception("The room has failed at a frame through a fault in vr-bridge, and goes on with the next.")
        now = time.perf_counter()
        monitor.arrived(result, now - result.time)
        if not monitor.trouble:
            monitor.note("room", now - handed)
            self._delays[number].observe(now - result.time)


def _settle(ending: asyncio.Future[None], failure: Exception | None) -> None:
    if ending.done():
        return
    if failure:
        ending.set_exception(failure)
    else:
        ending.set_result(None)
