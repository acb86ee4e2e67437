"""Plain words for the dancer: what to fix, by body part and count, with what matters most first."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, stretches
from vr_bridge.body.curves import blur
from vr_bridge.coach.assessment import Assessment, Remark, SectionResult, Topic
from vr_bridge.coach.bones import TICKS, TURNING, degrees_between
from vr_bridge.coach.indices import bone_speeds, lasting
from vr_bridge.coach.sections import Verdict
from vr_bridge.coach.terms import LIMBS, Limb
from vr_bridge.formats.lesson import Lesson

_OFF_THE_BEAT = 80  # ms
_WELL_DANCED = 85
_MOST_OF_A_KIND = 5
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def advise(found: Assessment, verdicts: Sequence[Verdict], lesson: Lesson, parts: Bools) -> list[Remark]:
    """`verdicts` are those of `found.sections`."""

    def overall(text: str, topic: Topic, limb: Limb | None = None) -> Remark:
        return Remark(text, topic, found.sections[0].start, found.sections[-1].end, limb)

    if found.score is None:
        return [overall("The camera could not see enough of you to score this. Step back into full view.", "unseen")]
    remarks = []
    if all(section.status in ("missing", "unseen") for section in found.sections):
        remarks.append(overall("This did not look like the routine. Try a section at a time, slowly.", "missing"))
    else:
        remarks += _whole_sections(found.sections, "missing", "{} was left out, or too different to recognise.")
        remarks += islice(_gaps(verdicts, lesson), _MOST_OF_A_KIND)
        remarks += _whole_sections(found.sections, "out_of_order", "{} came at the wrong place in the routine.")
        if found.mirrored != lesson.mirrored:
            how = "Follow the teacher as in a mirror." if lesson.mirrored else "Use the same side as the teacher."
            remarks.append(overall(f"You danced it on the other side. {how}", "side"))
        if found.start is not None and abs(found.speed - 1) > 0.04:
            remarks.append(overall(f"You danced at {found.speed:.0%} of the teacher's speed.", "timing"))
        if found.late_ms is not None and abs(found.late_ms) >= _OFF_THE_BEAT:
            remarks.append(overall(f"You were {_off(found.late_ms)} the music.", "timing"))
        remarks += _limbs(found.sections, verdicts, lesson)
        remarks += _dragging(found)
        danced = [verdict for verdict in verdicts if verdict.status == "danced"]
        if danced and _size(danced) < 0.7:
            remarks.append(overall("Your movements were smaller than the teacher's. Make them bigger.", "size"))
    if not remarks and (found.unmarked or 0) >= _WELL_DANCED:
        remarks.append(overall("Well danced: nothing to fix.", "praise"))
    elif not any(remark.topic in ("missing", "limb") for remark in remarks) and (found.shape or 0) < _WELL_DANCED:
        # No limb is wrong, but there is more to gain: it is in the weakest limb of the weakest section.
        weakest = min((verdict for verdict in verdicts if verdict.weight), key=lambda verdict: verdict.shape)
        remarks += _limb_remark(weakest, LIMBS[weakest.wrongness.argmax()], lesson)
    elif not remarks:
        remarks.append(overall("The steps are right. Keep them more evenly on the beat.", "timing"))
    remarks += _whole_sections(found.sections, "unseen", "The camera could not see you in {}, so it was not scored.")
    seen = [verdict for verdict in verdicts if verdict.status != "unseen" and verdict.judged.any()]
    judged = sum((verdict.judged.sum(0) for verdict in seen), np.zeros(TURNING))
    shown = sum((each.of.teachers.seen[each.ticks, :TURNING][each.judged.any(1)].sum(0) for each in seen), 0 * judged)
    for limb in np.flatnonzero(parts[:TURNING] & (judged < 0.7 * shown)):
        text = f"The camera often could not see your {_words(LIMBS[limb])}. That did not count against you."
        remarks.append(overall(text, "unseen", LIMBS[limb]))
    return remarks


def _whole_sections(sections: Sequence[SectionResult], topic: Topic, sentence: str) -> list[Remark]:
    """Neighbours are named together, and a looped section once."""
    having = {section.section: section for section in sections if section.status == topic}
    remarks = []
    for start, stop in stretches(np.isin(np.arange(max(having, default=0) + 1), list(having)))[:_MOST_OF_A_KIND]:
        run = [having[number] for number in range(start, stop)]
        names = [(f"Everything from {run[0].name} to {run[-1].name}", run[0], run[-1])]
        for name, first, last in names if len(run) > 2 else [(each.name, each, each) for each in run]:
            text = sentence.format(name).replace("in Everything", "in anything")
            remarks.append(Remark(text, topic, first.start, last.end))
    return remarks


def _gaps(verdicts: Sequence[Verdict], lesson: Lesson) -> Iterator[Remark]:
    """Passages left out of sections that are otherwise there."""
    for verdict in verdicts:
        if verdict.status in ("danced", "out_of_order"):
            for start, stop in stretches(lasting(verdict.lacking, TICKS)):
                begins, ends = verdict.of.times[verdict.ticks][[start, stop - 1]].round(2).tolist()
                yield Remark(f"{_where(lesson, verdict.section, begins, ends)}: left out.", "missing", begins, ends)


def in_round_figures(ms: float) -> str:
    """How far off the beat, either way. Halves go up, as they do on the pages."""
    tens = int(abs(ms) / 10 + 0.5)
    return f"{10 * tens} ms" if tens < 100 else f"{int(abs(ms) / 100 + 0.5) / 10} s"


def _off(late_ms: float) -> str:
    return f"about {in_round_figures(late_ms)} {'behind' if late_ms > 0 else 'ahead of'}"


def _words(limb: Limb) -> str:
    return "upper body" if limb == "trunk" else limb.replace("_", " ")


def _dragging(found: Assessment) -> Iterator[Remark]:
    """The section that strays furthest from her usual place on the beat."""
    timed = [(each.late_ms, each) for each in found.sections if each.status == "danced" and each.late_ms is not None]
    if timed:
        late, section = max(timed, key=lambda pair: abs(pair[0] - (found.late_ms or 0)))
        if min(abs(late), abs(late - (found.late_ms or 0))) >= _OFF_THE_BEAT:
            yield Remark(f"In {section.name} you were {_off(late)} the music.", "timing", section.start, section.end)


def _size(verdicts: Sequence[Verdict]) -> float:
    """How far her bones travelled, over how far the teacher's did."""
    own, asked = np.sum(
        [[bone_speeds(b[v.ticks])[v.judged].sum() for b in (v.of.hers, v.of.teachers)] for v in verdicts], 0
    )
    return float((own + 1) / (asked + 1))


def _limbs(sections: Sequence[SectionResult], verdicts: Sequence[Verdict], lesson: Lesson) -> list[Remark]:
    """The worst pass of each wrong limb in each section. Every limb gets a remark before any gets a second."""
    wrong = [(verdict, limb) for each, verdict in zip(sections, verdicts, strict=True) for limb in each.wrong_limbs]
    wrong.sort(key=lambda pair: -np.nansum(pair[0].faults[:, LIMBS.index(pair[1])]))
    told: list[tuple[int, Limb]] = []
    chosen = []
    for verdict, limb in wrong:
        before = sum(limb == other for _, other in told)
        if (verdict.section, limb) not in told and before < _MOST_OF_A_KIND:
            chosen.append((before, verdict, limb))
            told.append((verdict.section, limb))
    chosen.sort(key=lambda entry: entry[0])
    return [remark for _, verdict, limb in chosen[:_MOST_OF_A_KIND] for remark in _limb_remark(verdict, limb, lesson)]


def _limb_remark(verdict: Verdict, limb: Limb, lesson: Lesson) -> Iterator[Remark]:
    """On the counts in which it was worst, if it was seen in them."""
    column = LIMBS.index(limb)
    faults = blur(np.nan_to_num(verdict.faults[:, column]) * ~verdict.lacking, 0.15 * TICKS)
    start, stop = max(stretches(faults >= min(1.0, 0.7 * faults.max())), key=lambda span: faults[slice(*span)].sum())
    ticks = np.arange(start, stop)[verdict.judged[start:stop, column]] + verdict.ticks.start
    if len(ticks):
        hers, teachers = (each.directions[ticks, column] for each in (verdict.of.hers, verdict.of.teachers))
        begins, ends = verdict.of.times[ticks[[0, -1]]].round(2).tolist()
        text = f"{_where(lesson, verdict.section, begins, ends)}: {_correction(limb, hers, teachers)}."
        yield Remark(text, "limb", begins, ends, limb)


def _where(lesson: Lesson, number: int, start: float, end: float) -> str:
    return f"{lesson.sections[number].name}, {_counts(lesson, number, start, end)}"


def _counts(lesson: Lesson, number: int, start: float, end: float) -> str:
    """As a teacher calls them, in eights."""
    section, half = lesson.sections[number], lesson.beat / 2
    opening, closing = lesson.beat_at(section.start + half), lesson.beat_at(section.end - half)
    first, last = (min(max(lesson.beat_at(time), opening), closing) for time in (start, end))
    if (first, last) == (opening, closing):
        return "all through"

    def eight(beat: int) -> str:
        if opening // 8 == closing // 8:
            return ""
        index = beat // 8 - opening // 8
        return f" of the {_ORDINALS[index]} eight" if index < len(_ORDINALS) else f" of eight number {index + 1}"

    if first == last:
        return f"count {first % 8 + 1}{eight(first)}"
    if first // 8 == last // 8:
        return f"counts {first % 8 + 1} to {last % 8 + 1}{eight(first)}"
    return f"count {first % 8 + 1}{eight(first)} to count {last % 8 + 1}{eight(last)}"


def _correction(limb: Limb, hers: Floats, teachers: Floats) -> str:
    """From the directions [N, 6] of a limb's two bones."""
    part, miss = _words(limb), teachers - hers
    if hers.std(0).sum() < 0.4 * teachers.std(0).sum() and miss.std(0).sum() > 0.3:
        return f"your {part} hardly moved, and the teacher's does"
    if limb == "trunk":
        left, _, forward = miss[:, :3].mean(0)
        if max(abs(left), abs(forward)) < 0.15:
            return "let your shoulders turn and tilt as the teacher's do"
        if abs(left) > abs(forward):
            return f"take your {part} more to the {'left' if left > 0 else 'right'}"
        return f"take your {part} further {'forward' if forward > 0 else 'back'}"
    reach = (miss[:, :3] + miss[:, 3:]) / 2 * (1 if limb.startswith("left") else -1, 1, 1)
    shift = reach.mean(0)
    bend = np.mean(_bend(teachers) - _bend(hers))
    if abs(bend) > 25 and np.radians(abs(bend)) / 2 > np.abs(shift).max():
        joint = part.replace("arm", "elbow").replace("leg", "knee")
        return f"bend your {joint} more" if bend > 0 else f"straighten your {joint}"
    if np.linalg.norm(shift) < 0.5 * np.linalg.norm(reach, axis=1).mean():
        return f"your {part} took a different path from the teacher's"
    axis = int(np.abs(shift).argmax())
    ways = ("further out", "further in"), ("higher", "lower"), ("further forward", "further back")
    return f"take your {part} {ways[axis][int(shift[axis] < 0)]}"


def _bend(directions: Floats) -> Floats:
    return degrees_between(directions, np.roll(directions, 3, 1))[:, 0]
