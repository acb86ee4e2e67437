"""Judging each section of a pass: first whether it is there and in its place, and then how well it went."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from vr_bridge.body.arrays import Bools, Floats
from vr_bridge.body.curves import blur
from vr_bridge.coach import likeness
from vr_bridge.coach.assessment import Count, SectionResult, Status
from vr_bridge.coach.bones import TICKS, TURNING, Bones, degrees_between
from vr_bridge.coach.indices import bone_speeds, holds, lasting, measure
from vr_bridge.coach.passes import Pass
from vr_bridge.coach.terms import LIMBS, Level
from vr_bridge.formats.lesson import Lesson

LEAST_SEEN = 0.3  # of the time; with less in view, nothing is judged
_PHRASE = 4 * TICKS  # a long section is compared in pieces of about this length
_GRACE = 0.9  # a section of which this share is there is whole
_UNRECOGNISED = 10.0  # a shape under this is not the section at all
_MOST_LACKING = 0.4  # of a section that still counts as danced
_OUT_OF_PLACE = 0.6  # what is left of the score of a section danced at the wrong time
_SLIP = 1.5  # a limb that is this far out for a second is wrong, though the rest of the section be right


@dataclass
class Verdict:
    """One section of one pass, with the ticks that its result was drawn from."""

    section: int
    of: Pass
    ticks: slice
    judged: Bools  # [ticks, 5]
    lacking: Bools  # [ticks] she left it out, or stood through it
    faults: Floats  # [ticks, 5] as in `Likeness`
    seen: float
    weight: float  # ticks that were seen, or known to be left out
    shape: float
    status: Status
    level: Level

    @property
    def timing(self) -> float | None:
        if self.status in ("missing", "unseen") or not self.beats.any():
            return None
        return float(np.average(likeness.timing(np.nan_to_num(self.of.late[self.ticks]), self.level), 0, self.beats))

    @property
    def score(self) -> float:
        score = likeness.blend(self.shape, 0 if self.status == "missing" else self.timing, self.of.clocked)
        return score * (_OUT_OF_PLACE if self.status == "out_of_order" else 1)

    @cached_property
    def beats(self) -> Floats:
        """[ticks]: how much each says about timing. A held pose says nothing."""
        moving: Floats = (bone_speeds(self.of.teachers[self.ticks]).mean(2) * self.judged).mean(1) * ~self.lacking
        weights: Floats = np.clip(moving, 10, 100) - 10
        return weights

    @property
    def angles(self) -> Floats:
        """[N, 2]: degrees between her two bones and the teacher's, for each limb in each tick that was judged."""
        hers, teachers = (each.directions[self.ticks, :TURNING] for each in (self.of.hers, self.of.teachers))
        return degrees_between(hers, teachers)[self.judged]

    @property
    def wrongness(self) -> Floats:
        """[5]: above one, the limb is wrong in this section."""
        faults = np.nan_to_num(self.faults) * ~self.lacking[:, None]
        usual = faults.sum(0) / np.maximum(self.judged.sum(0), TICKS / 2)
        worst: Floats = np.maximum(usual, blur(faults, 0.4 * TICKS).max(0) / _SLIP)
        return worst


def judge(one: Pass, lesson: Lesson, parts: Bools, level: Level) -> list[Verdict]:
    edges = np.searchsorted(one.times, [(each.start - 1e-6, each.end - 1e-6) for each in lesson.sections]).tolist()
    verdicts = [_judge(n, one, slice(*span), parts, level) for n, span in enumerate(edges) if span[1] - span[0] > 3]
    danced = [verdict for verdict in verdicts if verdict.status == "danced"]
    when = np.array([np.nanmedian(one.danced_at[verdict.ticks]) for verdict in danced])
    for verdict, displaced in zip(danced, _displaced(when), strict=True):
        if displaced:
            verdict.status = "out_of_order"
    return verdicts


def _judge(section: int, one: Pass, ticks: slice, parts: Bools, level: Level) -> Verdict:
    hers, teachers, absent = one.hers[ticks], one.teachers[ticks], one.absent[ticks]
    asked = teachers.seen & parts
    judged = hers.seen & asked
    visible, faults, total = np.asarray(judged[:, :TURNING].any(1)), np.full((len(hers), TURNING), np.nan), 0.0
    for start, stop in pairwise(np.linspace(0, len(hers), max(round(len(hers) / _PHRASE), 1) + 1, dtype=int)):
        if visible[start:stop].any():
            like = likeness.compare(hers[start:stop], teachers[start:stop], judged[start:stop], level)
            faults[start:stop] = like.faults
            total += like.shape * visible[start:stop].sum()
    weight, unbent = int(visible.sum() + absent.sum()), one.unbent[ticks]
    lacking = absent | _idle(unbent, teachers, (judged & unbent.seen)[:, :TURNING])
    seen = (judged | asked & absent[:, None])[:, :TURNING].sum() / max(asked[:, :TURNING].sum(), 1)
    shape = total / max(visible.sum(), 1) * min((1 - lacking.sum() / max(weight, 1)) / _GRACE, 1)
    status: Status = "missing" if shape < _UNRECOGNISED or lacking.sum() > _MOST_LACKING * weight else "danced"
    if weight < LEAST_SEEN * len(hers):
        status, weight = "unseen", 0
    return Verdict(
        section, one, ticks, judged[:, :TURNING], lacking, faults, float(seen), weight, float(shape), status, level
    )


def _idle(hers: Bones, teachers: Bones, judged: Bools) -> Bools:
    """The ticks of each second or more in which the teacher dances and she all but stands."""
    own, asked = (
        blur((bone_speeds(each).mean(2) * judged).sum(1) / np.maximum(judged.sum(1), 1), seconds * TICKS)
        for each, seconds in ((hers, 0.08), (teachers, 0.25))
    )
    return lasting((own < np.minimum(0.25 * asked, 30)) & (asked > 15) & judged.any(1), TICKS)


def _displaced(times: Floats) -> Bools:
    """Those that some longest rising selection leaves out: both of a swap, but only the one that was moved."""
    ending, starting = np.ones((2, len(times)), int)
    for n in range(1, len(times)):
        ending[n] += ending[:n][times[:n] < times[n]].max(initial=0)
        starting[-1 - n] += starting[-n:][times[-n:] > times[-1 - n]].max(initial=0)
    among = ending + starting - 1 == ending.max(initial=0)
    displaced: Bools = ~among | (np.bincount(ending[among], minlength=len(times) + 1)[ending] > 1)
    displaced &= times.argsort() != np.arange(len(times))  # one between two that swapped is in its place
    return displaced


def weighted_median(values: Floats, weights: Floats) -> float | None:
    """None if nothing has a weight."""
    values, weights = values[weights > 0], weights[weights > 0]
    order = values.argsort()
    sums = weights[order].cumsum()
    return float(values[order][np.searchsorted(sums, sums[-1] / 2)]) if len(sums) else None


def milliseconds(seconds: float | None) -> float | None:
    return None if seconds is None or math.isnan(seconds) else float(round(1000 * seconds))


def section_result(verdict: Verdict, lesson: Lesson, credit: float) -> SectionResult:
    """`credit` scales the score."""
    section, one, ticks = lesson.sections[verdict.section], verdict.of, verdict.ticks
    about = verdict.section, section.name, section.start, section.end, verdict.status, round(verdict.seen, 2)
    if verdict.status == "unseen":
        return SectionResult(*about, None, None, None, None, None, None, [])
    marks = round(verdict.score * credit, 1), round(verdict.shape, 1)
    if verdict.status == "missing":
        return SectionResult(*about, *marks, None, None, None, None, [])
    held, wrong, in_time = holds(one.teachers[ticks]), verdict.wrongness, verdict.timing
    return SectionResult(
        *about,
        *marks,
        None if in_time is None else round(in_time, 1),
        milliseconds(weighted_median(one.late[ticks], verdict.beats)),
        measure(one, ticks, held, verdict.judged, held=True),
        measure(one, ticks, ~held, verdict.judged, held=False),
        [LIMBS[limb] for limb in np.argsort(-wrong) if wrong[limb] > 1],
    )


def counts(verdict: Verdict, lesson: Lesson, parts: Bools) -> Iterator[Count]:
    """In a missing section, every limb that counts is as wrong as can be."""
    one, section = verdict.of, lesson.sections[verdict.section]
    times, late, danced_at = (column[verdict.ticks] for column in (one.times, one.late, one.danced_at))
    lacking = verdict.lacking | (verdict.status == "missing") & verdict.judged.any(1)
    known = verdict.judged | lacking[:, None] & parts[:TURNING]
    beats = np.floor((times - lesson.first_beat) / lesson.beat + 1e-6).astype(int)
    firsts = np.flatnonzero(np.diff(beats, prepend=beats[0] - 1))
    sums = np.add.reduceat(np.where(lacking[:, None], 100, np.nan_to_num(verdict.faults)) * known, firsts)
    rows = np.add.reduceat(known.astype(int), firsts)
    faults = np.where(rows > 0, sums / np.maximum(rows, 1), np.nan)
    for first, row in zip(firsts.tolist(), faults.tolist(), strict=True):
        beat = int(beats[first])
        start = max(lesson.first_beat + beat * lesson.beat, section.start)
        end = min(lesson.first_beat + (beat + 1) * lesson.beat, section.end)
        there = verdict.status != "missing" and not math.isnan(danced_at[first])
        when = round(float(danced_at[first] - (times[first] - start) / one.speeds[verdict.ticks][first]), 3)
        lateness = milliseconds(float(late[first])) if there and verdict.judged[first].any() else None
        errors = dict(zip(LIMBS, map(likeness.limb_error, row), strict=True))
        yield Count(beat, verdict.section, round(start, 3), round(end, 3), when if there else None, lateness, errors)
