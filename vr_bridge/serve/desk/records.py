"""Kept attempts as the desk lists them: with names and titles, and scores on the instructor's present scale."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from vr_bridge.coach.assessment import Assessment
from vr_bridge.coach.scale import on_scale
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import Mark, read_plan
from vr_bridge.store.attempts import Attempt, list_attempts, load_assessment
from vr_bridge.store.files import Stamp, stamps
from vr_bridge.store.lessons import edition_path, lesson_paths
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
    dancer: str  # her body's id in the stream
    person: str
    name: str  # empty while it is filed under nobody
    guess: str  # the name that it would have but for a doubt
    lesson: str
    title: str
    section: int  # -1 for the whole lesson
    passage: str  # that section's name when it was danced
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


class _Heading(NamedTuple):
    title: str
    sections: list[str]
    marks: tuple[Mark, ...]


def rows_of(attempts: Iterable[Attempt]) -> list[Row]:
    names = {person.id: person.name for person in list_people()}
    lessons = {name: _heading(path) for name, path in lesson_paths().items()}
    edition = cache(lambda revision: _heading(edition_path(revision)) if revision else None)

    def row(attempt: Attempt) -> Row:
        fields = {field: getattr(attempt, field) for field in _COPIED}
        lesson = lessons.get(attempt.lesson)
        danced = edition(attempt.revision) if attempt.section >= 0 or not lesson else None
        fields["score"] = _score(attempt, lesson)
        fields["guess"] = names.get(attempt.guess, "")
        fields["title"] = known.title if (known := lesson or danced) else attempt.lesson
        fields["passage"] = _passage(attempt.section, danced.sections if danced else [])
        return Row(**fields, name=names.get(attempt.person, ""), level=attempt.allowance.level)

    return [row(attempt) for attempt in attempts]


def assessment_of(attempt: Attempt, score: float | None) -> Assessment | None:
    """With its sections' scores moved as far as later marks have moved its total, which is now `score`."""
    assessment = load_assessment(attempt.id)
    if assessment is None or assessment.score is None or score is None or score == assessment.score:
        return assessment
    scale = (0, assessment.score, 100), (0, score, 100)
    sections = [
        each if each.score is None else replace(each, score=round(float(np.interp(each.score, *scale)), 1))
        for each in assessment.sections
    ]
    return replace(assessment, score=score, sections=sections)


def scorer(lesson: str) -> Callable[[Attempt], float | None]:
    """Gives the score of any attempt at this lesson, on its present scale."""
    path = lesson_paths().get(lesson)
    return partial(_score, lesson=_heading(path) if path else None)


def _score(attempt: Attempt, lesson: _Heading | None) -> float | None:
    return attempt.score if attempt.unmarked is None or not lesson else _restated(attempt.unmarked, lesson.marks)


def _passage(section: int, names: list[str]) -> str:
    if section < 0:
        return ""
    return names[section] if section < len(names) else f"Section {section + 1}"


_restated = lru_cache(4096)(on_scale)


def _heading(path: Path) -> _Heading | None:
    return _read_heading(path, *stamps(path))


@lru_cache(512)
def _read_heading(path: Path, *_stamp: Stamp) -> _Heading | None:
    """A damaged lesson must not hide everybody's attempts."""
    try:
        lesson = read_plan(path)
    except BridgeError:
        return None
    return _Heading(lesson.title, [section.name for section in lesson.sections], lesson.marks)
