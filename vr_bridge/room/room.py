"""The room: results and requests in, messages into each client's outbox."""

import secrets
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.body import skeleton
from vr_bridge.errors import BridgeError
from vr_bridge.pipeline.result import Result
from vr_bridge.room import reports, requests
from vr_bridge.room.chores import Chores
from vr_bridge.room.claims import Claims
from vr_bridge.room.context import Context
from vr_bridge.room.director import Director
from vr_bridge.room.event_log import EventLog
from vr_bridge.room.lesson_catalog import LessonCatalog
from vr_bridge.room.local_dancers import LocalDancers
from vr_bridge.room.orders import Bind, Direct, Order, Plan, Revise, Roll
from vr_bridge.room.outbox import Encoded, Outbox
from vr_bridge.room.player import Player
from vr_bridge.room.register import Register
from vr_bridge.store.people import Person

SKELETON = protocol.Skeleton(list(skeleton.NAMES), skeleton.PARENTS.tolist(), skeleton.OFFSETS.tolist())
TICK = 0.05  # s


class Bus(Protocol):
    """The way to the class's other servers."""

    up: bool

    def send(self, message: protocol.Streamed | Order) -> None: ...
    def send_pose(self, dancer: str, data: bytes) -> None: ...
    def missed(self, run: str, after: int) -> Sequence[protocol.Streamed]: ...


class Room:
    """Belongs to one thread, which must also call `tick` and see to `context.chores`.

    `clock` is the one that capture times are on, and `witness` is shown every event. `solo` and `cameras` are as in
    `Context`.
    """

    def __init__(
        self,
        director: Director,
        clock: Callable[[], float],
        witness: Callable[[protocol.Streamed], None],
        solo: bool = False,
        cameras: Sequence[str] = (),
    ) -> None:
        self.run = secrets.token_hex(6)
        self.director, self.clock = director, clock
        self.event_log = EventLog(witness)
        self.bus: Bus | None = None
        self.wake: Callable[[], None] = lambda: None  # called when it may have become `busy`
        self.rolls: dict[str, Roll] = {}  # of the class's other servers, by run
        chores = Chores(partial(self.notify, "storage"))
        register = Register(chores, lambda person: self._send(Revise(time=clock(), person=person)))
        catalog = LessonCatalog(chores, partial(self.notify, "lessons"))
        player = Player(catalog, director.scene.start)
        self.context = Context(
            director, chores, register, catalog, player, clock, self.post, self._post_pose, self.notify, solo, cameras
        )
        self.claims = Claims(self.context, self.event_log, self.run, self.order, self.rolls)
        self.local = LocalDancers(self.context, self.run, self.claims.is_answer)
        self.dancer_name = self.local.presence.name
        self._reporter = reports.Reporter(self.context, self.event_log, self.local, self.claims, self.run, self.rolls)
        self._stamp = (0, self.run)
        self._unsettled = False  # whether the last tick changed something, from which more may follow

    @property
    def busy(self) -> bool:
        """Whether the next `tick` is due within `TICK`. Otherwise it can wait until the room calls `wake`."""
        chores, playing = self.context.chores, self.context.player.playback.phase == "playing"
        waiting = self._unsettled or self.bus or chores.disk or chores.slow or self.claims.busy or self._reporter.busy
        return bool(playing or waiting) or any(seat.busy for seat in self.local.seats.values())

    def join(self, outbox: Outbox, run: str = "", after: int = -1) -> None:
        """Greet a client, and give it the events since `after` if they are all remembered, or else the present."""
        self.tick()
        missed = self.event_log.since(after) if run == self.run else None
        hello = protocol.Hello(
            time=self.clock(),
            protocol=protocol.VERSION,
            run=self.run,
            role=outbox.role,
            skeleton=SKELETON,
            scene=self._reporter.scene,
            seq=self.event_log.seq,
            resumed=missed is not None,
            device=outbox.device,
        )
        if missed is None:
            earlier = self.bus.missed(run, after) if self.bus else ()
            missed = [Encoded.of(event) for event in (*self.event_log.present(), *earlier)]
        for encoded in (Encoded.of(hello), *missed):
            outbox.put(encoded)
        self.event_log.audience.add(outbox)
        self._reporter.recount = True
        self.wake()

    def leave(self, outbox: Outbox) -> None:
        self.event_log.audience.discard(outbox)
        self._reporter.recount = True
        self.wake()

    def step(self, result: Result) -> None:
        seq = self.event_log.seq
        self.local.step(result)
        if self.event_log.seq != seq or any(dancer.health.confusable for dancer in result.dancers):
            self.tick()

    def tick(self) -> None:
        """Move everything on to now, and tell clients what has changed."""
        now, seq = self.clock(), self.event_log.seq
        self._reporter.call_roll()
        self.context.player.advance(now)
        self.claims.tick(now)
        for seat in self.local.seats.values():
            seat.tick(now)
        self._reporter.report(now)
        self._unsettled = self.event_log.seq != seq
        self.wake()

    def close(self) -> None:
        """End every attempt, so that it can be scored."""
        for seat in self.local.seats.values():
            seat.leave(self.clock())

    def ask(self, request: protocol.RoomRequest, outbox: Outbox) -> None:
        """Carry out a request that this role may send, or raise `BridgeError`."""
        self._reporter.call_roll()
        before = self.plan()
        try:
            requests.carry_out(self, request, outbox)
        finally:
            if self.plan() != before:
                self._stamp = max(self._stamp[0] + 1, time.time_ns() // 1000), self.run
            self._reporter.recount = True
            self.tick()

    def notify(self, topic: protocol.Topic, text: str) -> None:
        """Raise a notice, or with no text take it down. Saying the same again says nothing."""
        if self.event_log.is_news(notice := protocol.Notice(time=self.clock(), topic=topic, text=text)):
            self.event_log.post(notice)

    def post(self, message: protocol.Streamed) -> None:
        """Tell the whole class of anything but a pose."""
        self.hear(message)
        self._send(message)

    def hear(self, message: protocol.Streamed) -> None:
        """Tell this server's clients, of a dancer here or elsewhere."""
        if isinstance(message, protocol.Gesture):
            self.claims.saw(message)
        if not isinstance(message, protocol.Gesture | protocol.Hold) or self.director.is_on(message.name):
            self.event_log.post(message)

    def order(self, order: Order) -> None:
        """Have it carried out, here and by the class's other servers."""
        self.obey(order)
        if not (isinstance(order, Direct) and order.request.dancer in self.local.seats):
            self._send(order)

    def obey(self, order: Order) -> None:
        """Carry out the part of an order that concerns this server. Raises `BridgeError` if its dancer cannot."""
        if isinstance(order, Revise):
            self.context.register.keep(order.person, share=False)
        elif isinstance(order, Bind):
            if order.person:
                self.context.register.meet(order.person)
            if order.person and order.device is None:
                self.claims.reserve(order.person, order.dancer)
            self.local.bind(order)
            self._reporter.identify(self.clock())
        elif isinstance(order, Direct):
            if seat := self.local.seats.get(order.request.dancer):
                seat.direct(order)
            for seat in () if order.request.dancer else self.local.seats.values():
                seat.follow_class(order)

    def succeed(self, old: str, renamed: Person | None) -> None:
        """The dancer with this id has been renamed in the store, or else deleted."""
        new = renamed.id if renamed else ""
        self.context.register.succeed(old, renamed)
        self.local.succeed(old, new)
        self.claims.succeed(old, new)
        self.tick()

    def roll(self) -> Roll:
        return self._reporter.roll

    def plan(self) -> Plan:
        context, director, player = self.context, self.director, self.context.player
        switches = director.listening, dict(director.switched)
        return Plan(
            self._stamp,
            director.scene.name,
            player.free,
            *switches,
            context.locked,
            context.music,
            player.playback,
            player.lesson,
        )

    def adopt(self, plan: Plan) -> None:
        """Take up another server's plan for the class, if it is the newer. Its times must be on this room's clock."""
        if plan.stamp <= self._stamp or not plan.stamp[0]:
            return
        context, player, self._stamp = self.context, self.context.player, plan.stamp
        if plan.scene != self.director.scene.name:
            try:
                self.open_scene(plan.scene)
            except BridgeError as error:
                self.notify("scene", f"The class has opened a scene that is not on this machine. {error}")
        self.director.listening, self.director.switched = plan.listening, plan.switched
        context.locked, context.music = plan.locked, plan.music
        player.free, player.lesson = plan.state, plan.lesson
        if replace(plan.playback, time=player.playback.time) != player.playback:
            player.playback = plan.playback
        self.tick()

    def open_scene(self, name: str) -> None:
        """Everybody goes to its starting state. A lesson goes on."""
        self.director.open(name)
        self.notify("scene", "")
        self.local.set_state(self.director.scene.start)

    def _post_pose(self, dancer: str, data: bytes) -> None:
        self.event_log.post_pose(dancer, data)
        if self.bus:
            self.bus.send_pose(dancer, data)

    def _send(self, message: protocol.Streamed | Order) -> None:
        if self.bus and not isinstance(message, protocol.Notice):
            self.bus.send(message)
