"""The dancers whom this server's own cameras see."""

from collections.abc import Callable

from vr_bridge import protocol
from vr_bridge.pipeline.result import Dancer, Result
from vr_bridge.room.context import Context
from vr_bridge.room.orders import Bind
from vr_bridge.room.presence import Presence
from vr_bridge.room.register import guest
from vr_bridge.room.seat import Seat


class LocalDancers:
    """`is_answer` says whether a gesture may be the answer to a headset's prompt, and so commands nothing."""

    def __init__(self, context: Context, run: str, is_answer: Callable[[protocol.Gesture], bool]) -> None:
        self.seats: dict[str, Seat] = {}
        self.presence = Presence(run, self._is_upper_body)
        self._context, self._is_answer = context, is_answer

    def step(self, result: Result) -> None:
        context = self._context
        for report in self.presence.step(result):
            if isinstance(report, protocol.Status):
                self._seat(report, result.source)
            context.post(report)
        for dancer in result.dancers:
            if seat := self.seats.get(self.presence.name(dancer.id)):
                if dancer.pose:
                    context.post_pose(seat.dancer, seat.packer.pack(dancer.pose))
                if dancer.pose or not dancer.gestures:  # a source's last result has only gestures
                    seat.step(result.time, dancer.pose, dancer.health.confusable)
                if dancer.holds or dancer.moves or dancer.gestures:
                    self._act(dancer, seat)

    def bind(self, order: Bind) -> None:
        person = order.person.id if order.person else ""
        target = self.seats.get(order.dancer)
        elsewhere = worn = False  # whether another body had her name, and her headset too
        for seat in self.seats.values():
            who = seat.who
            hers = bool(person) and who.person == person
            if seat is not target and (hers or (order.device and who.device == order.device)):
                elsewhere, worn = elsewhere or hers, worn or (hers and bool(who.device))
                who.confirm("")
                who.device = ""
                seat.attempt_log.refile()
        if target:
            who = target.who
            named = who.person != guest(who.device).id
            exchanged = who.person != person and (who.doubtful or worn or (elsewhere and named))
            if order.mistaken:
                who.disown()
            elif order.device is None and not self._context.solo:
                who.name(person, order.time)
            elif order.person or order.device is None:
                who.confirm(person)
            if order.device is not None or exchanged or not person:
                who.device = order.device or ""
            target.attempt_log.refile()

    def set_state(self, state: str) -> None:
        """Everybody's, for when she has no lesson open."""
        for player in (self._context.player, *(seat.own for seat in self.seats.values())):
            player.free = state

    def succeed(self, old: str, new: str) -> None:
        """A dancer has been renamed or, with no `new` id, deleted."""
        for seat in self.seats.values():
            if not new:
                seat.attempt_log.forget(old)
                if seat.who.person == old:
                    seat.who.device = ""
            seat.who.succeed(old, new)
            seat.attempt_log.refile()

    def _is_upper_body(self, dancer: str) -> bool:
        seat = self.seats.get(dancer)
        person = self._context.register.people.get(seat.who.person) if seat else None
        return person is not None and person.upper_body

    def _seat(self, status: protocol.Status, source: int) -> None:
        if status.dancer not in self.seats:
            self.seats[status.dancer] = Seat(self._context, status.dancer, self._context.cameras[source])
        self.seats[status.dancer].sighted(status)
        if status.tracking == "gone":
            self.seats.pop(status.dancer).leave(status.time)

    def _act(self, dancer: Dancer, seat: Seat) -> None:
        context = self._context
        for hold in dancer.holds:
            time, progress = float(hold.time), float(hold.progress)
            context.post(protocol.Hold(time=time, dancer=seat.dancer, name=hold.name, progress=progress))
        for move in dancer.moves:
            end, length, confidence = float(move.end), float(move.end - move.start), float(move.confidence)
            context.post(
                protocol.Move(time=end, dancer=seat.dancer, name=move.name, duration=length, confidence=confidence)
            )
        for made in dancer.gestures:
            gesture = protocol.Gesture(
                time=float(made.time),
                dancer=seat.dancer,
                name=made.name,
                side=made.side,
                confidence=float(made.confidence),
            )
            context.post(gesture)
            fresh = context.clock() - gesture.time <= protocol.FRESH_FOR
            if fresh and context.director.is_on(made.name) and not self._is_answer(gesture):
                before = seat.own.free
                seat.gestured(gesture)
                if seat.own.free != before and not self._is_class():
                    self.set_state(seat.own.free)

    def _is_class(self) -> bool:
        """Otherwise they are all in front of one screen, which has one state."""
        context, known = self._context, (seat.who.person or seat.own.lesson for seat in self.seats.values())
        return bool(context.attended or context.class_name or context.player.lesson or any(known))
