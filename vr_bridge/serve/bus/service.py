"""The service that joins a room to its class. The room goes on whether or not the broker is there."""

import asyncio
import logging
import math
import socket
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.protocol.packing import shift_pose
from vr_bridge.room.orders import Bind, Direct, Order, Revise
from vr_bridge.room.room import TICK, Room
from vr_bridge.serve.bus.address import Address
from vr_bridge.serve.bus.connection import FAILURES, ClassClock, Line, explain
from vr_bridge.serve.bus.lessons import SharedLessons
from vr_bridge.serve.bus.messages import VERSION, Cue, Heartbeat, Letter, read_cue, read_heartbeat, read_letter, shifted
from vr_bridge.serve.bus.peers import Peers
from vr_bridge.serve.bus.records import Records
from vr_bridge.serve.station import Service, Station
from vr_bridge.store.spool import Spool

_log = logging.getLogger(__name__)

RETRY = 0.5  # s
HEARTBEAT = 1.0  # s
CATCHING_UP = 600.0  # s; a server that has been off for longer starts from the present
MOST_UNSENT = 100_000  # events; past this the oldest go
LAST_WORDS = 25.0  # s that a stopping server takes to hand over what it has


def join_class(address: Address, name: str, joined: Callable[[], None] = lambda: None) -> Service:
    """`name` is this server's in the class. Keep it over a restart, as what is still unsent is kept under it.

    `joined` is called once, when the broker first lets it in.
    """

    async def service(station: Station) -> None:
        context = station.room.context
        context.solo, context.class_name, context.station = False, address.class_name, name
        await BusService(station.room, address, joined).run()

    return service


def station_name(port: int) -> str:
    host = socket.gethostname().partition(".")[0]
    return host if port == protocol.DEFAULT_PORT else f"{host}:{port}"


class _Unsent(NamedTuple):
    name: str
    about: str  # the dancer's id, by which it is purged if she is deleted
    letter: Letter | bytes  # bytes from an earlier run, which are on the class's clock already


class BusService:
    def __init__(self, room: Room, address: Address, joined: Callable[[], None]) -> None:
        self.up, self._joined = False, joined
        self._room, self._address, self._clock = room, address, ClassClock()
        self._spool = Spool(address.class_name, room.context.station, room.run)
        self._peers, self._lessons = Peers(room), SharedLessons(room, self._spool.station)
        self._records = Records(room, self._spool, self._forget)
        self._unsent = deque((_Unsent(*row) for row in self._spool.unsent()), MOST_UNSENT)
        self._poses: dict[str, bytes] = {}
        self._cues: dict[tuple[str, str], Cue] = {}
        self._letters_wait, self._fleeting_waits = asyncio.Event(), asyncio.Event()
        self._number = 0
        self._misread = math.inf  # when a message last could not be read, while the notice of it stands
        self._places: dict[str, int] = {}
        self._beaten: tuple[float, object] = -math.inf, None
        self._asked = True  # whether the next heartbeat is to say how this server's dancers stand
        self._people: list[str] = []  # as the others last heard
        self._line: Line | None = None
        room.bus = self

    def send(self, message: protocol.Streamed | Order) -> None:
        if isinstance(message, Cue):
            self._cues[message.dancer, getattr(message, "name", type(message).__name__)] = message
            self._fleeting_waits.set()
            return
        if isinstance(message, Direct) and isinstance(message.request, protocol.ChooseLesson):
            self._lessons.lend(message.request.lesson)
        self._number += 1
        letter = Letter(self._spool.station, self._room.run, self._number, message)
        self._unsent.append(unsent := _Unsent(f"{letter.run}-{letter.number}", self._about(message), letter))
        self._spool.keep(unsent.name, unsent.about, self._encode(letter))
        self._letters_wait.set()

    def send_pose(self, dancer: str, data: bytes) -> None:
        self._poses[dancer] = data
        self._fleeting_waits.set()

    def missed(self, run: str, after: int) -> Sequence[protocol.Streamed]:
        """For a client of this server's earlier run. Their `seq` is 0, as they have no place in this one."""
        letters = map(read_letter, self._spool.missed(run, after) if run else ())
        events = (shifted(letter.message, -self._clock.ahead) for letter in letters)
        return [replace(event, seq=0) for event in events if isinstance(event, protocol.Event)]

    async def run(self) -> None:
        attending = asyncio.create_task(self._attend())
        try:
            while not attending.done():
                self._peers.tick()
                await asyncio.wait([attending], timeout=0.25)
            attending.result()
        finally:
            with suppress(*FAILURES, BridgeError):
                await asyncio.wait_for(self._leave(), LAST_WORDS)
            attending.cancel()
            await asyncio.gather(attending, return_exceptions=True)
            self._lessons.return_all()
            self._room.bus = None
            self._spool.close()

    async def _leave(self) -> None:
        while self._room.context.chores.running:  # the last attempts are being scored
            await asyncio.sleep(TICK)
        while self.up and self._unsent:
            await asyncio.sleep(TICK)
        if line := self._line:
            await self._records.send_all(line)
            self._line = None
            await self._beat(line, leaving=True)
            await line.client.flush()

    async def _attend(self) -> None:
        while True:
            try:
                async with Line.to(self._address) as line:
                    await self._serve(line)
            except* FAILURES as failures:
                trouble = f"The bus at {self._address.place} is down. {explain(failures.exceptions[0])}"
                self._room.notify("bus", f"{trouble} This server goes on by itself, and will catch up.")
            except* Exception:
                _log.exception("The bus has failed through a fault in vr-bridge, and is joined again.")
            finally:
                self.up, self._line = False, None
            await asyncio.sleep(RETRY)

    async def _serve(self, line: Line) -> None:
        for _ in range(5):
            await line.set_clock(self._clock)
        stream, last = await line.extent("events")
        if stream not in self._places:
            kept = self._spool.place(stream, CATCHING_UP)
            self._places[stream] = kept if kept is not None else 0 if self._places else last
        self._places[stream] = min(self._places[stream], last)
        await line.client.subscribe(line.subject("heartbeat"), cb=self._hearing(self._hear_heartbeat))
        await line.client.subscribe(line.subject("cues"), cb=self._hearing(self._hear_cue))
        self._poses, self._cues = {}, {}
        self._records.caught_up.clear()
        self.up, self._line, self._beaten, self._people = True, line, (-math.inf, None), []
        self._room.notify("bus", "")
        self._joined()
        self._joined = lambda: None
        async with asyncio.TaskGroup() as group:
            for duty in (self._keep_up, self._send_letters, self._send_fleeting):
                group.create_task(duty(line))
            group.create_task(self._keep_time(line, stream))
            group.create_task(self._read_letters(line, stream))
            for chore in (self._lessons.run, self._records.send, self._records.receive, self._records.fetch):
                group.create_task(self._persist(chore, line))

    async def _persist(self, chore: Callable[[Line], Awaitable[None]], line: Line) -> None:
        """A full disk, here or at the broker, holds up files and nothing else."""
        while True:
            try:
                await chore(line)
            except (BridgeError, *FAILURES) as error:
                if line.client.is_closed:
                    return
                self._room.notify("bus", f"Attempts and lessons are held up, and will follow. {explain(error)}")
                await asyncio.sleep(10 * RETRY)
                self._room.notify("bus", "")

    async def _keep_up(self, line: Line) -> None:
        """Poses come only for the dancers whom somebody here is watching."""
        watched: dict[str, Subscription] = {}
        event_log = self._room.event_log
        while not line.client.is_closed:
            if self._line:
                await self._beat(line)
            wanted = {dancer for dancer in self._peers.dancers() if event_log.taps or event_log.audience.wants(dancer)}
            for dancer in wanted - watched.keys():
                subject, hear = line.subject("poses", dancer), self._hearing(self._hear_pose)
                watched[dancer] = await line.client.subscribe(subject, cb=hear, pending_msgs_limit=30)
            for dancer in watched.keys() - wanted:
                await watched.pop(dancer).unsubscribe()
            await asyncio.sleep(TICK)
        raise ConnectionError

    async def _keep_time(self, line: Line, stream: str) -> None:
        while True:
            self._spool.reached(stream, self._places[stream])  # so that a quiet class is not taken for an old one
            await asyncio.sleep(HEARTBEAT)
            await line.set_clock(self._clock)
            if self._room.clock() > self._misread + 5 * HEARTBEAT:
                self._misread = math.inf
                self._room.notify("bus", "")

    async def _beat(self, line: Line, leaving: bool = False) -> None:
        room, ahead, now = self._room, self._clock.ahead, self._room.clock()
        plan, roll, offers = room.plan(), room.roll(), self._lessons.offers()
        news = plan.stamp, roll, offers
        if leaving or news != self._beaten[1] or now - self._beaten[0] >= HEARTBEAT:
            self._beaten, asked, self._asked = (now, news), self._asked, False
            hers = (event for event in room.event_log.present() if event.dancer in room.local.seats)
            standing = [shifted(e, ahead) for e in hers if not isinstance(e, protocol.Claim | protocol.Profile)]
            plan = replace(plan, playback=shifted(plan.playback, ahead))
            told, asking = standing if asked else None, self._peers.unknown()
            before, self._people = self._people, list(room.context.register.people)
            people = self._people if asked or self._people != before else None
            heartbeat = Heartbeat(VERSION, self._spool.station, roll, plan, offers, told, asking, leaving, people)
            await line.client.publish(line.subject("heartbeat"), protocol.encode(heartbeat))

    async def _send_letters(self, line: Line) -> None:
        """One at a time, so that they stay in order whenever the line breaks."""
        await self._records.hear_first()
        while True:
            while self._unsent:
                unsent = self._unsent[0]
                if self._line:
                    await self._beat(line)  # an order must not overtake the plan or the lesson that it goes with
                data = unsent.letter if isinstance(unsent.letter, bytes) else self._encode(unsent.letter)
                await line.store("events", unsent.about, data, unsent.name)
                self._spool.sent(unsent.name)
                if self._unsent and self._unsent[0] is unsent:
                    self._unsent.popleft()
            await self._letters_wait.wait()
            self._letters_wait.clear()

    async def _send_fleeting(self, line: Line) -> None:
        while await self._fleeting_waits.wait():
            self._fleeting_waits.clear()
            poses, cues, self._poses, self._cues = self._poses, self._cues, {}, {}
            if line.client.pending_data_size < 100_000:
                for dancer, pose in poses.items():
                    await line.client.publish(line.subject("poses", dancer), shift_pose(pose, self._clock.ahead)[1])
                for cue in cues.values():
                    await line.client.publish(line.subject("cues"), protocol.encode(shifted(cue, self._clock.ahead)))

    async def _read_letters(self, line: Line, stream: str) -> None:
        async for message in line.follow("events", self._places[stream]):
            self._places[stream] = number = message.metadata.sequence.stream
            try:
                letter = read_letter(message.data)  # its own, also of an earlier run, reached its clients directly
                if letter.station != self._spool.station and self._peers.read(letter, self._clock.ahead):
                    self._spool.passed_on(self._room.event_log.seq, stream, number, message.data)
            except msgspec.DecodeError as error:
                self._cannot_read(error)
            self._spool.reached(stream, number)
            await asyncio.sleep(0)  # clients get their turn, however much there is to catch up on

    def _hearing(self, hear: Callable[[bytes], None]) -> Callable[[Msg], Awaitable[None]]:
        async def callback(message: Msg) -> None:
            try:
                hear(message.data)
            except msgspec.DecodeError as error:
                self._cannot_read(error)

        return callback

    def _hear_heartbeat(self, data: bytes) -> None:
        self._lessons.consider((heartbeat := read_heartbeat(data)).offers)
        if self._peers.beat(heartbeat, self._clock.ahead) or self._room.run in heartbeat.asking:
            self._beaten, self._asked = (-math.inf, None), True

    def _hear_pose(self, data: bytes) -> None:
        self._peers.pass_on(data, self._clock.ahead)

    def _hear_cue(self, data: bytes) -> None:
        self._peers.see(read_cue(data), self._clock.ahead)

    def _cannot_read(self, error: Exception) -> None:
        self._misread = self._room.clock()
        self._room.notify("bus", f"Another server of the class cannot be understood: {error}. Run one version on all.")

    def _encode(self, letter: Letter) -> bytes:
        return protocol.encode(replace(letter, message=shifted(letter.message, self._clock.ahead)))

    def _about(self, message: protocol.Streamed | Order) -> str:
        if isinstance(message, Bind | Revise):
            return message.person.id if message.person else "class"
        body = None if isinstance(message, Direct) else self._room.event_log.latest(protocol.Identity, message.dancer)
        return body.person if body and body.person else "class"

    def _forget(self, person: str) -> None:
        self._unsent = deque((unsent for unsent in self._unsent if unsent.about != person), MOST_UNSENT)
        self._spool.forget(person)
