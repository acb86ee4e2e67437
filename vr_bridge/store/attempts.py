"""Every attempt at a lesson, and every take that was recorded on request."""

import dataclasses
import sqlite3
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np
from msgspec import Meta

from vr_bridge.body.motion import Motion
from vr_bridge.coach.assessment import Assessment
from vr_bridge.coach.terms import Allowance, Play
from vr_bridge.errors import BridgeError
from vr_bridge.store.database import transaction
from vr_bridge.store.lessons import prune_editions
from vr_bridge.store.takes import load_take, take_path

Stage: TypeAlias = Literal["recording", "scoring", "unsent", "done"]  # unsent: its class has yet to get it


class Attempt(msgspec.Struct, frozen=True):
    """With no `lesson`, it is a take that was recorded on request."""

    id: str = ""
    date: float = 0.0  # s since 1970, at its start
    dancer: str = ""  # her body's id in the stream
    person: str = ""  # the id of the dancer that it is filed under; empty while she is unknown or in doubt
    guess: str = ""  # whose it would be but for the doubt
    assigned: bool = False  # whether the instructor has filed it herself
    lesson: str = ""
    revision: str = ""  # for `lessons.load_edition`
    section: int = -1  # the passage, or -1 for the whole lesson
    speed: float = 1.0
    plays: tuple[Play, ...] = ()  # on the take's clock, with `delay` added
    delay: float = 0.0  # s, from the clap-along
    allowance: Allowance = Allowance()
    ending: Literal["finished", "stopped", "interrupted"] = "interrupted"  # the last: the server or the disk gave out
    duration: float = 0.0  # s of the take
    score: float | None = None  # None until it is scored, and if too little of her was seen
    unmarked: float | None = None  # for `coach.scale.on_scale`
    shape: float | None = None
    timing: float | None = None
    late_ms: float | None = None
    note: Annotated[str, Meta(max_length=4000)] = ""
    mark: Annotated[float, Meta(ge=0, le=100)] | None = None  # the instructor's own
    label: Annotated[str, Meta(max_length=80)] = ""  # for training a grader
    station: str = ""  # the name of the server that saw her, in a class on a bus
    class_name: str = ""  # of that class
    recorder: str = ""  # the process that is recording or scoring it
    stage: Stage = "recording"


def list_attempts(person: str | None = None, lesson: str | None = None, latest: int = -1) -> list[Attempt]:
    """Those that have been scored, oldest first. None is any; "" gives the unfiled ones, and those with no lesson."""
    wanted = {column: value for column, value in (("person", person), ("lesson", lesson)) if value is not None}
    where = "".join(f" AND {column} = ?" for column in wanted)
    query = f"SELECT record FROM attempts WHERE stage IN ('unsent', 'done'){where} ORDER BY date DESC, id LIMIT ?"
    with transaction() as database:
        return _select(database, query, *wanted.values(), latest)[::-1]


def attempts_at(*stages: Stage) -> list[Attempt]:
    """Oldest first."""
    with transaction() as database:
        query = f"SELECT record FROM attempts WHERE stage IN ({', '.join('?' * len(stages))}) ORDER BY date"
        return _select(database, query, *stages)


def find_attempt(attempt: str) -> Attempt:
    with transaction() as database:
        return _find(database, attempt)


def load_assessment(attempt: str) -> Assessment | None:
    """All that scoring said. None for a take with no lesson."""
    with transaction() as database:
        row = database.execute("SELECT record FROM assessments WHERE attempt = ?", [attempt]).fetchone()
    return msgspec.json.decode(row[0], type=Assessment) if row else None


def on_lesson_clock(attempt: Attempt) -> Motion:
    """Her take with the lesson's times, to show over the teacher. Pauses are cut out, and lateness stays in."""
    take = load_take(attempt.id)
    if not attempt.plays:
        return take
    times = np.full(len(take), np.nan)
    for play in attempt.plays:
        during = (play.at <= take.times) & (take.times <= play.until)
        times[during] = play.start + (take.times[during] - play.at) * play.speed
    rising = times > np.fmax.accumulate(np.r_[-np.inf, times[:-1]])[: len(times)]
    return dataclasses.replace(take, times=times)[rising]


def add_attempt(attempt: Attempt, assessment: Assessment | None = None) -> bool:
    """False, and nothing changes, if it is here already or has been deleted. Write its take first."""
    with transaction(writing=True) as database:
        if _is_known(database, attempt.id):
            return False
        _put(database, attempt, assessment)
    return True


def is_known(attempt: str) -> bool:
    """Whether it is here, or was and has been deleted."""
    with transaction() as database:
        return _is_known(database, attempt)


def update_attempt(attempt: str, **changes: Any) -> Attempt:
    """Sets fields, such as `note`, `mark` and `label`. `person=ID` files it, and `person=""` unfiles it."""
    with transaction(writing=True) as database:
        if "person" in changes:
            changes["assigned"] = True
        if person := changes.get("person"):
            if not database.execute("SELECT 1 FROM people WHERE id = ?", [person]).fetchone():
                raise BridgeError("There is no such dancer.")
            changes["guess"] = ""
        try:
            changed = msgspec.structs.replace(_find(database, attempt), **changes)
            changed = msgspec.convert(msgspec.to_builtins(changed, enc_hook=float), Attempt)
        except msgspec.ValidationError as error:
            raise BridgeError(f"That cannot be kept with an attempt: {error}.") from error
        _put(database, changed)
    return changed


def amend(attempt: str, change: Callable[[Attempt], Attempt], assessment: Assessment | None = None) -> None:
    """One that has been deleted stays so."""
    with transaction(writing=True) as database:
        for stored in having(database, "id", attempt):
            _put(database, change(stored), assessment)


def delete_attempt(attempt: str) -> None:
    """With its take. In a class on a bus, the other servers delete theirs too."""
    with transaction(writing=True) as database:
        erase(database, [attempt])


def erase(database: sqlite3.Connection, attempts: Sequence[str]) -> None:
    """Files go first, so that no failure can leave a take that nothing lists."""
    editions = set()
    for attempt in [_find(database, each) for each in attempts]:
        take_path(attempt.id).unlink(missing_ok=True)
        database.execute("DELETE FROM attempts WHERE id = ?", [attempt.id])
        editions.add(attempt.revision)
        if attempt.class_name:
            database.execute("REPLACE INTO deleted VALUES (?, ?, 0)", [attempt.id, attempt.class_name])
    in_use = "SELECT 1 FROM attempts WHERE json_extract(record, '$.revision') = ?"
    prune_editions([revision for revision in editions - {""} if not database.execute(in_use, [revision]).fetchone()])


def having(database: sqlite3.Connection, column: Literal["id", "person", "guess"], value: str) -> list[Attempt]:
    return _select(database, f"SELECT record FROM attempts WHERE {column} = ?", value)


def of_person(database: sqlite3.Connection, person: str) -> list[Attempt]:
    """Those that are filed under her, or guessed to be hers."""
    return [*having(database, "person", person), *having(database, "guess", person)]


def hand_over(database: sqlite3.Connection, attempts: Sequence[Attempt], old: str, new: str) -> None:
    for attempt in attempts:
        _put(database, msgspec.structs.replace(attempt, **{"person" if attempt.person == old else "guess": new}))


def _is_known(database: sqlite3.Connection, attempt: str) -> bool:
    query = "SELECT 1 FROM attempts WHERE id = ? UNION SELECT 1 FROM deleted WHERE attempt = ?"
    return database.execute(query, [attempt] * 2).fetchone() is not None


def _select(database: sqlite3.Connection, query: str, *values: object) -> list[Attempt]:
    return [msgspec.json.decode(record, type=Attempt) for (record,) in database.execute(query, values)]


def _find(database: sqlite3.Connection, attempt: str) -> Attempt:
    if not (found := having(database, "id", attempt)):
        raise BridgeError("There is no such attempt.")
    return found[0]


def _put(database: sqlite3.Connection, attempt: Attempt, assessment: Assessment | None = None) -> None:
    database.execute(
        "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET (person, guess, stage, record) = "
        "(excluded.person, excluded.guess, excluded.stage, excluded.record)",
        [attempt.id, attempt.person, attempt.guess, attempt.lesson, attempt.date, attempt.stage, _json(attempt)],
    )
    if assessment:
        database.execute("REPLACE INTO assessments VALUES (?, ?)", [attempt.id, _json(assessment)])


def _json(record: Attempt | Assessment) -> str:
    return msgspec.json.encode(record, enc_hook=float).decode()
