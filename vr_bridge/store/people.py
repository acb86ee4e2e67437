"""Dancers by name, and what is remembered for each device."""

import sqlite3
import unicodedata
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from vr_bridge.coach.terms import Allowance
from vr_bridge.errors import BridgeError
from vr_bridge.protocol import Level, Limb
from vr_bridge.store import attempts, spool
from vr_bridge.store.database import transaction
from vr_bridge.store.ids import id_of

LONGEST_NAME = 40
_JOINERS = "\u200c\u200d"  # not printable by Python's rule, but some scripts cannot spell a name without them


class Person(msgspec.Struct, frozen=True):
    """A dancer's profile. Make a new one with `Person.named`."""

    name: str
    level: Level = "intermediate"
    left_out: tuple[Limb, ...] = ()
    upper_body: bool = False
    avatar: str = ""

    @classmethod
    def named(cls, name: str) -> "Person":
        """Raises `BridgeError` for what cannot be a name."""
        tidy = unicodedata.normalize("NFC", " ".join(name.split()))
        if not (0 < len(tidy) <= LONGEST_NAME and all(each.isprintable() or each in _JOINERS for each in tidy)):
            raise BridgeError(f"A dancer's name is 1 to {LONGEST_NAME} printable characters, not {name[:60]!r}.")
        return cls(tidy)

    @property
    def id(self) -> str:
        """Follows from the name, whatever its case, so that machines agree on it without asking one another."""
        return id_of(self.name.casefold())

    @property
    def allowance(self) -> Allowance:
        legs: tuple[Limb, ...] = ("left_leg", "right_leg") if self.upper_body else ()
        return Allowance(self.level, tuple(sorted({*self.left_out, *legs})))


class Headset(msgspec.Struct, frozen=True):
    """The boundary belongs here and not to a dancer, as it is a piece of this server's floor."""

    people: tuple[str, ...] = ()  # the ids that it may dance under, the latest first
    boundary: tuple[tuple[float, float], ...] = ()

    def without(self, old: str, new: str) -> "Headset":
        """With a `new` id in the place of the `old`, or else none. If nobody is left, nor is the boundary."""
        people = tuple(dict.fromkeys(filter(None, (new if each == old else each for each in self.people))))
        return replace(self, people=people) if people else Headset()


class Departure(NamedTuple):
    """An id has gone out of use, which a running server must hear of."""

    person: str
    renamed: Person | None  # who she is now; None if she was deleted


def list_people() -> list[Person]:
    """In order of name."""
    with transaction() as database:
        rows = database.execute("SELECT record FROM people").fetchall()
    return sorted((msgspec.json.decode(record, type=Person) for (record,) in rows), key=lambda p: p.name.casefold())


def find_person(person: str) -> Person:
    """By id."""
    with transaction() as database:
        return _find(database, person)


def keep_person(person: Person) -> None:
    """Adds her, or replaces her settings. A running server takes them up."""
    with transaction(writing=True) as database:
        _keep(database, person)


def rename_person(person: str, name: str) -> Person:
    """Gives her a new name, and so a new id. If somebody has that name, her attempts and headsets join that one's."""
    with transaction(writing=True) as database:
        renamed = replace(_find(database, person), name=Person.named(name).name)
        if renamed.id == person:
            _keep(database, renamed)
            return renamed
        welcome(database, renamed)
        renamed = _find(database, renamed.id)
        attempts.hand_over(database, attempts.of_person(database, person), person, renamed.id)
        depart(database, Departure(person, renamed))
    return renamed


def forget_person(person: str) -> int:
    """Deletes her profile, her attempts with their takes and notes, and those that may be hers. Gives their number."""
    with transaction(writing=True) as database:
        _find(database, person)
        attempts.erase(database, hers := [attempt.id for attempt in attempts.of_person(database, person)])
        depart(database, Departure(person, None))
    spool.forget_in_all(person)
    return len(hers)


def is_unused(person: str) -> bool:
    """Whether no attempt is or may be hers."""
    with transaction() as database:
        return not attempts.of_person(database, person)


def drop_unused(person: str) -> None:
    with transaction(writing=True) as database:
        if not attempts.of_person(database, person):
            database.execute("DELETE FROM people WHERE id = ?", [person])


def welcome(database: sqlite3.Connection, person: Person) -> None:
    """Adds her, unless she is known."""
    database.execute("INSERT OR IGNORE INTO people VALUES (?, ?)", [person.id, msgspec.json.encode(person).decode()])


def depart(database: sqlite3.Connection, departure: Departure, told: bool = False) -> None:
    """Takes an id out of use, once no attempt has it. `told` says that the class on the bus knows."""
    old, renamed = departure
    database.execute("DELETE FROM people WHERE id = ?", [old])
    if renamed:
        welcome(database, renamed)
    for device, headset in _headsets(database).items():
        if old in headset.people:
            _keep_headset(database, device, headset.without(old, renamed.id if renamed else ""))
    database.execute("INSERT INTO departures VALUES (?, ?, 0, ?)", [old, msgspec.json.encode(renamed).decode(), told])


def take_departures(on_bus: bool) -> list[Departure]:
    """Those that the room has not heard of. `on_bus`, they are kept until the class has been told too."""
    with transaction() as database:
        rows = database.execute("SELECT rowid, person, renamed FROM departures WHERE NOT heard").fetchall()
    if not rows:
        return []
    with transaction(writing=True) as database:
        database.execute("UPDATE departures SET heard = 1 WHERE rowid <= ?", [rows[-1][0]])
        database.execute("DELETE FROM departures WHERE heard AND (told OR ?)", [not on_bus])
    return [Departure(person, msgspec.json.decode(renamed, type=Person | None)) for _, person, renamed in rows]


def load_headsets() -> dict[str, Headset]:
    """By device."""
    with transaction() as database:
        return _headsets(database)


def keep_headset(device: str, headset: Headset) -> None:
    with transaction(writing=True) as database:
        _keep_headset(database, device, headset)


def load_delays() -> dict[tuple[str, str], float]:
    """What clap-alongs have measured, in seconds, by the camera's name and the device that played the sound."""
    with transaction() as database:
        return {(camera, device): seconds for camera, device, seconds in database.execute("SELECT * FROM delays")}


def keep_delay(camera: str, device: str, seconds: float) -> None:
    with transaction(writing=True) as database:
        database.execute("REPLACE INTO delays VALUES (?, ?, ?)", [camera, device, seconds])


def _find(database: sqlite3.Connection, person: str) -> Person:
    if not (row := database.execute("SELECT record FROM people WHERE id = ?", [person]).fetchone()):
        raise BridgeError("There is no such dancer.")
    return msgspec.json.decode(row[0], type=Person)


def _keep(database: sqlite3.Connection, person: Person) -> None:
    database.execute("REPLACE INTO people VALUES (?, ?)", [person.id, msgspec.json.encode(person).decode()])


def _headsets(database: sqlite3.Connection) -> dict[str, Headset]:
    rows = database.execute("SELECT device, record FROM headsets")
    return {device: msgspec.json.decode(record, type=Headset) for device, record in rows}


def _keep_headset(database: sqlite3.Connection, device: str, headset: Headset) -> None:
    database.execute("REPLACE INTO headsets VALUES (?, ?)", [device, msgspec.json.encode(headset).decode()])
