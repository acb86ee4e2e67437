"""Joining clips into one routine at their common frames: the two, near one's end and the next's start, most alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from vr_bridge.body import retarget
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, interpolate, length, smoothstep, unit
from vr_bridge.body.floor import clearances
from vr_bridge.body.gaps import interpolate_joints
from vr_bridge.body.motion import Motion
from vr_bridge.body.nearness import softmax, squared_distances
from vr_bridge.body.rig import Rig, fit_rig
from vr_bridge.body.skeleton import ANKLES, HIPS, KNEES, LIMBS, TOES, Joint
from vr_bridge.edit.clock import FASTEST_RATE
from vr_bridge.errors import BridgeError
from vr_bridge.formats.limits import MOST_FRAMES

SEARCH = 1.0  # s at the end of a clip in which its common frame may lie
_MOST_CUT = 0.25  # of a clip, at each end
_USUAL_BLEND, _LONGEST_BLEND = 0.2, 8.0  # s
_SLOW_BLEND = 1.0  # s; a blend that would take longer may be as sharp as the clips ever are
_MOMENTUM = 0.5  # s for which a movement carries on into a long blend
_STILL = 0.01  # m/s/s that nobody sees
_LOOK_AHEAD = 0.15  # s; frames are alike if they also lead to the same place
_CUT_COST = 0.04  # m of unlikeness that is worth a second of dance
_UNREST_COST = 0.05  # m of unlikeness for each metre that she changes in a frame
_GROUND = np.array([1.0, 0, 1])
_WEIGHTS = np.bincount(LIMBS + ANKLES + TOES + [Joint.Hips, Joint.Head]) / 18  # the feet count most


@dataclass(frozen=True)
class Routine:
    motion: Motion  # in the first clip's proportions, on the floor, from time 0
    spans: list[tuple[float, float]]  # when each clip starts and ends; between two spans lies their blend


def compose(clips: Sequence[Motion], search: float = SEARCH, fps: float | None = None) -> Routine:
    """The clips one after another, each going on from the place, heading and standing foot where the last one ends.

    Up to `search` seconds, and a quarter of a clip, are cut on each side of a join. A blend lasts just long enough that
    no joint changes speed more sharply than in the two clips. `fps` is the fastest clip's unless it is given.
    """
    if not clips or min(map(len, clips)) < 2:
        raise BridgeError("A routine needs at least one clip, and each clip at least two frames.")
    rate = fps or min(max(1 / float(np.median(np.diff(clip.times))) for clip in clips), FASTEST_RATE)
    if (frames := sum(np.ptp(clip.times) for clip in clips) * rate) > MOST_FRAMES:
        raise BridgeError(f"The routine would have {frames:,.0f} frames, and a take may have {MOST_FRAMES:,}.")
    rigs = [fit_rig(clip) for clip in clips]
    present, *following = (_on_figure(rig, rigs[0].offsets, rate) for rig in rigs)
    parts: list[Rig] = []
    start = 0
    # Making a tracker's bones rigid can sharpen its glitches, so the clips as they came have a say too.
    own = [
        _sharpness(interpolate(c.times, interpolate_joints(c.times, c.positions), _even(c.times, rate)))[1].max()
        for c in clips
    ]
    for upcoming, sharpest in zip(following, map(max, pairwise(own)), strict=True):
        end, blend, upcoming, next_start = _join(present, start, upcoming, search, rate, sharpest)
        parts += [_frames(present, slice(start, end + 1)), blend]
        present, start = upcoming, next_start
    parts.append(_frames(present, slice(start, None)))
    ends = np.cumsum([0, *(len(part.root) for part in parts)])
    whole = _chain(parts, rate)
    spans = [(float(first / rate), float((last - 1) / rate)) for first, last in ends.reshape(-1, 2)]
    return Routine(Motion(whole.times, whole.positions(), whole.rotations), spans)


def _even(times: Floats, rate: float) -> Floats:
    even: Floats = times[0] + np.arange(max(round(np.ptp(times) * rate) + 1, 4)) / rate
    return even


def _on_figure(rig: Rig, offsets: Floats, rate: float) -> Rig:
    """At `rate` frames a second, on a figure with these `offsets`, and on the floor."""
    times = _even(rig.times, rate)
    rotations, root = (interpolate(rig.times, column, times) for column in (rig.rotations, rig.root))
    own = Rig(times, rig.offsets, unit(rotations), root)
    moved = replace(own, offsets=offsets)
    own_size, size = (retarget.size(figure.rest()[None]) for figure in (own, moved))
    moved = replace(moved, root=root * size / own_size)
    wanted = clearances(own.positions(), own_size) * size / own_size
    weights = softmax(-wanted / 0.03)  # they favour whatever is within 3 cm of the lowest
    rise = ((wanted - clearances(moved.positions(), size)) * weights).sum(1) - np.percentile(wanted.min(1), 15)
    return replace(moved, root=moved.root + rise[:, None] * (0, 1, 0))


def _frames(rig: Rig, frames: slice) -> Rig:
    return Rig(rig.times[frames], rig.offsets, rig.rotations[frames], rig.root[frames])


def _chain(parts: Sequence[Rig], rate: float) -> Rig:
    rotations, root = np.concatenate([p.rotations for p in parts]), np.concatenate([p.root for p in parts])
    return Rig(np.arange(len(root)) / rate, parts[0].offsets, rot.continuous(rotations), root)


def _heading(rig: Rig) -> Floats:
    return rot.heading(rot.from_quaternions(rig.rotations[:, Joint.Hips]))


def _join(
    first: Rig, start: int, second: Rig, search: float, rate: float, sharpest: float
) -> tuple[int, Rig, Rig, int]:
    """The last frame kept of `first`, the blend, `second` in its new place, and the first frame kept of that."""
    last = len(first.root) - 1
    tail, head = (int(min(search * rate, _MOST_CUT * len(rig.root))) for rig in (first, second))
    leave, enter = _common_frames(_frames(first, slice(last - max(tail, 1), None)), second, tail, head, rate)
    leave = last - leave
    before = first.positions()

    turn = rot.about("y", _heading(first)[leave] - _heading(second)[enter])
    rotations = second.rotations.copy()
    rotations[:, 0] = rot.continuous(rot.to_quaternions(turn @ rot.from_quaternions(rotations[:, 0])))
    second = replace(second, rotations=rotations, root=second.root @ turn.T)
    after = second.positions()
    # One foot bears the weight through the blend: the lower in both frames, or of two on the floor, the stiller.
    drift = length(before[leave] - before[leave - 1]) + length(after[enter + 1] - after[enter])
    burden = before[leave, :, 1] + after[enter, :, 1] + drift[:, 0] * rate * 0.05
    standing = min(ANKLES, key=burden.__getitem__)
    shift = (before[leave, standing] - after[enter, standing]) * _GROUND
    second = replace(second, root=second.root + shift)

    overlap = round(_USUAL_BLEND * rate / 2)
    end, begin = max(leave - overlap, last - tail, start, 1), min(enter + overlap, head)
    steps = max(leave - end + begin - enter, 2)
    # As sharp as the clips often are, or as they are just here; their one worst glitch is no excuse.
    ours, theirs = _sharpness(before), _sharpness(after)
    most = np.minimum(np.c_[ours, theirs].max(1), (np.inf, sharpest, np.inf, np.inf)) * 0.9
    usual = np.percentile(np.c_[ours, theirs], 95, axis=1)
    allowed = np.c_[usual, ours[:, end - 1 : leave + overlap], theirs[:, max(enter - overlap - 1, 0) : begin]].max(1)
    tried: list[tuple[float, tuple[int, Rig, Rig, int]]] = []
    while not tried or steps < _LONGEST_BLEND * rate:
        slow = steps >= _SLOW_BLEND * rate
        for cut in (0, 2) if slow else (0,):  # the frame at an edge may be a tracker's glitch
            i, j = max(end - cut, start, 1), min(begin + cut, len(after) - 2)
            edges = _frames(first, slice(i - 1, i + 1)), _frames(second, slice(j, j + 2))
            blend = _blend(*edges, steps, standing, rate)
            sharpness = _sharpness(_chain([edges[0], blend, edges[1]], rate).positions()).max(1)
            excess = (sharpness - (most if slow else np.minimum(allowed, most))).max()
            if excess <= _STILL / rate**2:
                return i, blend, second, j
            tried.append((excess, (i, blend, second, j)))
        steps += max(steps // 5, 1)
    return min(tried, key=lambda each: each[0])[1]


def _common_frames(ending: Rig, second: Rig, tail: int, head: int, rate: float) -> tuple[int, int]:
    """How many frames before the end of one clip, and after the start of the next, the two are most alike."""

    def shapes(rig: Rig) -> Floats:
        """[T, features]: joints about the spot under the centre of gravity, and their speeds, facing one way."""
        positions, facing = rig.positions(), rot.about("y", _heading(rig))
        placed = positions - (_WEIGHTS @ positions)[:, None] * _GROUND
        moves = np.gradient(positions, axis=0) * rate * _LOOK_AHEAD
        features: Floats = np.c_[placed @ facing, moves @ facing] * np.sqrt(_WEIGHTS)[:, None]
        return features.reshape(len(positions), -1)

    backward = shapes(ending)[::-1]
    ours, theirs = backward[: tail + 1], shapes(_frames(second, slice(head + 2)))[: head + 1]
    seconds_cut = np.add.outer(np.arange(tail + 1), np.arange(head + 1)) / rate
    cost = np.sqrt(squared_distances(ours, theirs)) + seconds_cut * _CUT_COST
    # Where the clips overlap, many pairs are equal. The calmest is the easiest to blend, and rounding must not choose.
    cost += _UNREST_COST * length(np.gradient(backward, axis=0)[: tail + 1])
    return divmod(int(cost.argmin()), head + 1)


def _sharpness(positions: Floats) -> Floats:
    """[4, T - 2]: the largest step in speed, and in velocity, of any joint and of any limb joint."""
    moves = np.diff(positions, axis=0)
    steps = abs(np.diff(length(moves), axis=0)), length(np.diff(moves, axis=0))
    return np.array([step[:, joints].max((1, 2)) for step in steps for joints in (slice(None), LIMBS)])


def _blend(before: Rig, after: Rig, steps: int, standing: int, rate: float) -> Rig:
    """The `steps` - 1 frames between two pairs of frames, leaving and arriving at their speeds."""
    share = np.arange(1, steps) / steps
    rising = smoothstep(share, 0, 1)
    leaving, arriving = steps * share * (1 - share) ** 2, -steps * share**2 * (1 - share)
    leaving, arriving = (
        part * np.exp(-((time * steps / rate / _MOMENTUM) ** 4))
        for part, time in ((leaving, share), (arriving, 1 - share))
    )
    curve = np.c_[-leaving, 1 - rising + leaving, rising - arriving, arriving]  # a cubic Hermite, over the four frames
    edges = _chain([before, after], 1.0)
    positions = edges.positions()
    local = rot.from_quaternions(np.tensordot(curve, edges.rotations, 1))

    # A foot that is on the floor at both ends, in different places, takes a step and does not slide.
    side = 1 - ANKLES.index(standing)
    free = positions[1:3, ANKLES[side]]
    grounded = 1 - smoothstep((free[:, 1] - positions[1:3, standing, 1]).max(), 0.03, 0.1)
    lift = 0.35 * grounded * smoothstep(length(free[1] - free[0])[0], 0.04, 0.2) * np.sin(np.pi * share) ** 2
    for joint, bend in ((HIPS[side], -1), (KNEES[side], 2), (ANKLES[side], -1)):
        local[:, joint] = local[:, joint] @ rot.about("x", lift * bend)

    blend = Rig(share, before.offsets, rot.to_quaternions(local), np.zeros((len(share), 3)))
    about_hips = blend.positions()
    root = curve @ positions[:, standing] - about_hips[:, standing]
    sunk = (min(clearances(positions[1:3]).min(), 0) - clearances(about_hips).min(1) - root[:, 1]).clip(0)
    root[:, 1] += sunk**2 / (sunk + 0.02)  # the floor gives a little, or meeting it would be a jolt
    return replace(blend, root=root)
