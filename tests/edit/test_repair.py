from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import length
from vr_bridge.body.curves import spline
from vr_bridge.body.gaps import interpolate_joints
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import ANKLES, LIMBS, OFFSETS, PARENTS, TOES, Joint
from vr_bridge.edit.repair import METHODS, repair
from vr_bridge.errors import BridgeError
from vr_bridge.mannequin.choreography import demonstrate

FOREARM, SHIN = [Joint.RightLowerArm, Joint.RightHand], [Joint.LeftLowerLeg, Joint.LeftFoot, Joint.LeftToes]


def without_limbs(take):
    positions = take.positions.copy()
    for start, joints in ((1.5, SHIN), (5.2, FOREARM), (6.6, FOREARM), (9.5, FOREARM)):
        positions[np.ix_((take.times > start) & (take.times < start + 0.8), joints)] = np.nan
    return replace(take, positions=positions)


def against_interpolation(truth, damaged, repaired):
    hidden = np.isnan(damaged.positions[..., 0]) & np.isfinite(truth.positions[..., 0])
    ours, plain = repaired.positions, interpolate_joints(damaged.times, damaged.positions)
    return length(ours - truth.positions)[hidden].mean() / length(plain - truth.positions)[hidden].mean()


@pytest.mark.parametrize(("method", "most"), [("both", 0.65), ("prior", 0.8), ("low-rank", 0.8)])
def test_gaps_are_filled_with_whole_bones_and_seen_joints_are_untouched(dance, method, most):
    damaged = without_limbs(dance)
    repaired, seen = repair(damaged, method=METHODS[method]), np.isfinite(damaged.positions[..., 0])
    assert against_interpolation(dance, damaged, repaired) < most
    assert_array_equal(repaired.positions[seen], dance.positions[seen])
    assert_array_equal(repaired.inferred, ~seen)
    assert abs(length(repaired.positions - repaired.positions[:, PARENTS]) - length(OFFSETS))[:, 1:].max() < 2e-3
    turned = skeleton.place(skeleton.to_world(rot.from_quaternions(repaired.rotations)), repaired.positions[:, 0])
    assert_allclose(turned, repaired.positions, atol=3e-3)


@pytest.mark.parametrize("gap", [1 / 15, 1 / 25, 1 / 120, None])
def test_any_rate_size_heading_and_set_of_joints_will_do(dance, gap):
    times = np.arange(0, 11, gap) if gap else np.random.default_rng(0).uniform(0.015, 0.06, 290).cumsum()
    positions = np.full((len(times), 22, 3), np.nan)
    positions[:, LIMBS] = spline(dance.times, dance.positions[:, LIMBS], times) @ rot.about("y", 2.0) * 0.7 + 50
    damaged = without_limbs(truth := Motion(times, positions))
    repaired = repair(damaged)
    assert np.isfinite(repaired.positions).all()
    assert against_interpolation(truth, damaged, repaired) < 0.7


def test_scattered_loss_and_lost_frames_are_filled(dance):
    hidden = np.random.default_rng(0).random(dance.positions.shape[:2]) < 0.3
    damaged = Motion(dance.times, np.where(hidden[..., None], np.nan, dance.positions))
    assert against_interpolation(dance, damaged, repair(damaged)) < 0.8
    damaged.positions[:10] = damaged.positions[100:115] = damaged.positions[-40:] = np.nan
    repaired = repair(damaged).positions
    assert length(repaired - dance.positions)[:-40].max() < 0.4
    assert length(np.diff(repaired, axis=0)).max() < 1.5 * length(np.diff(dance.positions, axis=0)).max()


def test_a_doubtful_or_zeroed_joint_counts_as_missing(dance):
    damaged = without_limbs(dance)
    hidden, wanted = np.isnan(damaged.positions[..., 0]), repair(damaged).positions
    wild = np.nan_to_num(damaged.positions, nan=9)
    for take in (
        replace(dance, positions=wild, confidence=np.where(hidden, 0.1, 0.9)),
        replace(dance, positions=wild, inferred=hidden),
        replace(dance, positions=np.nan_to_num(damaged.positions)),
    ):
        assert_allclose(repair(take).positions, wanted, atol=1e-6)


def test_legs_that_were_never_seen_keep_the_trackers_guess_or_get_one(dance):
    legs = np.broadcast_to(np.isin(Joint, [*SHIN, 19, 20, 21]), dance.positions.shape[:2])
    assert_array_equal(repair(replace(dance, inferred=legs)).positions, dance.positions)
    guessed = repair(Motion(dance.times, np.where(legs[..., None], np.nan, dance.positions)))
    assert length(guessed.positions - dance.positions)[legs].mean() < 0.2


@pytest.mark.parametrize("frames", [1, 2, 9])
def test_the_shortest_takes_are_repaired(dance, frames):
    positions = dance.positions[:frames].copy()
    positions[0, FOREARM] = np.nan
    assert np.isfinite(repair(Motion(dance.times[:frames], positions), smooth=True).positions).all()


@pytest.mark.parametrize("pace", [1e-4, 1e3])
def test_times_in_the_wrong_unit_cost_no_more_work(dance, pace):
    damaged = without_limbs(dance)[:90]
    assert np.isfinite(repair(replace(damaged, times=damaged.times * pace), smooth=True).positions).all()


def test_an_empty_take_is_refused(dance):
    with pytest.raises(BridgeError, match="nothing to repair"):
        repair(Motion(dance.times, dance.positions * np.nan))


def test_smoothing_removes_jitter_and_spares_clean_dance(dance):
    shaky = Motion(dance.times, dance.positions + np.random.default_rng(0).normal(0, 0.01, dance.positions.shape))
    before, after = (take.positions - dance.positions for take in (shaky, repair(shaky, smooth=True)))
    assert length(np.diff(after, 2, axis=0)).mean() < 0.25 * length(np.diff(before, 2, axis=0)).mean()
    assert length(after).mean() < length(before).mean()
    assert length(repair(dance, smooth=True).positions - dance.positions).mean() < 0.01


def test_smoothing_holds_planted_feet_and_keeps_a_jump(waving):
    adrift = replace(waving, positions=waving.positions + np.sin(waving.times * 2)[:, None, None] * (0.05, 0, 0.03))
    assert np.ptp(repair(adrift, smooth=True).positions[:, ANKLES + TOES], axis=0).max() < 0.005
    jump = demonstrate("jump").motion
    heights = repair(jump, smooth=True).positions[:, ANKLES, 1]
    assert heights.max() == pytest.approx(jump.positions[:, ANKLES, 1].max(), abs=0.02)
