"""Keeps the room's time, tells it what has changed on disk, and does its chores on a thread or in another process."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from vr_bridge.errors import BridgeError
from vr_bridge.protocol import LessonInfo
from vr_bridge.room.chores import Chore, ignore
from vr_bridge.room.lesson_catalog import describe
from vr_bridge.room.register import Entries
from vr_bridge.room.room import TICK
from vr_bridge.serve.station import Station
from vr_bridge.store import people, recorder
from vr_bridge.store.database import database_path
from vr_bridge.store.files import stamps, stamps_in
from vr_bridge.store.lessons import lesson_paths, lessons_folder, load_file

_log = logging.getLogger(__name__)

LOOK = 0.5  # s between looks at the files, which the desk and other programs change
SETTLED = 3.0  # s; a file that was written since may be written again with no change to its stamp
FIRST_LOOK = 0.3  # s for which the lessons are read before anybody is served
LAST_CHORES = 20.0  # s that scoring may take as the server stops. What is left is scored at the next start
FAULT = "That has failed through a fault in vr-bridge. The server's log says why."


async def run_room(station: Station) -> None:
    """The service that every server runs."""
    station.room.context.chores.running = True
    try:
        with ThreadPoolExecutor(1, "disk") as disk:
            await _RoomLoop(station, disk).run()
    finally:
        station.room.context.chores.running = False


class _RoomLoop:
    def __init__(self, station: Station, disk: ThreadPoolExecutor) -> None:
        self._room, self._workers, self._disk = station.room, station.workers, disk
        self._chores = station.room.context.chores
        self._lessons: dict[Path, tuple[object, LessonInfo | str]] = {}  # with each file's stamp; or its fault
        self._station, self._woken = station, asyncio.Event()
        self._database: object = None  # its stamp when it was last read
        self._writing: set[asyncio.Future[Any]] = set()
        self._working: asyncio.Task[None] | None = None

    async def run(self) -> None:
        with suppress(BridgeError):  # nobody is here yet whom they could concern
            people.take_departures(bool(self._room.bus))
        self._stock(self._scan(time.perf_counter() + FIRST_LOOK))
        try:
            self._room.context.register.take_up(Entries.load())
        except BridgeError as error:
            self._room.notify("storage", str(error))
        self._chores.on_disk(recorder.orphans, self._recover)
        self._room.wake = self._woken.set
        watching = asyncio.create_task(self._watch())
        try:
            while True:
                self._guarded(self._room.tick)
                self._hand_out()
                self._woken.clear()
                await (asyncio.sleep(TICK) if self._room.busy else self._woken.wait())
        finally:
            watching.cancel()
            self._room.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(LAST_CHORES):
                    while busy := self._hand_out():
                        await asyncio.wait(busy)
            if self._working:
                self._working.cancel()

    def _hand_out(self) -> set[asyncio.Future[Any]]:
        """Gives all that is under way."""
        while self._chores.disk:
            chore = self._chores.disk.popleft()
            writing = asyncio.get_running_loop().run_in_executor(self._disk, chore.job)
            self._writing.add(writing)
            writing.add_done_callback(partial(self._written, chore))
        if self._chores.slow and not self._working:
            self._working = asyncio.create_task(self._work())
        return self._writing | ({self._working} if self._working else set())

    def _written(self, chore: Chore, writing: asyncio.Future[Any]) -> None:
        self._writing.discard(writing)
        self._conclude(chore, writing)

    async def _work(self) -> None:
        """One at a time, so that the end of a song does not take the cores from tracking."""
        try:
            while self._chores.slow:
                chore = self._chores.slow.popleft()
                working = asyncio.ensure_future(self._workers.run(chore.job))
                with suppress(Exception):
                    await working
                self._conclude(chore, working)
        finally:
            self._working = None

    def _conclude(self, chore: Chore, work: asyncio.Future[Any]) -> None:
        self._woken.set()
        if (error := work.exception()) is None:
            self._guarded(partial(chore.then, work.result()))
            return
        if not isinstance(error, BridgeError):
            _log.error("A chore has failed through a fault in vr-bridge. The class goes on.", exc_info=error)
        self._guarded(partial(chore.failed, str(error) if isinstance(error, BridgeError) else FAULT))

    def _guarded(self, step: Callable[[], object]) -> None:
        try:
            step()
        except Exception:
            _log.exception("The room has failed through a fault in vr-bridge, and goes on.")

    def _recover(self, orphans: Sequence[str]) -> None:
        for orphan in orphans:
            self._chores.in_worker(partial(recorder.recover, orphan), ignore, self._chores.trouble)

    async def _watch(self) -> None:
        lessons = None
        while True:
            self._guarded(self._look)
            self._woken.set()
            if (found := stamps_in(lessons_folder())) != lessons:
                lessons = found
                self._stock(await asyncio.to_thread(self._scan))
                self._woken.set()
            await asyncio.sleep(LOOK)

    def _look(self) -> None:
        room, sources = self._room, self._station.sources
        self._station.scene_files.refresh(room, sources.teach)
        room.notify("source", sources.trouble())
        found = stamps(database_path())
        if found != self._database or any(time.time() - stamp.modified / 1e9 < SETTLED for stamp in found):
            self._database = found
            room.context.register.reload()
            self._chores.on_disk(partial(people.take_departures, bool(room.bus)), self._depart)

    def _depart(self, departures: Sequence[people.Departure]) -> None:
        for departure in departures:
            self._room.succeed(*departure)

    def _scan(self, deadline: float = math.inf) -> tuple[dict[str, tuple[LessonInfo, Path]], str]:
        """The lessons on disk, and what is wrong with any. Only a file that has changed is read."""
        paths = lesson_paths()
        for name, path in paths.items():
            if (stamp := stamps(path)) != self._lessons.get(path, [None])[0] and time.perf_counter() < deadline:
                try:
                    self._lessons[path] = stamp, describe(name, load_file(path))
                except BridgeError as error:
                    self._lessons[path] = stamp, str(error)
        found = [(self._lessons[path][1], path) for path in paths.values() if path in self._lessons]
        lessons = {info.name: (info, path) for info, path in found if isinstance(info, LessonInfo)}
        return lessons, next((fault for fault, _ in found if isinstance(fault, str)), "")

    def _stock(self, scan: tuple[dict[str, tuple[LessonInfo, Path]], str]) -> None:
        self._room.context.catalog.stock(scan[0])
        self._room.notify("lessons", scan[1])
