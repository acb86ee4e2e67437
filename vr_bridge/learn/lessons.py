"""Making a lesson from a video, a motion file, a take or a composed routine, and cutting one shorter."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.motion import Motion
from vr_bridge.body.report import Report, unreported
from vr_bridge.body.retarget import resample, standardize
from vr_bridge.coach.bones import LONGEST_GAP
from vr_bridge.edit.compose import Routine
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import (
    LONGEST_NAME,
    RATE,
    SHORTEST_SECTION,
    Lesson,
    Section,
    check_duration,
    check_name,
    check_tempo,
)
from vr_bridge.formats.motion import MOTION_SUFFIXES
from vr_bridge.formats.music import SAMPLE_RATE, decode_music, encode_music, extract_music, has_sound
from vr_bridge.formats.openpose import is_openpose
from vr_bridge.learn.lesson_beat import HEARING_RATE, backing, find_beat, onsets
from vr_bridge.learn.lesson_outline import beat_of, outline, sample
from vr_bridge.pipeline.settings import Settings
from vr_bridge.pipeline.takes import read_take

_CLEAR_BEAT = 0.15  # with less of a pulse in the sound, the beat is taken from the dancing
_SILENCE = 1e-3


def make_lesson(
    source: Motion | Path,
    title: str,
    music: Path | None = None,
    *,
    tempo: float | None = None,
    mirrored: bool = False,
    settings: Settings | None = None,
    report: Report = unreported,
) -> Lesson:
    """The music is `music`, which starts with the take; or else a video's own sound; or else a beat made to fit.

    No picture is kept. The tempo, unless given, and the sections and key poses are proposals.
    """
    check_name("A lesson's title", title)
    if tempo is not None:
        check_tempo(tempo)
    if music and not has_sound(music):
        raise BridgeError(f"The music, {music.name}, has no sound in it.")
    take = read_take(source, settings, report=report) if isinstance(source, Path) else source
    if not music and isinstance(source, Path) and source.suffix.lower() not in MOTION_SUFFIXES:
        music = source if not is_openpose(source) and has_sound(source) else None
    teacher, skipped = _teacher(take)
    seconds = float(teacher.times[-1])

    sound, beat = extract_music(music, skipped, seconds) if music else b"", None
    if sound and np.abs(heard := decode_music(sound, HEARING_RATE)).max() > _SILENCE:
        beat = find_beat(*onsets(heard), tempo)
    else:
        sound = b""
    if not beat or beat.clarity < _CLEAR_BEAT:
        beat = beat_of(sample(teacher), tempo)
    lesson = outline(title, teacher, beat)
    sound = sound or encode_music(backing(lesson.tempo, lesson.first_beat, seconds, SAMPLE_RATE))
    return replace(lesson, mirrored=mirrored, music=sound)


def routine_lesson(routine: Routine, names: Sequence[str], title: str, music: Path | None) -> Lesson:
    """With a section for each clip, under its name. A clip too short for one goes with the next."""
    lesson = make_lesson(routine.motion, _fit_to_show(title), music)
    ends = [(end + start) / 2 for (_, end), (start, _) in pairwise(routine.spans)] + [lesson.duration]
    sections, start = [], 0.0
    for number, (name, end) in enumerate(zip(names, ends, strict=True), 1):
        if end - start > SHORTEST_SECTION:
            sections.append(Section(_fit_to_show(f"{number}. {name}"), start, end))
            start = end
    return replace(lesson, sections=tuple(sections))


def trim(lesson: Lesson, start: float, end: float) -> Lesson:
    """Only the part between two times, with its music, counts and sections."""
    if not 0 <= start < end <= lesson.duration + 0.05:
        raise BridgeError(f"Cannot keep {start:g} to {end:g} s of a lesson that lasts {lesson.duration:.2f} s.")
    motion = lesson.motion[round(start * RATE) : round(end * RATE) + 1]
    check_duration((len(motion) - 1) / RATE)
    start, seconds = float(motion.times[0]), (len(motion) - 1) / RATE
    spans = [(each.name, max(each.start - start, 0.0), min(each.end - start, seconds)) for each in lesson.sections]
    sections = tuple(Section(*span) for span in spans if span[2] - SHORTEST_SECTION >= span[1])
    first = lesson.first_beat - start
    first += 8 * lesson.beat * max(math.ceil(-first / (8 * lesson.beat) - 1e-3), 0)
    return replace(
        lesson,
        motion=_from_the_origin(replace(motion, times=np.arange(len(motion)) / RATE), 0.0),
        first_beat=max(first, 0.0) if first <= seconds else first % lesson.beat,
        sections=sections or (Section("Part 1", 0.0, seconds),),
        key_poses=tuple(time - start for time in lesson.key_poses if 0 <= time - start <= seconds),
        music=lesson.music and extract_music(lesson.music, start, seconds),
    )


def _teacher(take: Motion) -> tuple[Motion, float]:
    """The take as a lesson holds it, and the seconds at its start that had nobody in them."""
    seen = standardize(take)
    if not len(seen):
        raise BridgeError("The teacher is never in view with both arms and both legs.")
    check_duration(float(seen.times[-1] - seen.times[0]))
    even = resample(seen, RATE)
    assert even.rotations is not None
    # What the camera only guessed of the teacher is shown, but nobody is marked against it.
    after = np.minimum(np.searchsorted(seen.times, even.times), len(seen) - 1)
    guessed = np.zeros(even.positions.shape[:2], bool)
    guessed[(np.diff(seen.times, prepend=seen.times[0]) > LONGEST_GAP)[after]] = True
    if take.inferred is not None:
        guessed |= take.inferred[np.searchsorted(take.times, seen.times[after])]
    # Her front is the way that she mostly faces or, if she turns all the time, the way that she starts.
    facing = np.exp(1j * rot.heading(rot.from_quaternions(even.rotations[:, 0])))
    front = float(np.angle(facing.mean() if abs(facing.mean()) > 0.4 else facing[0]))
    teacher = replace(even, times=np.arange(len(even)) / RATE, inferred=guessed)
    return _from_the_origin(teacher, front), float(seen.times[0] - take.times[0])


def _from_the_origin(motion: Motion, front: float) -> Motion:
    assert motion.rotations is not None
    turn, rotations = rot.about("y", -front), motion.rotations.copy()
    rotations[:, 0] = rot.to_quaternions(turn @ rot.from_quaternions(rotations[:, 0]))
    positions = (motion.positions - motion.positions[0, 0] * (1, 0, 1)) @ turn.T
    return replace(motion, positions=positions, rotations=rotations)


def _fit_to_show(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name)[:LONGEST_NAME]
