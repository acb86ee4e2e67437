"""What goes over the bus. Each `time` in these is on the broker's clock.

Each reader raises `msgspec.DecodeError`, also for numbers that would stop the room's clock or the stream of records.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.formats.lesson import LONGEST
from vr_bridge.room.orders import Order, Plan, Roll
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.ids import is_id
from vr_bridge.store.people import Person

VERSION = 1
_LATEST = 1e11  # s since 1970
Parcel: TypeAlias = list[int]  # a file, as the numbers of its pieces in the stream of parcels
Timed = TypeVar("Timed", bound=protocol.Streamed | Order)


class Letter(msgspec.Struct):
    """An event or an order. A run numbers its letters from 1."""

    station: str
    run: str
    number: int
    message: protocol.Streamed | Order


class Offer(msgspec.Struct, frozen=True):
    """A lesson that is open somewhere in the class. `file` is empty while it is still being sent."""

    lesson: protocol.LessonInfo
    file: Parcel


class Heartbeat(msgspec.Struct):
    """All that a server which has just joined needs to know of this one. It comes each second, and at each change."""

    version: int
    station: str  # the same after a restart
    roll: Roll
    plan: Plan
    offers: list[Offer]
    standing: Sequence[protocol.Streamed] | None  # how its dancers stand, when somebody has asked
    asking: list[str]  # the runs whose `standing` it lacks
    leaving: bool = False
    people: list[str] | None = None  # the ids of all the dancers that it knows, when asked and when they change


class Filed(msgspec.Struct, tag="filed"):
    """An attempt has been scored, or filed anew."""

    station: str
    attempt: Attempt
    person: Person | None
    take: Parcel
    assessment: Parcel
    edition: Parcel


class Deleted(msgspec.Struct, tag="deleted"):
    station: str
    attempt: str


class Departed(msgspec.Struct, tag="departed"):
    """A dancer has been renamed, or else deleted."""

    station: str
    person: str
    renamed: Person | None
    until: float | None = None  # the date after which the name was no longer hers, if that is not now


Cue: TypeAlias = protocol.Hold | protocol.Score
Record: TypeAlias = Filed | Deleted | Departed


def read_heartbeat(data: bytes) -> Heartbeat:
    heartbeat: Heartbeat = _decode(data, Heartbeat)
    if heartbeat.version != VERSION:
        raise msgspec.DecodeError(f"It has version {heartbeat.version}")
    plan = heartbeat.plan
    _require(_can_run(plan.playback) and (plan.lesson is not None or plan.playback.phase == "ready"), "clock")
    _require(all(map(_can_teach, filter(None, [plan.lesson, *(offer.lesson for offer in heartbeat.offers)]))), "lesson")
    return heartbeat


def read_letter(data: bytes) -> Letter:
    letter: Letter = _decode(data, Letter)
    _require(abs(letter.message.time) < _LATEST, "time")
    return letter


def read_cue(data: bytes) -> Cue:
    cue: Cue = _decode(data, Cue)
    return cue


def read_record(data: bytes) -> Record:
    record: Record = _decode(data, Record)
    if isinstance(record, Filed):
        attempt = record.attempt
        named = is_id(attempt.id) and (is_id(attempt.revision) or not attempt.revision)
        _require(named and 0 <= attempt.date < _LATEST, "attempt")
    return record


def _decode(data: bytes, shape: Any) -> Any:
    try:
        return _decoder(shape).decode(data)
    except (RecursionError, UnicodeDecodeError) as error:
        raise msgspec.DecodeError(str(error)) from error


@cache
def _decoder(shape: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(shape)


def _require(sound: bool, what: str) -> None:
    if not sound:
        raise msgspec.DecodeError(f"Its {what} is impossible")


def _can_run(playback: protocol.Playback) -> bool:
    places = playback.position, playback.cue, playback.start, playback.end
    in_range = abs(playback.time) < _LATEST and all(abs(place) < 2 * LONGEST for place in places)
    return in_range and playback.start <= playback.end and protocol.SLOWEST <= playback.speed <= protocol.FASTEST


def _can_teach(lesson: protocol.LessonInfo) -> bool:
    spans = [(0.0, lesson.duration), (0.0, lesson.first_beat), *((each.start, each.end) for each in lesson.sections)]
    in_range = all(0 <= start <= end < 2 * LONGEST for start, end in spans)
    return in_range and 1 <= lesson.tempo <= 1000 and is_id(lesson.revision)


def shifted(message: Timed, seconds: float) -> Timed:
    """A copy on another clock. Whatever else a message says of time is counted from its `time`."""
    return replace(message, time=message.time + seconds)
