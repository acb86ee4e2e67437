"""Filling the missing and doubtful joints of a finished take."""

from dataclasses import dataclass, replace

import numpy as np

from vr_bridge.body import retarget
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Bools, Floats, interpolate, length
from vr_bridge.body.curves import spline
from vr_bridge.body.gaps import interpolate_joints, span_gaps
from vr_bridge.body.motion import Motion
from vr_bridge.body.report import Report, stage, unreported
from vr_bridge.body.rig import fit_rig
from vr_bridge.body.skeleton import HIPS, LIMBS, OFFSETS, PARENTS, SHOULDERS, Joint, centre
from vr_bridge.edit.bones import keep_lengths
from vr_bridge.edit.clock import even_clock
from vr_bridge.edit.lowrank import LowRank, complete
from vr_bridge.edit.prior import ask_prior
from vr_bridge.edit.sketch import JOINTS, RATE, sketch
from vr_bridge.edit.smooth import smoothed
from vr_bridge.errors import BridgeError
from vr_bridge.models.network import shipped

LEAST_CONFIDENCE = 0.3
_ALL = np.arange(len(Joint))
_RARELY = 0.05  # of the frames; for a joint that is seen less often, the tracker's own guess is kept


@dataclass(frozen=True)
class Method:
    prior: bool  # whether the first guess is the learned prior's, or an interpolation
    low_rank: LowRank | None  # how the take's own poses then correct it


# The settings are those that benchmarks/repair_tuning.py finds.
METHODS = {
    "both": Method(
        True,
        LowRank(
            width=2.4, softness=0.034, p=0.34, floor=0.057, context=0.022, smoothness=1100, rigidity=16, anchor=0.012
        ),
    ),
    "prior": Method(True, None),
    "low-rank": Method(
        False, LowRank(width=0.99, softness=1.1, p=0.07, floor=0.032, context=0.15, smoothness=190, rigidity=11)
    ),
}


def doubtful_joints(motion: Motion, least_confidence: float = LEAST_CONFIDENCE) -> Bools:
    """[T, 22]: those that `repair` fills. Some trackers write zeros for a joint that they have lost."""
    zeros = (motion.positions == 0).all(-1)
    lost = zeros & (zeros[:, LIMBS].all(1, keepdims=True) | np.isin(_ALL, JOINTS))
    missing = np.isnan(motion.positions).any(-1) | lost
    guessed = np.zeros_like(missing) if motion.inferred is None else motion.inferred.copy()
    if motion.confidence is not None:
        guessed |= motion.confidence < least_confidence
    doubtful: Bools = missing | guessed & ((~guessed & ~missing).mean(0) >= _RARELY)
    return doubtful


def repair(
    motion: Motion,
    smooth: bool = False,
    least_confidence: float = LEAST_CONFIDENCE,
    method: Method = METHODS["both"],
    report: Report = unreported,
) -> Motion:
    """The same frames with all 22 joints. Those that were seen are untouched, unless `smooth` steadies them too."""
    seen = ~doubtful_joints(motion, least_confidence)
    known = np.where(seen[..., None], motion.positions, np.nan).astype(float)
    if not seen[:, HIPS + SHOULDERS].any(0).reshape(2, 2).all(1).any():
        raise BridgeError("The take never shows both hips or both shoulders, so there is nothing to repair it from.")
    clock, frame_time = even_clock(motion.times)
    positions: Floats = known
    doubt: Floats = np.zeros(seen.shape)
    if (~seen & (seen.any(0) | np.isin(_ALL, LIMBS))).any():
        positions, doubt = _fill(clock, frame_time, known, method, report)
        positions = keep_lengths(clock, positions, seen, np.where(seen, 0, doubt + 1e-3))
    contacts = motion.contacts
    if smooth:
        positions, contacts = smoothed(clock, frame_time, positions, contacts)

    rotations, absent = motion.rotations, np.isnan(positions.sum(-1))
    if rotations is not None or absent.any():
        rig = fit_rig(Motion(motion.times, positions, rotations))
        positions = np.where(absent[..., None], rig.positions(), positions)
        if rotations is not None:
            same = np.isfinite(known.sum((1, 2)) + rotations.sum((1, 2))) & (not smooth)
            rotations = rot.continuous(np.where(same[:, None, None], rotations, rig.rotations))
    filled_confidence = np.where(absent, 0, 0.45 / (1 + (doubt / 0.12) ** 2))  # as the lifter's, for a hidden joint
    confidence = np.where(seen, 1.0 if motion.confidence is None else motion.confidence, filled_confidence)
    inferred = ~seen if motion.inferred is None else ~seen | motion.inferred
    return replace(
        motion, positions=positions, rotations=rotations, confidence=confidence, inferred=inferred, contacts=contacts
    )


def whole_clip(take: Motion, name: str) -> Motion:
    """From when she is first seen to when she is last seen, with its gaps repaired. `name` is for a message."""
    present = np.flatnonzero(np.isfinite(take.positions).any((1, 2)))
    if len(present) < 2:
        raise BridgeError(f"{name} shows a dancer in fewer than two frames.")
    take = take[present[0] : present[-1] + 1]
    unknown = np.isnan(take.positions[..., 0])
    return repair(take) if (unknown.any(0) & ~unknown.all(0)).any() else take


def _fill(clock: Floats, frame_time: float, known: Floats, method: Method, report: Report) -> tuple[Floats, Floats]:
    """Positions [T, 22, 3], NaN only for a joint outside the limbs that is never seen, and their likely errors."""
    # The methods work at about RATE. A whole number of their frames to one of the take's, or the reverse, loses least.
    ratio = frame_time * RATE
    step = frame_time / min(round(ratio), 4) if ratio > 1 else frame_time * round(1 / ratio)
    grid = np.arange(max(int(np.ceil(clock[-1] / step - 1e-3)), 1) + 1) * step
    size = _size(known)
    bridged = step * (4.1 if method.prior else 1.05)  # across three lost frames or fewer, a spline beats the prior
    even, seen = _on_grid(clock, known[:, JOINTS] / size, grid, max(1.6 * frame_time, bridged))
    if method.prior:
        guess, doubt = ask_prior(shipped("repair"), even, seen, stage(report, 0, 0.25))
    else:
        drawn = sketch(even[None].astype("f4"), seen[None], np.zeros(1, bool))
        guess, doubt = drawn.positions[0].astype(float), drawn.depth[0, ..., 0] * 0.2
    if method.low_rank:
        guess = complete(guess, seen, doubt, method.low_rank, stage(report, 0.25, 1))

    positions, doubts = known.copy(), np.full(known.shape[:2], 0.01)
    guess, doubts[:, JOINTS] = spline(grid, guess, clock) * size, interpolate(grid, doubt, clock) * size
    finer = span_gaps(clock, known[:, JOINTS] - guess)  # what lies between the grid's frames
    guess += np.where(np.isin(JOINTS, LIMBS)[:, None], np.nan_to_num(finer), finer)
    positions[:, JOINTS] = np.where(np.isnan(known[:, JOINTS]), guess, known[:, JOINTS])

    up = centre(positions, SHOULDERS) - centre(positions, HIPS)
    others = np.setdiff1d(_ALL, JOINTS)
    for ends, joints in ((HIPS, others[:2]), (SHOULDERS, others[2:])):  # these ride on the pelvis or on the chest
        axes = rot.from_axes(positions[:, ends[0]] - positions[:, ends[1]], up)
        origin = centre(positions, ends)[:, None]
        carried = span_gaps(clock, (known[:, joints] - origin) @ axes) @ axes.mT + origin
        positions[:, joints] = np.where(np.isnan(known[:, joints]), carried, known[:, joints])
    return positions, doubts


def _size(known: Floats) -> float:
    """Beside the standard figure: by her legs and trunk, or failing those by whatever bones are seen."""
    rough = interpolate_joints(np.arange(len(known), dtype=float), known)
    if np.isfinite(rough[:, HIPS + SHOULDERS + [*retarget.MIDDLE[2:], *retarget.END[2:]]]).all():
        size = retarget.size(rough)
    else:
        shares = (length(known - known[:, PARENTS]) / length(OFFSETS))[:, np.r_[retarget.MIDDLE, retarget.END]]
        size = float(np.nanmedian(shares)) if np.isfinite(shares).any() else 1.0
    if not size > 0:
        raise BridgeError("The take's bones have no length.")
    return size


def _on_grid(clock: Floats, known: Floats, grid: Floats, bridged: float) -> tuple[Floats, Bools]:
    """Joints at the times of `grid`, and which count as seen there: those seen before and after, `bridged` s apart."""
    even, seen = np.zeros((len(grid), *known.shape[1:])), np.zeros((len(grid), known.shape[1]), bool)
    for joint in range(known.shape[1]):
        if (frames := np.isfinite(known[:, joint, 0])).any():
            times, slack = np.r_[-np.inf, clock[frames], np.inf], bridged / 20
            before, after = times[np.searchsorted(times, grid + slack) - 1], times[np.searchsorted(times, grid - slack)]
            even[:, joint] = spline(clock[frames], known[frames, joint], grid)
            seen[:, joint] = after - before <= bridged
    return even, seen
