"""What clients are told: numbered events, the latest of which can be resumed, and those that still stand."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

from msgspec import msgpack
from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.room.outbox import MAX_EVENTS, Audience, Encoded

REMEMBERED = MAX_EVENTS // 2  # events that a client can miss and still resume
_BY_DANCER = (protocol.Status, protocol.State, protocol.Identity, protocol.Playback, protocol.Progress)
_DRILLS = (protocol.Recording, protocol.Teaching)

Kind = TypeVar("Kind", bound=protocol.Event)


def subject(event: protocol.Event) -> str | None:
    """What an event describes, until the next of its kind about the same. None for one that only happens."""
    if isinstance(event, protocol.Claim | protocol.Profile):
        return event.device or event.dancer
    if isinstance(event, protocol.Notice):
        return event.topic
    return event.dancer if isinstance(event, (*_BY_DANCER, *_DRILLS, protocol.Classroom, protocol.Attendance)) else None


def _is_over(event: protocol.Event) -> bool:
    """Whether it leaves things as a client assumes them to be when it has heard nothing."""
    match event:
        case protocol.Notice():
            return not event.text
        case protocol.Claim() | protocol.Recording() | protocol.Teaching():
            return event.phase in ("none", "saved", "done", "failed")
    return False


class EventLog:
    """`witness` is shown every event."""

    def __init__(self, witness: Callable[[protocol.Streamed], None]) -> None:
        self.audience = Audience()
        self.taps: list[Callable[[protocol.Streamed], None]] = []  # shown every message
        self.seq = 0
        self._witness = witness
        self._log: deque[Encoded] = deque(maxlen=REMEMBERED)
        self._standing: dict[type, dict[str, protocol.Event]] = {}

    def since(self, after: int) -> Sequence[Encoded] | None:
        """The events after that one, or None if they are not all remembered."""
        missed = self.seq - after
        return list(self._log)[len(self._log) - missed :] if 0 <= missed <= len(self._log) else None

    def present(self) -> list[protocol.Streamed]:
        """All that stands, in order."""
        events = (event for kind in self._standing.values() for event in kind.values())
        return cast(list[protocol.Streamed], sorted(events, key=lambda event: event.seq))

    def latest(self, kind: type[Kind], about: str = "") -> Kind | None:
        event = self._standing.get(kind, {}).get(about)
        return event if isinstance(event, kind) else None

    def every(self, kind: type[Kind]) -> Iterator[Kind]:
        return (event for event in list(self._standing.get(kind, {}).values()) if isinstance(event, kind))

    def is_news(self, event: protocol.Event) -> bool:
        """Whether it says anything but what stands already."""
        before = self.latest(type(event), subject(event) or "")
        if before is None:
            return not _is_over(event)
        return before != replace(event, seq=before.seq, time=before.time)

    def withdraw(self, event: protocol.Event) -> None:
        self._standing.get(type(event), {}).pop(subject(event) or "", None)

    def post(self, message: protocol.Streamed) -> None:
        if isinstance(message, protocol.Event):
            message.seq = self.seq = self.seq + 1
        for tap in self.taps:
            tap(message)
        encoded = Encoded.of(message)
        self.audience.put(encoded)
        if isinstance(message, protocol.Event):
            self._log.append(encoded)
            self._pin(message)
            self._witness(message)

    def post_pose(self, dancer: str, data: bytes) -> None:
        """Poses stay as they were packed, as nothing in the room reads them."""
        for tap in self.taps:
            tap(msgpack.decode(data, type=protocol.Pose))
        self.audience.put_pose(dancer, data)

    def _pin(self, event: protocol.Event) -> None:
        if isinstance(event, protocol.Status) and event.tracking == "gone":
            for kind in self._standing.values():
                kind.pop(event.dancer, None)
        elif _is_over(event):
            self.withdraw(event)
        elif (about := subject(event)) is not None:
            self._standing.setdefault(type(event), {})[about] = event
