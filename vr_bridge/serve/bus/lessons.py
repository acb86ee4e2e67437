"""A lesson that is opened on one server of a class is lent to the others."""

import asyncio
import shutil
from pathlib import Path

from vr_bridge.formats.atomic import replacing
from vr_bridge.formats.lesson import SUFFIX
from vr_bridge.protocol import LessonInfo
from vr_bridge.room.room import TICK, Room
from vr_bridge.serve.bus.connection import Line
from vr_bridge.serve.bus.messages import Offer
from vr_bridge.store.home import home
from vr_bridge.store.lessons import edition_path


class SharedLessons:
    def __init__(self, room: Room, station: str) -> None:
        self._room, self._catalog = room, room.context.catalog
        self._folder = home() / "borrowed" / station
        self._lent: dict[str, Offer] = {}  # by name
        self._borrowed: dict[str, Offer] = {}  # by revision
        self._wanted: dict[str, Offer] = {}
        self.return_all()

    def return_all(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def lend(self, name: str) -> None:
        """If it is one of the user's own, as it now is."""
        own = self._catalog.made_here(name)
        if own and own[0] is not (self._lent[name].lesson if name in self._lent else None):
            self._lent[name] = Offer(own[0], [])

    def offers(self) -> list[Offer]:
        """The class's lesson is passed on too, in case its lender has left."""
        player = self._room.context.player
        for each in (player, *(seat.own for seat in self._room.local.seats.values())):
            own = self._catalog.made_here(each.playback.lesson)
            if own and own[0].revision == each.playback.revision:
                self.lend(own[0].name)
        lent = {offer.lesson.revision: offer for offer in self._lent.values()}
        passed_on = self._borrowed.get(player.playback.revision)
        return [*lent.values(), *([passed_on] if passed_on and passed_on.lesson.revision not in lent else [])]

    def consider(self, offers: list[Offer]) -> None:
        for offer in offers:
            revision = offer.lesson.revision
            own, known = self._catalog.made_here(offer.lesson.name), self._borrowed.get(revision)
            if not (own and own[0].revision == revision) and (not known or offer.file > known.file):
                self._borrowed[revision] = self._wanted[revision] = offer
                if not known:
                    self._catalog.borrow(offer.lesson, None)

    async def run(self, line: Line) -> None:
        while True:
            for name, offer in list(self._lent.items()):
                if not offer.file and (own := self._catalog.made_here(name)):
                    file = await line.upload("lesson", await asyncio.to_thread(own[1].read_bytes))
                    if self._lent[name] is offer:
                        self._lent[name] = Offer(offer.lesson, file)
            for revision, offer in list(self._wanted.items()):
                if offer.file and (data := await line.download(offer.file)):
                    self._catalog.borrow(offer.lesson, await asyncio.to_thread(self._keep, offer.lesson, data))
                if offer.file and self._wanted[revision] is offer:
                    del self._wanted[revision]
            await asyncio.sleep(TICK)

    def _keep(self, lesson: LessonInfo, data: bytes) -> Path:
        path = self._folder / (edition_path(lesson.revision).stem + SUFFIX)  # which refuses any other name
        with replacing(path) as draft:
            draft.write_bytes(data)
        return path
