"""The room's copy of what the store knows of dancers and devices. Changes made here are written behind."""

import re
import statistics
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from vr_bridge.room.chores import Chores
from vr_bridge.store import people
from vr_bridge.store.ids import id_of
from vr_bridge.store.people import Headset, Person

MOST_NAMES = 50  # for one device


class Entries(NamedTuple):
    people: dict[str, Person]
    headsets: dict[str, Headset]
    delays: dict[tuple[str, str], float]  # by camera, and by the device that plays the sound

    @classmethod
    def load(cls) -> "Entries":
        return cls({person.id: person for person in people.list_people()}, people.load_headsets(), people.load_delays())


def guest(device: str) -> Person:
    """Whom a headset dances as until it is given a name."""
    return Person(f"Guest {id_of(device, 6).upper()}")


def is_guest(person: Person) -> bool:
    return re.fullmatch("guest [0-9a-f]{6}", person.name.casefold()) is not None


def _loudspeaker(device: str) -> str:
    """An instructor's device has the name of her tab after a hyphen, and the tab is another one tomorrow."""
    return device.partition("-")[0]


class Register:
    """`share` is told of each profile that changes on this server."""

    def __init__(self, chores: Chores, share: Callable[[Person], None]) -> None:
        self.people, self.headsets, self.delays = Entries({}, {}, {})
        self.elsewhere: dict[str, set[str]] = {}  # the ids of the dancers whom each other server of the class knows
        self._chores, self._share = chores, share
        self._stored = Entries({}, {}, {})
        self._writes = 0
        self._unwritten: dict[object, Callable[[], None]] = {}
        self._clap_along = 0.0
        self._measured: dict[tuple[str, str], list[float]] = {}

    def reload(self) -> None:
        """Take up what the desk or another process has changed."""
        writes = self._writes
        self._chores.on_disk(Entries.load, lambda stored: self.take_up(stored) if self._writes == writes else None)

    def take_up(self, stored: Entries) -> None:
        """Only what has changed on the disk, so that what a full disk refused is still known for the evening."""
        before, self._stored = self._stored, stored
        for key, person in stored.people.items():
            if person != before.people.get(key) and person != (known := self.people.get(key)):
                self.people[key] = person
                if known:
                    self._share(person)
        self.headsets |= {
            device: each for device, each in stored.headsets.items() if each != before.headsets.get(device)
        }
        self.delays = stored.delays | self.delays

    def keep(self, person: Person, share: bool = True) -> None:
        if person != self.people.get(person.id):
            self.people[person.id] = person
            self._write(person.id, partial(people.keep_person, person))
            if share:
                self._share(person)

    def meet(self, person: Person) -> None:
        """A server that has only just heard her name gives her the default settings, and must be told hers."""
        known = self.people.get(person.id)
        if known and known != person and person == Person(person.name):
            self._share(known)
        else:
            self.keep(person, share=False)

    def is_taken(self, person: str) -> bool:
        return person in self.people or any(person in known for known in self.elsewhere.values())

    def succeed(self, old: str, renamed: Person | None) -> None:
        self.people.pop(old, None)
        self._unwritten.pop(old, None)
        for known in self.elsewhere.values():
            known.discard(old)
        if renamed:
            self.people[renamed.id] = renamed
        for device, headset in self.headsets.items():
            if old in headset.people:
                self.headsets[device] = headset.without(old, renamed.id if renamed else "")

    def names_of(self, device: str) -> list[Person]:
        """Those that it has danced under, the latest first."""
        return [self.people[each] for each in self.headsets.get(device, Headset()).people if each in self.people]

    def link(self, device: str, person: str) -> None:
        """From now on the device may dance as her, and see her results."""
        others = [each.id for each in self.names_of(device) if each.id != person]
        self._change(device, people=(person, *others[: MOST_NAMES - 1]))

    def unlink(self, person: str, devices: Collection[str]) -> None:
        for device in devices:
            if person in (linked := self.headsets.get(device, Headset()).people):
                self._change(device, people=tuple(each for each in linked if each != person))

    def retire_guest(self, device: str) -> None:
        """Her settings have gone with her to her name. The guest stays only as the owner of earlier attempts."""
        nobody = guest(device)

        def drop(unused: bool) -> None:
            if unused and self.names_of(device)[:1] != [nobody]:
                self.unlink(nobody.id, [device])
                self.people.pop(nobody.id, None)
                self._write(nobody.id, partial(people.drop_unused, nobody.id))

        if nobody.id in self.people:
            self.keep(nobody)
            self._chores.on_disk(partial(people.is_unused, nobody.id), drop)

    def set_boundary(self, device: str, corners: list[tuple[float, float]]) -> None:
        self._change(device, boundary=tuple(corners))

    def delay(self, camera: str, device: str) -> float:
        return self.delays.get((camera, _loudspeaker(device)), 0.0)

    def measure(self, camera: str, device: str, seconds: float, clap_along: float) -> None:
        """Of all who clapped along at one time before one camera, the middle one counts."""
        device = _loudspeaker(device)
        if self._clap_along != clap_along:
            self._clap_along, self._measured = clap_along, {}
        self._measured.setdefault((camera, device), []).append(seconds)
        self.delays[camera, device] = seconds = statistics.median(self._measured[camera, device])
        self._write((camera, device), partial(people.keep_delay, camera, device, seconds))

    def _change(self, device: str, **changes: object) -> None:
        if (headset := replace(self.headsets.get(device, Headset()), **changes)) != self.headsets.get(device):
            self.headsets[device] = headset
            self._write((device,), partial(people.keep_headset, device, headset))

    def _write(self, what: object, job: Callable[[], None]) -> None:
        """Only the latest change to a thing is written, so that no flood of them holds up the takes."""

        def write_latest() -> None:
            if latest := self._unwritten.pop(what, None):
                latest()

        self._writes += 1
        self._unwritten[what] = job
        self._chores.on_disk(write_latest)
