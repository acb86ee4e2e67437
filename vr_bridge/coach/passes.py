"""An attempt laid beside the teacher, tick by tick, once for each time that the music went through."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Bools, Floats
from vr_bridge.coach import alignment
from vr_bridge.coach.bones import RATE, STEP, TICKS, Bones, Track
from vr_bridge.coach.terms import Play

LATEST = 0.6  # s; with no clock, a greater difference is in when the recording began, and not in her dancing
_MARGIN = TICKS  # of the attempt before and after the music, for a dancer who is early or late
_SEAMLESS = 0.1  # s of the lesson between two plays that are one pass


@dataclass(frozen=True)
class Pass:
    """Each array has a row for each tick of the teacher."""

    times: Floats  # seconds into the lesson
    teachers: Bones
    hers: Bones
    unbent: Bones  # hers again, at an even pace
    absent: Bools  # she was there to be seen, or had stopped, and nothing in the attempt stands for this tick
    danced_at: Floats  # on the clock of the poses; NaN where it has no place in the attempt
    late: Floats  # seconds of real time; NaN likewise
    speeds: Floats
    clocked: bool = True  # it is known when the music played


@dataclass(frozen=True)
class Found:
    """How an attempt with no clock lies against the lesson."""

    start: float
    speed: float
    on_the_clock: bool  # its own timestamps follow the lesson's, so that being late means something


def played(track: Track, last: float, teacher: Bones, plays: Sequence[Play], parts: Bools) -> Iterator[Pass]:
    """`teacher` has a row for each tick of the lesson, and `last` is when the attempt ends."""
    for chain in _chains(plays):
        first, stop = max(math.ceil(chain[0].start * TICKS), 0), min(math.ceil(chain[-1].end * TICKS), len(teacher))
        if stop - first < 2:
            continue
        times = np.arange((first - _MARGIN) * STEP, (stop + _MARGIN) * STEP) / RATE
        ats, starts, speeds = np.array([(play.at, play.start, play.speed) for play in chain]).T
        which = np.maximum(np.searchsorted(starts, times, "right") - 1, 0)
        at = ats[which] + (times - starts[which]) / speeds[which]
        hers, wanted = track.sample(at), teacher[first:stop]
        signs = _signatures(hers, wanted, parts)
        samples = alignment.sharpen(alignment.place(*signs, _MARGIN), hers, wanted, parts).samples
        due = (np.arange(len(wanted)) + _MARGIN) * STEP
        danced_at = np.interp(samples, np.arange(len(at)), at)
        samples[danced_at > last + 1 / TICKS] = np.nan
        absent = np.isnan(samples) & (hers.seen[due].any(1) | (at[due] > last))
        danced_at[np.isnan(samples)] = np.nan
        speed, unbent = speeds[which[due]], hers.at(alignment.steadied(samples))
        yield Pass(
            times[due], wanted, hers.at(samples), unbent, absent, danced_at, (samples - due) / RATE / speed, speed
        )


def searched(track: Track, first: float, last: float, teacher: Bones, parts: Bools) -> tuple[Pass, Found]:
    """For an attempt from `first` to `last` that may have begun at any time, and gone at any speed."""

    def sampled(speed: float) -> Bones:
        return track.sample(first + np.arange(max(int((last - first) * RATE * speed + 1.01), 2)) / RATE / speed)

    hers = sampled(1)
    signs = _signatures(hers, teacher, parts)
    if (speed := alignment.find_speed(*signs)) != 1:
        hers = sampled(speed)
        signs = _signatures(hers, teacher, parts)
    begins = alignment.find_start(*signs, -first * TICKS * speed if first < LATEST else 0)
    placing = alignment.sharpen(alignment.place(*signs, begins), hers, teacher, parts)
    times, danced = np.arange(len(teacher)) / TICKS, hers.at(placing.samples)
    danced_at, placed = first + placing.samples / RATE / speed, placing.runs >= 0
    due = np.arange(len(teacher)) + begins
    hidden = (due >= 0) & (due * STEP < len(hers)) & ~hers.seen.take(due * STEP, 0, mode="clip").any(1)

    # Her longest run sets the clock. A run that is far from it, as after a passage left out, keeps its own.
    late, found = danced_at - times / speed, Found(first, speed, False)
    if placed.any():
        main = placing.runs == np.bincount(placing.runs[placed]).argmax()
        if speed != 1 and main.sum() > TICKS:
            speed = 1 / float(np.clip(np.polyfit(times[main], danced_at[main], 1)[0], 0.9 / speed, 1.1 / speed))
            late = danced_at - times / speed
        starts = {run: float(np.median(late[placing.runs == run])) for run in np.unique(placing.runs[placed])}
        start = starts[placing.runs[main][0]]
        origins = [origin for origin in (0.0, first) if speed == 1 and abs(start - origin) < LATEST]
        origin = origins[0] if origins else start
        for run, own in starts.items():
            late[placing.runs == run] -= origin if abs(own - origin) < LATEST else own
        found = Found(start, speed, bool(origins))
    unbent = hers.at(alignment.steadied(placing.samples))
    absent, speeds = ~placed & ~hidden, np.full(len(times), speed)
    return Pass(times, teacher, danced, unbent, absent, danced_at, late, speeds, clocked=False), found


def _signatures(hers: Bones, teacher: Bones, parts: Bools) -> tuple[Floats, Floats]:
    """Of the parts that both show, so that a limb that is out of the picture all along weakens no match."""
    shown = parts & (hers.seen.sum(0) >= 0.3 * hers.seen.sum(0).max()) & teacher.seen.any(0)
    return alignment.signature(hers[::STEP], shown), alignment.signature(teacher, shown)


def _chains(plays: Sequence[Play]) -> list[list[Play]]:
    """Plays that carry on from one another, after a pause or at another speed, belong to one pass."""
    chains: list[list[Play]] = []
    for play in plays:
        if chains and abs(play.start - chains[-1][-1].end) < _SEAMLESS and play.start >= chains[-1][-1].start:
            chains[-1].append(play)
        else:
            chains.append([play])
    return chains
