"""Kept attempts as the desk lists them: with names and titles, and scores on the instructor's present scale."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from vr_bridge.coach.scale import on_scale
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import Mark, read_plan
from vr_bridge.store.attempts import Attempt, list_attempts
from vr_bridge.store.files import Stamp, stamps
from vr_bridge.store.lessons import lesson_paths
from vr_bridge.store.people import list_people


class Choice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Which attempts. None is any; an empty `person` gives the unfiled ones, and an empty `lesson` the plain takes."""

    person: str | None = None
    lesson: str | None = None
    since: float = 0.0  # s since 1970
    until: float = 1e12

    def attempts(self) -> list[Attempt]:
        """Oldest first."""
        return [each for each in list_attempts(self.person, self.lesson) if self.since <= each.date < self.until]


class Row(msgspec.Struct, frozen=True):
    """An attempt, or with no `lesson` a plain take."""

    id: str
    date: float
    person: str
    name: str  # empty while it is filed under nobody
    guess: str  # the name that it would have but for a doubt
    lesson: str
    title: str
    section: int  # -1 for the whole lesson
    speed: float
    level: str
    ending: Literal["finished", "stopped", "interrupted"]
    duration: float
    score: float | None
    shape: float | None
    timing: float | None
    late_ms: float | None
    mark: float | None
    note: str
    label: str


_COPIED = [field for field in Row.__struct_fields__ if field in Attempt.__struct_fields__]


def rows_of(attempts: Iterable[Attempt]) -> list[Row]:
    names = {person.id: person.name for person in list_people()}
    lessons = {name: _heading(path, *stamps(path)) for name, path in lesson_paths().items()}

    def row(attempt: Attempt) -> Row:
        fields = {field: getattr(attempt, field) for field in _COPIED}
        title, marks = lessons.get(attempt.lesson) or (attempt.lesson, None)
        if attempt.unmarked is not None and marks is not None:
            fields["score"] = _restated(attempt.unmarked, marks)
        fields["guess"] = names.get(attempt.guess, "")
        return Row(**fields, name=names.get(attempt.person, ""), title=title, level=attempt.allowance.level)

    return [row(attempt) for attempt in attempts]


@lru_cache(4096)
def _restated(unmarked: float, marks: tuple[Mark, ...]) -> float:
    return round(float(on_scale(unmarked, marks)), 1)


@lru_cache(512)
def _heading(path: Path, *_stamp: Stamp) -> tuple[str, tuple[Mark, ...]] | None:
    """A lesson's title and marks. A damaged lesson must not hide everybody's attempts."""
    try:
        lesson = read_plan(path)
    except BridgeError:
        return None
    return lesson.title, lesson.marks
