"""The passages of a lesson that most of a class misses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import msgspec

from vr_bridge.coach.assessment import WRONG, Assessment, Count, SectionResult
from vr_bridge.coach.terms import LIMBS
from vr_bridge.errors import BridgeError
from vr_bridge.protocol import SectionInfo
from vr_bridge.room.lesson_catalog import sections_of
from vr_bridge.serve.desk.records import assessment_of, scorer
from vr_bridge.store.attempts import Attempt
from vr_bridge.store.lessons import load_edition
from vr_bridge.store.people import list_people

OFF_BEAT_MS = 120
FAULTS = (*LIMBS, "timing")
_SLACK = 0.2  # s; a sliver of a count at either end of a section has no entry
_Pass: TypeAlias = tuple[str, SectionResult, list[Count]]  # with the id of its attempt


class Beat(msgspec.Struct, frozen=True):
    """One count of the music."""

    section: int
    count: int  # from 1 to 8
    start: float
    missed: list[float | None]  # for each of `HeatMap.faults`, the share of those seen there who had it wrong


class Passage(msgspec.Struct, frozen=True):
    """One dancer's latest pass through a section."""

    attempt: str
    status: str
    score: float | None


class Line(msgspec.Struct, frozen=True):
    """One dancer. She has no name if her attempts are filed under nobody."""

    person: str
    name: str
    passages: list[Passage | None]  # by section


class HeatMap(msgspec.Struct, frozen=True):
    """Each dancer counts once, by her latest whole pass through each section."""

    faults: list[str]
    sections: list[SectionInfo]
    means: list[float | None]  # the class's score in each section
    beats: list[Beat]
    lines: list[Line]
    outdated: int  # attempts left out, as they were danced before the lesson was last changed


def heat_map(attempts: Sequence[Attempt]) -> HeatMap | None:
    """From attempts at one lesson, oldest first. None if there is nothing to map."""
    if not (scored := [attempt for attempt in attempts if attempt.score is not None]):
        return None
    current = [attempt for attempt in scored if attempt.revision == scored[-1].revision]
    try:
        sections = sections_of(load_edition(scored[-1].revision))
    except BridgeError:  # a full disk kept the score, but not the lesson as it was danced
        return None
    passages: dict[str, list[Passage | None]] = {}
    verdicts: dict[tuple[int, int], list[list[bool | None]]] = defaultdict(list)
    starts: dict[tuple[int, int], float] = {}
    dancers: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in reversed(current):
        dancers[attempt.person or attempt.dancer or attempt.id].append(attempt)
    score_of = scorer(scored[-1].lesson)
    for dancer, hers in dancers.items():
        passages[dancer] = [None] * len(sections)
        assessed = ((attempt.id, assessment_of(attempt, score_of(attempt))) for attempt in hers)
        for attempt_id, result, counts in _latest_passes(assessed, len(sections)):
            passages[dancer][result.section] = Passage(attempt_id, result.status, result.score)
            for count in counts:
                verdicts[count.section, count.beat].append(_verdicts(count, result))
                starts[count.section, count.beat] = count.start

    names = {person.id: person.name for person in list_people()}
    lines = [Line(key if key in names else "", names.get(key, ""), hers) for key, hers in passages.items()]
    lines.sort(key=lambda line: (not line.name, line.name.casefold()))
    means = [_mean([each.score for each in column if each]) for column in zip(*passages.values(), strict=True)]
    beats = [
        Beat(key[0], key[1] % 8 + 1, starts[key], [_mean(fault) for fault in zip(*verdicts[key], strict=True)])
        for key in sorted(verdicts)
    ]
    return HeatMap(list(FAULTS), sections, means, beats, lines, len(scored) - len(current))


def _latest_passes(newest_first: Iterable[tuple[str, Assessment | None]], sections: int) -> Iterable[_Pass]:
    """A loop is stopped in the middle of a round, so a pass that was cut short counts only if none is whole."""
    whole: dict[int, _Pass] = {}
    cut_short: dict[int, _Pass] = {}
    for attempt, assessment in newest_first:
        for result, counts in _last_passes(assessment) if assessment else ():
            if result.status != "unseen":
                lacking = result.end - result.start - sum(count.end - count.start for count in counts)
                (whole if lacking < _SLACK else cut_short).setdefault(result.section, (attempt, result, counts))
        if len(whole) == sections:
            break
    return (cut_short | whole).values()


def _last_passes(assessment: Assessment) -> list[tuple[SectionResult, list[Count]]]:
    counts: dict[int, dict[int, Count]] = defaultdict(dict)
    for count in assessment.counts:
        counts[count.section][count.beat] = count
    results = {result.section: result for result in assessment.sections}
    return [(result, list(counts[section].values())) for section, result in results.items()]


def _verdicts(count: Count, section: SectionResult) -> list[bool | None]:
    """For each fault, whether she had it. None is unseen or left out, which is never counted as wrong."""
    if section.status != "danced":
        return [True] * len(FAULTS)
    limbs = [None if (error := count.errors.get(limb)) is None else error > WRONG for limb in LIMBS]
    return [*limbs, None if count.late_ms is None else abs(count.late_ms) > OFF_BEAT_MS]


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(sum(known) / len(known), 2) if known else None
