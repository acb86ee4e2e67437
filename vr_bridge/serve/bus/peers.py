"""The class's other servers, and what the room is told of their dancers. There is no I/O in here."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.errors import BridgeError
from vr_bridge.protocol.packing import shift_pose
from vr_bridge.room.event_log import subject
from vr_bridge.room.orders import Direct, Order, Revise
from vr_bridge.room.room import Room
from vr_bridge.serve.bus.messages import Cue, Heartbeat, Letter, shifted

SILENCE = 4.0  # s without a heartbeat, after which a station's dancers are lost
ABSENCE = 120.0  # s, after which they are gone
OBEYED_WITHIN = 5.0  # s; an order that has waited longer than this is no longer what the instructor wants
UNREACHABLE = "Her station cannot be reached."


@dataclass
class _Peer:
    heard: float
    station: str = ""  # empty until its first heartbeat
    number: int = 0  # of its last letter
    known: bool = False  # whether it has said how its dancers stand
    silent: bool = False
    ended: bool = False
    seqs: dict[tuple[type, str], int] = field(default_factory=dict)  # its own, of each standing event that was shown
    statuses: dict[str, protocol.Status] = field(default_factory=dict)


class Peers:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._peers: dict[str, _Peer] = {}  # by run

    def dancers(self) -> list[str]:
        return [dancer for peer in self._peers.values() for dancer in peer.statuses]

    def unknown(self) -> list[str]:
        return [run for run, peer in self._peers.items() if not (peer.known or peer.ended or peer.silent)]

    def beat(self, heartbeat: Heartbeat, ahead: float) -> bool:
        """Whether it is from a newcomer, which is waiting to hear from everybody. `ahead` is the class's clock."""
        room, run = self._room, heartbeat.roll.station.run
        peer = self._peers.setdefault(run, _Peer(0.0))
        new, peer.heard, peer.station = not peer.station, room.clock(), heartbeat.station
        for other_run, other in self._peers.items():
            if other.station == peer.station and (other is not peer or heartbeat.leaving):
                self._end(other_run, other)
        if heartbeat.people is not None:
            room.context.register.elsewhere[peer.station] = set(heartbeat.people)
        if heartbeat.leaving:
            return False
        room.rolls[run], peer.ended = heartbeat.roll, False
        if peer.silent:
            peer.silent = False
            for status in peer.statuses.values():
                room.hear(replace(status, time=peer.heard))
        if heartbeat.standing is not None and not peer.known:
            peer.known = True
            for event in heartbeat.standing:
                self._show(peer, shifted(event, -ahead))
        room.adopt(replace(heartbeat.plan, playback=shifted(heartbeat.plan.playback, -ahead)))
        return new

    def read(self, letter: Letter, ahead: float) -> bool:
        """Whether clients were told of something that only happens, and so is in no later account of the present."""
        room = self._room
        peer = self._peers.setdefault(letter.run, _Peer(room.clock()))
        if letter.number <= peer.number:
            return False
        peer.number, message, seq = letter.number, shifted(letter.message, -ahead), room.event_log.seq
        if isinstance(message, Order):
            self._obey(message)
            return False
        self._show(peer, message)
        return room.event_log.seq != seq and isinstance(message, protocol.Event) and subject(message) is None

    def see(self, message: Cue, ahead: float) -> None:
        """A hold or a live score. It may have overtaken the news of its dancer."""
        if self._is_tracked(message.dancer):
            message.time -= ahead
            self._room.hear(message)

    def pass_on(self, pose: bytes, ahead: float) -> None:
        """As `see`, for a pose. That is nearly all of a gateway's work."""
        dancer, pose = shift_pose(pose, -ahead)
        if self._is_tracked(dancer):
            self._room.event_log.post_pose(dancer, pose)

    def tick(self) -> None:
        room, now = self._room, self._room.clock()
        for run, peer in list(self._peers.items()):
            if now - peer.heard > ABSENCE:
                self._end(run, self._peers.pop(run))
            elif now - peer.heard > SILENCE and not peer.silent:
                peer.silent = True
                room.rolls.pop(run, None)
                for status in peer.statuses.values():
                    room.hear(replace(status, time=now, tracking="lost", text=UNREACHABLE))

    def _is_tracked(self, dancer: str) -> bool:
        status = self._room.event_log.latest(protocol.Status, dancer)
        return status is not None and status.tracking == "tracked"

    def _show(self, peer: _Peer, message: protocol.Streamed) -> None:
        if isinstance(message, protocol.Event) and (about := subject(message)) is not None:
            if peer.ended or message.seq <= peer.seqs.get((type(message), about), -1):
                return
            peer.seqs[type(message), about] = message.seq
        if isinstance(message, protocol.Status):
            peer.statuses[message.dancer] = message
            if message.tracking == "gone":
                del peer.statuses[message.dancer]
            elif peer.silent:
                message = replace(message, tracking="lost", text=UNREACHABLE)
        self._room.hear(message)

    def _obey(self, order: Order) -> None:
        room = self._room
        if isinstance(order, Revise) or room.clock() - order.time < OBEYED_WITHIN:
            try:
                room.obey(order)
            except BridgeError as error:  # the request has had its answer, so she and the desk are told in words
                if isinstance(order, Direct) and (seat := room.local.seats.get(order.request.dancer)):
                    seat.tell(protocol.Said, text=str(error))
            room.tick()

    def _end(self, run: str, peer: _Peer) -> None:
        self._room.rolls.pop(run, None)
        for status in peer.statuses.values():
            self._room.hear(replace(status, time=self._room.clock(), tracking="gone", cropped=[], dim=False, text=""))
        peer.ended, peer.statuses = True, {}
