"""What each client has not been sent yet."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import NamedTuple

from vr_bridge import protocol

MAX_EVENTS = 1024


class Encoded(NamedTuple):
    """A message with its bytes, which all clients share."""

    message: protocol.FromServer
    data: bytes

    @classmethod
    def of(cls, message: protocol.FromServer) -> "Encoded":
        return cls(message, protocol.encode(message))


class Outbox:
    """A slot for each dancer's newest pose, holds and score, and a bounded queue for the rest. Putting never waits."""

    def __init__(self, role: protocol.Role, wake: Callable[[], None], device: str = "", label: str = "") -> None:
        self.role, self.device, self.label = role, device, label
        self.overflowed = False  # events were lost, so the client must connect again
        self.wanted = protocol.Subscribe()
        self.takes_poses = role in protocol.Pose.roles
        self.posed: set[str] = set()  # the dancers whose poses it is getting
        self.audience: Audience | None = None
        self._wake = wake
        self._greeting = 0  # events that may wait beyond the limit
        self._queue: deque[Encoded] = deque()
        self._poses: dict[str, bytes] = {}
        self._slots: dict[tuple[str, str | None], Encoded] = {}  # by dancer, and by the name of the hold

    def put(self, encoded: Encoded) -> None:
        """For anything but a pose."""
        message = encoded.message
        if isinstance(message, protocol.Status) and message.tracking != "tracked":
            self._slots = {key: held for key, held in self._slots.items() if key[0] != message.dancer}
            self._poses.pop(message.dancer, None)
            self.posed.discard(message.dancer)
        if isinstance(message, protocol.Hello):
            self._greeting = MAX_EVENTS * 16  # the present state of a large class follows
        if not self._wants(message):
            return
        if isinstance(message, protocol.Hold):
            self._slots[message.dancer, message.name] = encoded
        elif isinstance(message, protocol.Score):
            self._slots[message.dancer, None] = encoded
        elif len(self._queue) < MAX_EVENTS + self._greeting:
            self._queue.append(encoded)
        else:
            self.overflowed = True
        self._wake()

    def put_pose(self, dancer: str, data: bytes) -> None:
        """For a pose that is known to be wanted. Nearly all traffic comes this way."""
        self._poses[dancer] = data
        self.posed.add(dancer)
        self._wake()

    def take(self, now: float) -> list[bytes]:
        """Everything that waits, events first, without the commands that have gone stale."""
        batch = list(self._poses.values())
        self._poses.clear()
        if self._queue or self._slots:
            events = [data for message, data in self._queue if not protocol.is_stale(message, now)]
            batch = [*events, *batch, *(encoded.data for encoded in self._slots.values())]
            self._queue.clear()
            self._slots.clear()
            self._greeting = 0
        return batch

    def subscribe(self, request: protocol.Subscribe) -> None:
        if audience := self.audience:
            audience.discard(self)
        self.wanted = request
        self.takes_poses = self.role in protocol.Pose.roles and (request.types is None or "pose" in request.types)
        if not self.takes_poses:
            self.posed.clear()
        elif request.dancers is not None:
            self.posed &= set(request.dancers)
        self._poses = {dancer: data for dancer, data in self._poses.items() if dancer in self.posed}
        self._slots = {key: encoded for key, encoded in self._slots.items() if self._wants(encoded.message)}
        self._queue = deque(encoded for encoded in self._queue if self._wants(encoded.message))
        if audience:
            audience.add(self)

    def _wants(self, message: protocol.FromServer) -> bool:
        return message.is_for(self.role, self.device) and self.wanted.admits(message)


class Audience:
    """Every outbox, by the dancers that it follows, so that a message costs only the clients that get it."""

    def __init__(self) -> None:
        self.outboxes: set[Outbox] = set()
        self._following: defaultdict[str | None, set[Outbox]] = defaultdict(set)  # under None, those who follow all

    def add(self, outbox: Outbox) -> None:
        outbox.audience = self
        self.outboxes.add(outbox)
        for dancer in _followed(outbox):
            self._following[dancer].add(outbox)

    def discard(self, outbox: Outbox) -> None:
        outbox.audience = None
        self.outboxes.discard(outbox)
        for dancer in _followed(outbox):
            self._following[dancer].discard(outbox)
            if not self._following[dancer]:
                del self._following[dancer]

    def wants(self, dancer: str) -> bool:
        """Whether anybody takes her poses."""
        return any(outbox.takes_poses for outbox in self._followers(dancer))

    def put(self, encoded: Encoded) -> None:
        message = encoded.message
        hers = message.dancer and not isinstance(message, protocol.Claim)  # as `Subscribe.admits` has it
        for outbox in self._followers(message.dancer) if hers else self.outboxes:
            outbox.put(encoded)

    def put_pose(self, dancer: str, data: bytes) -> None:
        for outbox in self._followers(dancer):
            if outbox.takes_poses:
                outbox.put_pose(dancer, data)

    def _followers(self, dancer: str) -> list[Outbox]:
        return [*self._following.get(None, ()), *self._following.get(dancer, ())]


def _followed(outbox: Outbox) -> set[str | None]:
    return {None} if outbox.wanted.dancers is None else {*outbox.wanted.dancers}
