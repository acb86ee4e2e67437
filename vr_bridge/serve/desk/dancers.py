"""Routes for the dancers who have names."""

import asyncio
from collections import defaultdict
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from vr_bridge.errors import BridgeError
from vr_bridge.protocol import INSTRUCTORS, Level, Limb
from vr_bridge.serve.desk.records import Row, rows_of
from vr_bridge.serve.desk.transfers import briefly
from vr_bridge.serve.web.routes import Call, route
from vr_bridge.store.attempts import Attempt, list_attempts
from vr_bridge.store.marks import forget_with_marks
from vr_bridge.store.people import Person, find_person, keep_person, list_people, rename_person

RECENT = 12


class Pupil(msgspec.Struct, frozen=True):
    """A dancer, and how she has been doing."""

    id: str
    name: str
    level: Level
    left_out: list[Limb]
    attempts: int
    recent: list[Row]  # her latest attempts at lessons, oldest first


class _Changes(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None
    merge: bool = False  # whether a name that is taken may join the two dancers, which cannot be undone
    level: Level | None = None
    left_out: Annotated[list[Limb], Meta(max_length=3)] | None = None


def enrol(name: str) -> str:
    """The id of the dancer with this name, who is added if she is new."""
    person = Person.named(name)
    if not _is_enrolled(person):
        keep_person(person)
    return person.id


def _is_enrolled(person: Person) -> bool:
    return any(other.id == person.id for other in list_people())


def _pupils() -> list[Pupil]:
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in list_attempts():
        if attempt.lesson and attempt.person:
            attempts[attempt.person].append(attempt)
    recent: dict[str, list[Row]] = defaultdict(list)
    for row in rows_of(attempt for hers in attempts.values() for attempt in hers[-RECENT:]):
        recent[row.person].append(row)
    return [Pupil(p.id, p.name, p.level, list(p.left_out), len(attempts[p.id]), recent[p.id]) for p in list_people()]


def _revise(person_id: str, changes: _Changes) -> str:
    person = find_person(person_id)
    if changes.name is not None:
        named = Person.named(changes.name)
        if named.id != person.id and _is_enrolled(named) and not changes.merge:
            raise BridgeError(f"Another dancer is called {named.name}.")
        person = rename_person(person.id, named.name)
    left_out = person.left_out if changes.left_out is None else tuple(dict.fromkeys(changes.left_out))
    keep_person(replace(person, level=changes.level or person.level, left_out=left_out))
    return person.id


@route("GET", "/api/dancers", INSTRUCTORS)
async def _list(call: Call) -> list[Pupil]:
    return await briefly(call, _pupils)


@route("GET", "/api/names", INSTRUCTORS)
def _names(call: Call) -> list[str]:
    return [person.name for person in list_people()]


@route("PATCH", "/api/dancers/{id}", INSTRUCTORS)
async def _change(call: Call) -> str:
    return await asyncio.to_thread(_revise, call.request.path_params["id"], await call.json(_Changes))


@route("DELETE", "/api/dancers/{id}", INSTRUCTORS)
def _delete(call: Call) -> None:
    forget_with_marks(call.request.path_params["id"])


ROUTES = [_list, _names, _change, _delete]
