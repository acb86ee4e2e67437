"""What goes over the bus. Each `time` in these is on the broker's clock."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import msgspec
from msgspec.structs import replace

from vr_bridge import protocol
from vr_bridge.room.orders import Order, Plan, Roll
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.people import Person

VERSION = 1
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


Record: TypeAlias = Filed | Deleted | Departed


def shifted(message: Timed, seconds: float) -> Timed:
    """A copy on another clock. Whatever else a message says of time is counted from its `time`."""
    return replace(message, time=message.time + seconds)
