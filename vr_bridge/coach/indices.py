"""The four indices of a section: joint angles, centre time, duration and angular velocity, held and moving apart."""

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, length, stretches
from vr_bridge.body.curves import blur
from vr_bridge.coach.assessment import Indices
from vr_bridge.coach.bones import TICKS, TURNING, Bones, degrees_between
from vr_bridge.coach.passes import Pass

_HELD_SPEED = 25.0  # degrees a second, as a mean over her bones
_SHORTEST_HOLD = round(0.3 * TICKS)


def bone_speeds(bones: Bones) -> Floats:
    """[N, 5, 2] in degrees for each second of the lesson."""
    return np.degrees(length(bones.velocity[:, :TURNING].reshape(-1, TURNING, 2, 3))[..., 0])


def lasting(flags: Bools, rows: int) -> Bools:
    """Only the runs of at least so many true values."""
    kept = flags.copy()
    for start, stop in stretches(flags):
        kept[start:stop] = stop - start >= rows
    return kept


def holds(teacher: Bones) -> Bools:
    """The ticks in which the teacher holds a pose."""
    return lasting(blur(bone_speeds(teacher).mean((1, 2)), 0.7) < _HELD_SPEED, _SHORTEST_HOLD)


def measure(one: Pass, ticks: slice, wanted: Bools, judged: Bools, held: bool) -> Indices | None:
    """Over the parts of a section that are `wanted` [ticks], in the limbs [ticks, 5] that are `judged`."""
    hers, teachers, late, speeds = one.hers[ticks], one.teachers[ticks], one.late[ticks], one.speeds[ticks]
    own, asked = bone_speeds(hers), bone_speeds(teachers)
    rows, sizes = [], []
    for start, stop in stretches(wanted & judged.any(1)):
        part = slice(start, stop)
        counts = judged[part].sum(0)
        weights = (judged[part] / np.maximum(counts, 1))[..., None]
        both = [each.directions[part, :TURNING] for each in (hers, teachers)]
        if held:  # her mean pose against the teacher's, so that a tremor is not a wrong angle
            angles = degrees_between(*((each * weights).sum(0) for each in both))
        else:
            angles = (degrees_between(*both) * weights).sum(0)
        slower = ((own[part] - asked[part]) * weights).sum(0)[counts > 0] * speeds[start]
        began, ended = 1000 * late[start], 1000 * late[stop - 1]
        rows.append((angles[counts > 0].mean(), (began + ended) / 2, ended - began, np.sqrt(np.mean(slower**2))))
        sizes.append(stop - start)
    return Indices(*np.average(rows, 0, sizes).round(1).tolist()) if rows else None
