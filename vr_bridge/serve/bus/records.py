"""Finished attempts, and deletions, to and from the class's other servers. Each arrives once, however late.

A gateway fetches every attempt. A station fetches others' only for a desk, or for a dancer who is with it now, as
twenty stations that each fetched everything would fill the network after every song.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

import msgspec

from vr_bridge.room.room import Room
from vr_bridge.serve.bus.connection import Line
from vr_bridge.serve.bus.messages import Deleted, Departed, Filed, Parcel, Record, read_record
from vr_bridge.store import attempts, exchange, recorder
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.lessons import edition_path
from vr_bridge.store.people import Departure
from vr_bridge.store.spool import Spool

_log = logging.getLogger(__name__)

LOOK = 0.25  # s between looks for something to send
_HEARING = 3.0  # s that a server which has just joined may take to catch up, before it sends all the same
_ELSEWHERE = "records"  # for the register: those whose attempts have been put off. Their own server may be off


class Records:
    """`forget` is told the id of each dancer who is deleted, here or elsewhere."""

    def __init__(self, room: Room, spool: Spool, forget: Callable[[str], None]) -> None:
        self._room, self._spool, self._forget = room, spool, forget
        self._class = room.context.class_name
        self._sending, self._receiving = asyncio.Lock(), asyncio.Lock()
        self.caught_up = asyncio.Event()
        room.context.register.elsewhere[_ELSEWHERE] = spool.put_off_dancers()

    async def hear_first(self) -> None:
        """So that nothing is sent of a dancer who was deleted while this server was away."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.caught_up.wait(), _HEARING)

    async def send(self, line: Line) -> None:
        await self.hear_first()
        while True:
            await self.send_all(line)
            await asyncio.sleep(LOOK)

    async def send_all(self, line: Line) -> None:
        async with self._sending:
            editions: dict[str, Parcel] = {}
            for attempt in await asyncio.to_thread(exchange.unsent_attempts, self._class):
                await self._file(line, attempt, editions)
            for deleted in await asyncio.to_thread(exchange.untold_deletions, self._class):
                await line.purge("records", deleted)
                await line.purge("parcels", deleted)
                await self._record(line, deleted, Deleted(self._spool.station, deleted))
                await asyncio.to_thread(exchange.delete_as_told, self._class, deleted)
            for row, departure in (await asyncio.to_thread(exchange.untold_departures)).items():
                if not departure.renamed:
                    self._forget(departure.person)
                    await line.purge("events", departure.person)
                    await self._erase_former_names(line, departure.person)
                about = f"renamed-{departure.renamed.id}" if departure.renamed else "people"
                await self._record(line, about, Departed(self._spool.station, *departure))
                await asyncio.to_thread(exchange.mark_told, row)

    async def receive(self, line: Line) -> None:
        stream, last = await line.extent("records")
        if (place := self._spool.place(stream) or 0) >= last:
            self.caught_up.set()
        async for message in line.follow("records", place):
            try:
                record = read_record(message.data)
                if record.station != self._spool.station:
                    async with self._receiving:
                        await self._take_in(line, record, message.metadata.timestamp.timestamp())
            except msgspec.DecodeError as error:
                _log.warning("A record on the bus cannot be read, and is left out: %s.", error)
            self._spool.reached(stream, message.metadata.sequence.stream)
            if not message.metadata.num_pending:
                self.caught_up.set()

    async def fetch(self, line: Line) -> None:
        while True:
            async with self._receiving:
                for person in self._wanted():
                    await self._fetch(line, person)
            await asyncio.sleep(2 * LOOK)

    def _wanted(self) -> set[str | None]:
        """Whose attempts are needed here. None is everybody."""
        room = self._room
        if not room.context.cameras or room.roll().has_desk:
            return {None}
        here = {seat.who.person for seat in room.local.seats.values()}
        return {*(here | {claimant.person.id for claimant in room.claims.claimants.values()}) - {""}}

    async def _record(self, line: Line, about: str, record: Record) -> None:
        """It needs no name against repeats: taking one in twice changes nothing."""
        await line.store("records", about, msgspec.msgpack.encode(record))

    async def _erase_former_names(self, line: Line, person: str) -> None:
        """A renaming holds her profile. A server that has not read it yet is told to delete the old name instead."""
        names = [person]
        for name in names:
            async for message in line.erase("records", f"renamed-{name}"):
                former = msgspec.msgpack.decode(message.data or b"", type=Departed).person
                until = message.time.timestamp() if message.time else None
                await self._record(line, "people", Departed(self._spool.station, former, None, until))
                names.append(former)

    async def _file(self, line: Line, attempt: Attempt, editions: dict[str, Parcel]) -> None:
        frames, assessment = await asyncio.to_thread(exchange.files_of, attempt)
        if attempt.revision and attempt.revision not in editions and (path := edition_path(attempt.revision)).exists():
            editions[attempt.revision] = await line.upload("lesson", await asyncio.to_thread(path.read_bytes))
        parcels = await line.upload(attempt.id, frames), await line.upload(attempt.id, assessment)
        person = self._room.context.register.people.get(attempt.person or attempt.guess)
        filed = Filed(self._spool.station, attempt, person, *parcels, editions.get(attempt.revision, []))
        await self._record(line, attempt.id, filed)
        await asyncio.to_thread(exchange.mark_sent, attempt)

    async def _take_in(self, line: Line, record: Record, date: float) -> None:
        match record:
            case Deleted():
                self._spool.dealt_with(record.attempt)
                await asyncio.to_thread(exchange.delete_as_told, self._class, record.attempt)
            case Departed():
                if record.renamed:
                    await self._fetch(line, record.person)  # or they would bring the old name back
                else:
                    self._forget(record.person)
                departure = Departure(record.person, record.renamed)
                await asyncio.to_thread(exchange.depart_as_told, self._class, departure, record.until or date)
            case Filed(attempt=attempt) if attempt.class_name == self._class:
                about = attempt.person or attempt.guess
                if not self._wanted().isdisjoint({None, about}) or await asyncio.to_thread(
                    attempts.is_known, attempt.id
                ):
                    await self._keep(line, record)
                else:
                    self._spool.put_off(attempt.id, about, msgspec.msgpack.encode(record))
                    self._room.context.register.elsewhere[_ELSEWHERE].add(about)

    async def _fetch(self, line: Line, person: str | None) -> None:
        for record in self._spool.put_off_for(person):
            await self._keep(line, msgspec.msgpack.decode(record, type=Filed))

    async def _keep(self, line: Line, record: Filed) -> None:
        attempt = record.attempt
        if await asyncio.to_thread(attempts.is_known, attempt.id):
            await asyncio.to_thread(recorder.refile, attempt.id, attempt.person, attempt.guess, False)
        else:
            frames, assessment = await line.download(record.take), await line.download(record.assessment)
            if frames is not None and assessment is not None:
                needed = bool(attempt.revision) and not edition_path(attempt.revision).exists()
                edition = await line.download(record.edition) if needed else None
                await asyncio.to_thread(exchange.receive, attempt, frames, assessment, edition or b"")
        if record.person:
            await asyncio.to_thread(exchange.meet, record.person, attempt.id)
        self._spool.dealt_with(attempt.id)
