"""Proposing the beat, the sections and the key poses of a routine from its movement."""

from dataclasses import replace

import numpy as np

from vr_bridge.body.arrays import Floats, length
from vr_bridge.body.curves import blur
from vr_bridge.body.motion import Motion
from vr_bridge.coach.bones import RATE, TURNING, Bones, Track
from vr_bridge.coach.indices import bone_speeds
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import SHORTEST_SECTION, Lesson, Section, check_duration, check_tempo
from vr_bridge.learn.lesson_beat import Beat, find_beat

_PHRASE = 3.5  # s; the length of a section that is only for scoring
_MOST_TO_LEARN = 12  # sections, until they reach four eights each
_KEY_POSES = 3  # at most, in an eight
_APART = 0.5  # how far a key pose is from the others of its section, over all ten directions


def as_reference(motion: Motion) -> Lesson:
    """A take to score against, as it is: no music, and sections short enough to say what was left out."""
    check_duration(float(motion.times[-1] - motion.times[0]))
    motion = replace(motion, times=motion.times - motion.times[0])
    bones = sample(motion)
    beat = beat_of(bones)
    return Lesson("Reference", motion, beat.tempo, *_propose(bones, beat, _PHRASE * beat.tempo / 60, 0.1))


def outline(title: str, motion: Motion, beat: Beat) -> Lesson:
    """A lesson with sections of whole eights where the movement allows, and no music yet."""
    bones = sample(motion)
    eights = len(bones) / RATE * beat.tempo / 60 / 8
    counts = 8 * next((size for size in (1, 2) if eights <= size * _MOST_TO_LEARN), 4)
    first_beat, sections = _propose(bones, beat, counts, 1.0)
    return Lesson(title, motion, beat.tempo, first_beat, sections, key_poses(bones, sections, beat.tempo))


def sample(motion: Motion) -> Bones:
    """Of a take that starts at time 0."""
    bones = Track(motion).sample(np.arange(int(motion.times[-1] * RATE + 1e-6) + 1) / RATE)
    if bones.seen[:, :TURNING].any(1).sum() < RATE / 2:
        raise BridgeError("The teacher is hardly ever in view.")
    return bones


def beat_of(bones: Bones, tempo: float | None = None) -> Beat:
    """Dancers arrive on the beat: it falls where they slow down most."""
    if tempo is not None:
        check_tempo(tempo)
    return find_beat(-np.sqrt(_pace(bones)), RATE, tempo, halves=False)


def key_poses(bones: Bones, sections: tuple[Section, ...], tempo: float) -> tuple[float, ...]:
    """The moments of rest in each section that are least like one another, and least like its average."""
    pace, shapes = blur(_pace(bones), 1.5), bones.directions[:, :TURNING].reshape(len(bones), -1)
    edged = np.pad(pace, 1, constant_values=np.inf)
    rests, chosen = np.flatnonzero((pace <= edged[:-2]) & (pace <= edged[2:])), []
    for section in sections:
        start, stop = round(section.start * RATE), round(section.end * RATE)
        own = rests[slice(*np.searchsorted(rests, [start, stop]))]
        own = own if len(own) else np.array([start + pace[start:stop].argmin()])
        apart = length(shapes[own] - shapes[start:stop].mean(0))[:, 0]
        for nth in range(max(round(_KEY_POSES * (section.end - section.start) * tempo / 480), 1)):
            if nth and apart.max() < _APART:
                break
            chosen.append(int(own[apart.argmax()]))
            apart = np.minimum(apart, length(shapes[own] - shapes[chosen[-1]])[:, 0])
    return tuple(frame / RATE for frame in sorted(chosen))


def _pace(bones: Bones) -> Floats:
    pace: Floats = (bone_speeds(bones).mean(2) * bones.seen[:, :TURNING]).mean(1)
    return pace


def _propose(bones: Bones, beat: Beat, counts: float, in_eights: float) -> tuple[float, tuple[Section, ...]]:
    """Count 1, and sections of about so many `counts`. `in_eights` is how much it matters that they start on it.

    Standing about for more than two seconds, before the dancing or after it, belongs to no section.
    """
    seconds, period = (len(bones) - 1) / RATE, 60 / beat.tempo
    pace = blur(_pace(bones), 0.15 * RATE)
    moving = np.flatnonzero(pace >= 0.2 * np.percentile(pace, 90)) / RATE
    start, end = moving[0] if moving[0] > 2 else 0.0, moving[-1] if moving[-1] < seconds - 2 else seconds
    if end - start < 2:
        start, end = 0.0, seconds
    first = beat.first + 4 * period * max(np.ceil((start - beat.first) / period / 4 - 0.5), 0)
    first = float(first if first <= seconds else 0.0)
    beats = np.arange(np.ceil((start + SHORTEST_SECTION - first) / period), (end - SHORTEST_SECTION - first) / period)
    edges = np.concatenate([[start], first + beats * period, [end]])
    worth = np.pad(_novelty(bones, edges[1:-1]) + in_eights * ((beats % 8 == 0) + 0.5 * (beats % 4 == 0) - 1.5), 1)

    totals, previous = np.zeros(len(edges)), np.zeros(len(edges), int)
    for edge in range(1, len(edges)):
        options = np.arange(max(edge - round(3 * counts) - 2, 0), edge)
        spans = edges[edge] - edges[options]
        gains = totals[options] - 4 * np.log(spans / period / counts) ** 2 - 1e6 * (spans < SHORTEST_SECTION + 0.01)
        totals[edge], previous[edge] = gains.max() + worth[edge], options[gains.argmax()]
    cuts = [len(edges) - 1]
    while cuts[-1]:
        cuts.append(int(previous[cuts[-1]]))
    times = edges[cuts[::-1]].round(3).tolist()
    return first, tuple(Section(f"Part {n}", times[n - 1], times[n]) for n in range(1, len(times)))


def _novelty(bones: Bones, times: Floats) -> Floats:
    """How much the two seconds after each time differ from the two before, in pose and in pace. Zero is as usual."""
    if not len(times):
        return times
    traits = np.hstack([bones.directions[:, :TURNING].reshape(len(bones), -1), np.abs(bones.velocity).sum(2) / 15])
    sums, rows = np.cumsum(traits, 0, float), np.rint(times * RATE).astype(int)
    low, high = np.maximum(rows - 2 * RATE, 0), np.minimum(rows + 2 * RATE, len(bones) - 1)
    change = length(
        (sums[high] - sums[rows]) / (high - rows)[:, None] - (sums[rows] - sums[low]) / (rows - low)[:, None]
    )
    novelty: Floats = (change[:, 0] - change.mean()) / (change.mean() + 0.05)
    return novelty
