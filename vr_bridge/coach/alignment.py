"""Which moment of an attempt dances which moment of the lesson.

Dynamic time warping in which a path may also leap, at a price, so that it can follow a dancer who leaves a passage
out, repeats it or dances it in the wrong place. Time and memory grow in step with the length of the take.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vr_bridge.body.arrays import Bools, Floats, Ints, length
from vr_bridge.body.curves import blur
from vr_bridge.coach.bones import RATE, STEP, TICKS, TURNING, Bones
from vr_bridge.coach.likeness import movement

_CARRIAGE = round(1.7 * TICKS)  # ticks either way; slower movement is how she carries herself
_CHANCE = 0.1  # a cosine below this says nothing
_BEND = 0.13  # the price of gaining or losing a tick, in ticks of perfect match
_LEAP = 0.35 * TICKS
_EDGE = 3  # ticks
_CLEARLY_BETTER = 0.3
_ON_TIME = 0.04  # what a tick earns for being near its expected place
_NEAR = 0.5 * TICKS
_CELLS, _LEAST_REACH = 16_000_000, 30 * TICKS  # a long take is searched only so far from the expected place
_SPEEDS = 1.03 ** np.arange(-27, 19)
_EXCERPT, _EXCERPTS = 9 * TICKS, 3
_CONVINCING = 0.07  # how much better another speed must fit than the teacher's own
_UNLIKELY = 0.2  # the share of its fit that half or double speed forfeits
_SAME_LENGTH = 0.05  # in favour of the speed at which the attempt is just as long as the lesson


@dataclass(frozen=True)
class Placing:
    """For each tick of the teacher."""

    samples: Floats  # where the attempt has it; NaN if the attempt has no room for it
    runs: Ints  # ticks with one number were danced without a leap


def signature(ticks: Bones, parts: Bools) -> Floats:
    """[ticks, channels], of length up to one: the product of two says how alike they move, in these `parts`."""
    seen = ticks.seen & parts
    moves = movement(_less_usual(ticks.directions, seen), ticks.velocity * seen[..., None])
    # Each part gets the same say, however large its movement, unless it is all but still.
    moves /= np.sqrt(np.vecdot(moves, moves).sum(2) / np.maximum(seen.sum(0), 1)[:, None] + 1)[..., None, None]
    moves /= (length(moves) ** 2 + 0.3) ** 0.3
    flat = moves.transpose(2, 0, 1, 3).reshape(len(ticks), -1)
    scaled: Floats = flat / np.sqrt(length(flat) ** 2 + 1)
    return scaled


def find_speed(hers: Floats, teachers: Floats) -> float:
    """How fast she danced beside the teacher, from two signatures."""
    size = min(len(hers), _EXCERPT)
    count = min(math.ceil(len(hers) / size - 0.4), _EXCERPTS)
    shifts = np.rint(_SPEEDS[:, None] * np.arange(size)).astype(int)
    margin, rows, fits = int(shifts.max()), np.arange(size), np.zeros(len(_SPEEDS))
    for middle in (np.arange(count) + 0.5) * len(hers) / count:
        start = int(np.clip(middle - size / 2, 0, len(hers) - size))
        alike = np.pad(hers[start : start + size] @ teachers.T, ((0, 0), (margin, margin)))
        diagonals = sliding_window_view(alike, len(teachers) + margin, axis=1)
        fits += [diagonals[rows, shift].sum(0).max() for shift in shifts]
    fits *= _SPEEDS**0.3 / (size * count)  # or a slow reading would win by fitting more of her into the lesson
    fits *= 1 - _UNLIKELY * np.abs(np.log2(_SPEEDS))
    fits[np.abs(np.log(_SPEEDS * len(hers) / len(teachers))) < 0.04] += _SAME_LENGTH
    fits[_SPEEDS == 1] += _CONVINCING
    return float(_SPEEDS[fits.argmax()])


def find_start(hers: Floats, teachers: Floats, expected: float) -> int:
    """The tick of the attempt at which the lesson begins. Of starts that fit alike, one near `expected` wins."""
    size = 1 << (len(hers) + len(teachers)).bit_length()
    spectrum = np.vecdot(np.fft.rfft(teachers, size, 0), np.fft.rfft(hers, size, 0))
    starts = np.arange(1 - len(teachers), len(hers))
    fits = np.fft.irfft(spectrum, size)[starts]
    near = np.exp(-0.5 * ((starts - expected) / _NEAR) ** 2)
    return int(starts[(fits + near * (_ON_TIME * min(len(hers), len(teachers)) + 0.1 * fits.max())).argmax()])


def place(hers: Floats, teachers: Floats, start: int) -> Placing:
    """From two signatures, and the tick of the attempt at which the lesson is expected to begin."""
    ticks, leaps, earned = _path(hers, teachers, start)
    samples, runs, fits = np.full(len(teachers), np.nan), np.full(len(teachers), -1), np.zeros(len(teachers))
    stretches = list(pairwise([0, *leaps, len(hers)]))
    # Where she danced a passage twice, the longer run has it, unless the other is clearly better there.
    for run, (first, stop) in enumerate(sorted(stretches, key=lambda span: -earned[span[0] : span[1]].sum())):
        own = np.arange(first, stop)
        # A path lingers on the lesson's first and last ticks while she stands before and after it.
        inner = own[(ticks[own] >= _EDGE) & (ticks[own] < len(teachers) - _EDGE)]
        held = np.clip(own, inner[0], inner[-1]) if len(inner) else own
        reached = own + blur((ticks[held] - held).astype(float), 0.2 * TICKS) + own * 1e-9
        wanted = np.arange(max(round(reached[0]), 0), min(round(reached[-1]) + 1, len(teachers)))
        fit = np.interp(wanted, reached, earned[first:stop])
        taken = runs[wanted] >= 0
        if taken.any() and (fit - fits[wanted])[taken].mean() < _CLEARLY_BETTER:
            wanted, fit = wanted[~taken], fit[~taken]
        samples[wanted], runs[wanted], fits[wanted] = np.interp(wanted, reached, own) * STEP, run, fit
    return Placing(samples, runs)


def sharpen(placing: Placing, hers: Bones, teachers: Bones, parts: Bools) -> Placing:
    """To a fraction of a frame: each tick slides to where the second around it differs least from the teacher's."""
    samples = placing.samples
    for _ in range(2):
        danced = hers.at(samples)
        seen = danced.seen & teachers.seen & parts
        slope = ((danced.velocity + teachers.velocity) / 2 * seen[..., None])[:, :TURNING]
        slope = slope / (length(slope).mean(0) + 0.3)  # or the arms would decide alone
        miss = _less_usual(teachers.directions - danced.directions, seen)
        pull = np.vecdot(slope, miss[:, :TURNING]).sum(1)
        grip = np.vecdot(slope, (danced.velocity + teachers.velocity)[:, :TURNING] / 2).sum(1)
        pull, grip = blur(np.stack([pull, grip], 1), 0.3 * TICKS).T
        samples = samples + np.clip(pull / (grip + 0.05) * RATE, -STEP, STEP)
    return Placing(samples, placing.runs)


def steadied(samples: Floats) -> Floats:
    """The same placing without the bends that last under two seconds, in which a stop could hide."""
    due, found = np.arange(len(samples)) * STEP, np.isfinite(samples)
    if not found.any():
        return samples
    lags, steady = np.pad((samples - due)[found], 2 * TICKS, "reflect"), samples.copy()
    steady[found] = due[found] + np.median(sliding_window_view(lags, 4 * TICKS + 1)[:, ::2], 1)
    return steady


def _less_usual(values: Floats, seen: Bools) -> Floats:
    """[ticks, PARTS, 6] less their mean over the seconds around, and zero where they were not seen."""
    mask, ticks = seen[..., None], np.arange(len(values))
    low, high = np.maximum(ticks - _CARRIAGE, 0), np.minimum(ticks + _CARRIAGE + 1, len(values))
    sums = np.zeros((len(values) + 1, values.shape[1], 7))
    np.cumsum(np.concatenate([values * mask, mask], 2), 0, out=sums[1:])
    around = (sums[high] - sums[low]).astype(np.float32)
    rest: Floats = (values - around[..., :6] / np.maximum(around[..., 6:], 1)) * mask
    return rest


def _path(hers: Floats, teachers: Floats, start: int) -> tuple[Ints, list[int], Floats]:
    """The teacher's tick for each of hers, the ticks that follow a leap, and what each tick earned."""
    furthest = max(len(teachers) + start, len(hers) - start, 1)
    reach = min(furthest, max(_CELLS // (2 * len(hers)), _LEAST_REACH))
    leads = np.arange(-reach, reach + 1)  # how far ahead of the expected place she is
    bonus = (_ON_TIME * np.exp(-0.5 * (leads / _NEAR) ** 2)).astype(np.float32)
    sizes = length(teachers)[:, 0] + 1e-6
    totals = np.empty((len(hers) + 1, len(leads)), np.float32)
    totals[0] = -np.minimum(np.abs(leads) * _BEND / 2, _LEAP)
    for first in range(0, len(hers), 256):
        block, lowest = hers[first : first + 256], first - start - reach
        alike = np.zeros((len(block), len(block) + len(leads) - 1), np.float32)
        low, high = np.clip([lowest, lowest + alike.shape[1]], 0, len(teachers))
        # A quiet moment of hers is worth no more beside a livelier one of the teacher's than beside its equal.
        worth = np.minimum(length(block) / sizes[low:high], 1)
        alike[:, low - lowest : high - lowest] = np.maximum(block @ teachers[low:high].T * worth - _CHANCE, 0)
        rows = np.arange(len(block))
        totals[first + 1 : first + 257] = sliding_window_view(alike, len(leads), axis=1)[rows, rows] + bonus
    for before, now in pairwise(totals):
        bent = before - _BEND
        best = np.maximum(before, before.max() - _LEAP)
        np.maximum(best[1:], bent[:-1], out=best[1:])
        np.maximum(best[:-1], bent[1:], out=best[:-1])
        now += best

    states, leaps, state = np.empty(len(hers), int), [], int(totals[-1].argmax())
    for tick in range(len(hers) - 1, -1, -1):
        states[tick], before = state, totals[tick]
        beside = max(max(state - 1, 0), min(state + 1, 2 * reach), key=before.item)
        total = before[state]
        if before[beside] - _BEND > total:
            state, total = beside, before[beside] - _BEND
        if tick and before[top := int(before.argmax())] - _LEAP > total:
            state = top
            leaps.append(tick)
    ticks = np.arange(len(hers)) - start + leads[states]
    inside = (ticks >= 0) & (ticks < len(teachers))
    earned = np.maximum(np.vecdot(hers, teachers[ticks * inside]) - _CHANCE, 0) * inside + bonus[states]
    return ticks, leaps[::-1], earned
