"""The score of a finished attempt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from vr_bridge.body.arrays import Bools
from vr_bridge.body.motion import Motion
from vr_bridge.coach import likeness, passes, sections
from vr_bridge.coach.assessment import Assessment, Remark, SectionResult
from vr_bridge.coach.bones import RATE, STEP, Bones, Track
from vr_bridge.coach.feedback import advise
from vr_bridge.coach.scale import on_scale
from vr_bridge.coach.terms import Allowance, Play
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import LONGEST, Lesson

_OTHER_SIDE = 0.8  # what is left of the score of the right steps on the wrong side
_OTHER_SPEED = 0.3  # the most that a speed of her own choosing costs


@dataclass(frozen=True)
class _Reading:
    """The attempt, taken as danced on one side."""

    mirrored: bool
    credit: float
    verdicts: list[sections.Verdict]
    found: passes.Found | None

    @property
    def merit(self) -> float:
        weights = [verdict.weight for verdict in self.verdicts]
        return self.credit * float(np.dot([verdict.score for verdict in self.verdicts], weights)) / max(sum(weights), 1)


def teacher_bones(lesson: Lesson) -> Bones:
    """A row for each sample of the lesson, on the side that the dancer is asked to use."""
    bones = Track(lesson.motion).sample(np.arange(int(lesson.duration * RATE + 1.01)) / RATE)
    return bones.mirrored() if lesson.mirrored else bones


def score(
    attempt: Motion, lesson: Lesson, plays: Sequence[Play] = (), allowance: Allowance | None = None
) -> Assessment:
    """Judge what was asked in `plays`. With none, the whole lesson is asked, and her start and speed are found.

    Frames that are NaN or absent are "could not see", and time after the last frame is "did not dance".
    """
    allowance = allowance or Allowance()
    if not len(attempt):
        return _nothing(lesson, plays, "The camera did not see you at all.")
    first, last = float(attempt.times[0]), float(attempt.times[-1])
    if not plays and last - first > 2 * LONGEST:
        raise BridgeError(f"An attempt lasts up to two hours, and this one lasts {(last - first) / 3600:.3g}.")
    track, teacher, parts = Track(attempt), teacher_bones(lesson)[::STEP], likeness.counted_parts(allowance)

    def read(wanted: Bones, mirrored: bool, credit: float) -> _Reading:
        if plays:
            each, found = list(passes.played(track, last, wanted, plays, parts)), None
        else:
            only, found = passes.searched(track, first, last, wanted, parts)
            each, credit = [only], credit * (1 - _OTHER_SPEED * min(abs(float(np.log2(found.speed))), 1))
        verdicts = [verdict for one in each for verdict in sections.judge(one, lesson, parts, allowance.level)]
        return _Reading(mirrored, credit, verdicts, found)

    reading = read(teacher, lesson.mirrored, 1.0)
    if not reading.verdicts:
        return _nothing(lesson, plays, "Too little of the lesson was played to score.")
    if reading.merit < 100 * _OTHER_SIDE:
        reading = max(reading, read(teacher.mirrored(), not lesson.mirrored, _OTHER_SIDE), key=lambda r: r.merit)
    speed = reading.found.speed if reading.found else max(plays, key=lambda play: play.end - play.start).speed
    assessment = _sum_up(reading, speed, lesson, parts)
    return msgspec.structs.replace(assessment, feedback=advise(assessment, reading.verdicts, lesson, parts))


def _nothing(lesson: Lesson, plays: Sequence[Play], why: str) -> Assessment:
    speed, said = float(plays[0].speed) if plays else 1.0, [Remark(why, "unseen", 0.0, lesson.duration)]
    return Assessment(None, None, None, None, None, 0.0, lesson.mirrored, None, speed, None, [], [], [], said, [], [])


def _sum_up(reading: _Reading, speed: float, lesson: Lesson, parts: Bools) -> Assessment:
    verdicts, found = reading.verdicts, reading.found
    results = [sections.section_result(verdict, lesson, reading.credit) for verdict in verdicts]
    weights, ticks = np.array([(verdict.weight, len(verdict.judged)) for verdict in verdicts]).T
    enough = weights.sum() >= sections.LEAST_SEEN * ticks.sum()

    def mean(values: list[float | None]) -> float | None:
        known = np.array([value is not None for value in values])
        total = np.dot([value or 0 for value in values], weights)
        return round(float(total / weights[known].sum()), 2) if enough and known.any() else None

    def marked(result: SectionResult) -> SectionResult:
        if result.score is None:
            return result
        return msgspec.structs.replace(result, score=on_scale(result.score, lesson.marks))

    danced = [verdict for verdict in verdicts if verdict.status == "danced"]
    late = None
    if enough and danced and (found is None or found.on_the_clock):
        lateness = np.concatenate([verdict.of.late[verdict.ticks] for verdict in danced])
        late = sections.weighted_median(lateness, np.concatenate([verdict.beats for verdict in danced]))
    angles = np.concatenate([verdict.angles for verdict in verdicts])
    unmarked = mean([verdict.score * reading.credit if verdict.weight else None for verdict in verdicts])
    return Assessment(
        score=None if unmarked is None else on_scale(unmarked, lesson.marks),
        unmarked=unmarked,
        shape=mean([result.shape for result in results]),
        timing=mean([result.timing for result in results]),
        late_ms=sections.milliseconds(late),
        seen=round(float(np.average([verdict.seen for verdict in verdicts], 0, ticks)), 2),
        mirrored=reading.mirrored,
        start=round(found.start, 3) if found else None,
        speed=round(float(speed), 3),
        angle_degrees=round(float(angles.mean()), 1) if len(angles) else None,
        missing=list(dict.fromkeys(result.name for result in results if result.status == "missing")),
        out_of_order=list(dict.fromkeys(result.name for result in results if result.status == "out_of_order")),
        wrong_limbs=[limb for limb, _ in Counter(limb for r in results for limb in r.wrong_limbs).most_common()],
        feedback=[],
        sections=[marked(result) for result in results],
        counts=[count for verdict in verdicts for count in sections.counts(verdict, lesson, parts)],
    )
