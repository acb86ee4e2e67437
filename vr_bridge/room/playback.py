"""A lesson's clock. Each step takes a `Playback` and gives the next, so servers that share one keep time together."""

import math

from msgspec.structs import replace

from vr_bridge.errors import BridgeError
from vr_bridge.protocol import LessonInfo, Playback

NOTICE = 0.6  # s before a count-in, in which every device hears of it
_COUNT_IN = 1.9  # s; a count-in that would be shorter has eight counts and not four


def position(playback: Playback, now: float) -> float:
    """Seconds into the lesson."""
    moved = (now - playback.time) * playback.speed if playback.phase == "playing" else 0.0
    return min(playback.position + moved, playback.end)


def when(playback: Playback, place: float) -> float:
    """The time at which a playing lesson is at `place`."""
    return playback.time + (place - playback.position) / playback.speed


def opened(before: Playback, lesson: LessonInfo | None, now: float, section: int = -1) -> Playback:
    """Ready at the start of a passage, with the speed and loop as they were."""
    blank = Playback(
        time=now, dancer=before.dancer, lesson="", speed=before.speed, loop=before.loop, round=before.round + 1
    )
    if lesson is None:
        return blank
    if section >= len(lesson.sections):
        raise BridgeError(f"{lesson.title} has {len(lesson.sections)} sections, numbered from 0.")
    start, end = (
        (0.0, lesson.duration) if section < 0 else (lesson.sections[section].start, lesson.sections[section].end)
    )
    passage = {"position": start, "cue": start, "start": start, "end": end, "section": section}
    return replace(blank, lesson=lesson.name, revision=lesson.revision, **passage)


def played(before: Playback, lesson: LessonInfo, now: float, music: str, restart: bool = False) -> Playback:
    """Counting in: to where it was paused, or else to the start of a new round."""
    going_on = before.phase in ("playing", "paused") and not restart
    if going_on and before.phase == "playing":
        return before
    cue, beat = before.position if going_on else before.start, 60 / lesson.tempo
    counts = 4 if 4 * beat / before.speed >= _COUNT_IN else 8
    return replace(
        before,
        time=now,
        phase="playing",
        position=cue - counts * beat - NOTICE * before.speed,
        cue=cue,
        counts=counts,
        music=music,
        round=before.round + (not going_on),
    )


def paused(before: Playback, lesson: LessonInfo, now: float) -> Playback:
    """At the beat that last fell, so that the next count-in is in time with the music."""
    if before.phase != "playing":
        return before
    beat = 60 / lesson.tempo
    last = lesson.first_beat + math.floor((position(before, now) - lesson.first_beat) / beat) * beat
    return replace(before, time=now, phase="paused", position=max(last, before.cue))


def stopped(before: Playback, now: float) -> Playback:
    if before.phase not in ("playing", "paused"):
        return before
    return replace(before, time=now, phase="ended", position=max(position(before, now), before.cue), replay="")


def advanced(before: Playback, lesson: LessonInfo, now: float) -> Playback:
    """As it is by now: the same, or ended, or in the next round of its loop."""
    while before.phase == "playing" and (over := when(before, before.end)) <= now:
        if not before.loop or before.replay:
            return stopped(before, over)
        before = played(before, lesson, over, before.music, restart=True)
        length = when(before, before.end) - over
        if skipped := int((now - over) // length):  # the broker's clock may have been set by years
            before = replace(before, time=over + skipped * length, round=before.round + skipped)
    return before
