"""Telling clients how things stand: whatever differs from what they were last told."""

from collections.abc import Iterator

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.room.claims import Claims
from vr_bridge.room.context import Context
from vr_bridge.room.event_log import EventLog, subject
from vr_bridge.room.local_dancers import LocalDancers
from vr_bridge.room.orders import Roll
from vr_bridge.store.people import Headset, Person

_ATTENDANCE = 0.5  # s between reports of who is connected, so that a crowd that arrives at once makes few


class Reporter:
    def __init__(
        self,
        context: Context,
        event_log: EventLog,
        local: LocalDancers,
        claims: Claims,
        run: str,
        rolls: dict[str, Roll],
    ) -> None:
        self.scene = context.director.info(context.player.free)  # as clients last heard of it
        self.roll = Roll(protocol.Station(run, context.station, 0), [], [], False)
        self._desks: list[str] = []  # instructors' devices, in the order in which they came
        self.recount = True  # whether a client may have come, gone or been put away
        self._holding_back = False  # a report of who is connected
        self._context, self._event_log, self._local = context, event_log, local
        self._claims, self._rolls = claims, rolls

    @property
    def busy(self) -> bool:
        """Whether there may be something to tell about who is connected."""
        return self.recount or self._holding_back

    def call_roll(self) -> None:
        context, roll = self._context, self.roll
        if self.recount:
            self.recount, outboxes = False, self._event_log.audience.outboxes
            named = {each.device: each for each in outboxes if each.device and each.role != "watcher"}
            devices = [protocol.Device(d, each.role, each.label, station=context.station) for d, each in named.items()]
            watchers = sum(each.role == "watcher" for each in outboxes)
            worn = [d for d, claimant in self._claims.claimants.items() if d in named and not claimant.away]
            station = protocol.Station(roll.station.run, context.station, watchers)
            roll = Roll(station, sorted(devices, key=lambda each: (each.label, each.device)), worn, False)
        self.roll = replace(roll, prompting=self._claims.prompting_all)
        context.attended = bool(self._claims.claimants) or roll.has_desk
        rolls = self.roll, *self._rolls.values()
        context.connected = {each.device for roll in rolls for each in roll.devices}
        context.worn = {device for roll in rolls for device in roll.worn}
        self._desks = [device for device in self._desks if device in context.connected]
        self._desks += [d.device for d in self.roll.devices if d.role == "instructor" and d.device not in self._desks]
        context.desk = self._desks[-1] if self._desks else ""

    def report(self, now: float) -> None:
        context, event_log, seats = self._context, self._event_log, list(self._local.seats.values())
        self.identify(now)
        context.catalog.current = context.player.playback.revision
        self._tell(
            protocol.Classroom(
                time=now, lessons=list(context.catalog.on_offer().values()), locked=context.locked, music=context.music
            )
        )
        self._tell_clocks()
        alone = len(seats) == 1 and not context.class_name
        state = seats[0].state if alone else context.player.state(context.director.scene.states)
        if (scene := context.director.info(state)) != self.scene:
            self.scene = scene
            event_log.post(protocol.Scene(time=now, scene=scene))
        for seat in seats:
            report = seat.report(now)
            implied = report.state == state and not report.cause and not context.class_name
            if event_log.is_news(report) and (event_log.latest(protocol.State, seat.dancer) or not implied):
                context.post(report)
        self._tell_all(protocol.Profile, list(self._profiles(now)))
        for ended in self._tell_all(protocol.Claim, list(self._claims.reports(now))):
            event_log.post(protocol.Claim(time=now, device=ended, phase="none"))
        self._tell_attendance(now)

    def identify(self, now: float) -> None:
        for seat in self._local.seats.values():
            identity = seat.identity(now)
            known = identity.person or self._event_log.latest(protocol.Identity, seat.dancer)
            if known and self._event_log.is_news(identity):
                self._context.post(identity)

    def _tell(self, event: protocol.Classroom | protocol.Attendance | protocol.Profile | protocol.Claim) -> None:
        """What each server works out for itself, and so does not go on the bus."""
        if self._event_log.is_news(event):
            self._event_log.post(event)

    def _tell_all(self, kind: type[protocol.Event], events: list[protocol.Profile] | list[protocol.Claim]) -> list[str]:
        """These are now all of their kind. Gives the subjects of those that no longer stand."""
        standing = {subject(event) for event in events}
        ended = [event for event in self._event_log.every(kind) if subject(event) not in standing]
        for event in events:
            self._tell(event)
        for over in ended:
            self._event_log.withdraw(over)
        return [subject(event) or "" for event in ended]

    def _tell_clocks(self) -> None:
        context = self._context
        players = {context.player, *(seat.own for seat in self._local.seats.values())}
        for playback in (player.playback for player in players):
            told = self._event_log.latest(protocol.Playback, playback.dancer)
            blank = not playback.lesson and (playback.speed, playback.loop) == (1, False)
            if (replace(told, seq=0) != playback) if told else not blank:
                (context.post if playback.dancer else self._event_log.post)(replace(playback))
        revisions = {player.playback.revision for player in players if player.lesson}
        revisions |= {
            each.attempt.revision for seat in self._local.seats.values() for each in seat.attempt_log.recordings
        }
        context.catalog.release_all_but(revisions)
        for revision in revisions - {""} if context.cameras else ():
            context.catalog.lesson(revision)

    def _profiles(self, now: float) -> Iterator[protocol.Profile]:
        register, bodies = self._context.register, self._claims.bodies()

        def profile(person: Person, dancer: str) -> protocol.Profile:
            settings = {key: getattr(person, key) for key in ("name", "avatar", "level", "upper_body")}
            return protocol.Profile(time=now, dancer=dancer, left_out=list(person.left_out), **settings)

        for device in self._claims.claimants:
            yield replace(
                profile(self._claims.person_of(device), bodies[device].dancer if device in bodies else ""),
                device=device,
                names=[person.name for person in register.names_of(device)],
                boundary=list(register.headsets.get(device, Headset()).boundary),
            )
        for body in self._event_log.every(protocol.Identity):
            if body.device not in self._claims.claimants and (person := register.people.get(body.person)):
                yield profile(person, body.dancer)

    def _tell_attendance(self, now: float) -> None:
        told = self._event_log.latest(protocol.Attendance)
        self._holding_back = told is not None and now - told.time < _ATTENDANCE
        if self._holding_back:
            return
        rolls, bodies = sorted([self.roll, *self._rolls.values()], key=lambda r: r.station.name), self._claims.bodies()
        devices = [each for roll in rolls for each in roll.devices]
        devices = [
            replace(each, dancer=bodies[each.device].dancer) if each.device in bodies else each for each in devices
        ]
        if devices or told:
            self._tell(protocol.Attendance(time=now, devices=devices, stations=[roll.station for roll in rolls]))
