"""Repair: its error beside plainer methods, and smoothing.

python benchmarks/repair.py DATA [PART...]

The AIST++ test dancers, UTD-MHAD and UTKinect are in no training or tuning.
"""

from pathlib import Path

import numpy as np
from parts import command_line
from repair_trials import LOSSES, damage, errors, interpolation, linear_low_rank

from vr_bridge.body.arrays import length
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import LIMBS, TOES
from vr_bridge.edit.lowrank import LowRank
from vr_bridge.edit.repair import METHODS, Method, repair
from vr_bridge.mannequin.choreography import improvise
from vr_bridge.train.datasets import takes


def by(method: Method):
    return lambda damaged: repair(damaged, method=method).positions


WAYS = {
    "linear low-rank": linear_low_rank,
    "paper, untuned": by(Method(False, LowRank())),
    "paper, tuned": by(METHODS["low-rank"]),
    "prior": by(METHODS["prior"]),
    "both": by(METHODS["both"]),
}


def compare(title: str, clips: list[Motion], loss: str, ways: list[str]) -> None:
    trials = [(clip, damage(clip, loss, seed)) for seed, clip in enumerate(clips)]
    plain, *found = (
        np.concatenate([errors(clip, damaged, mend(damaged)) for clip, damaged in trials]).mean()
        for mend in (interpolation, *(WAYS[way] for way in ways))
    )
    shares = ", ".join(f"{way} {error / plain:.2f}" for way, error in zip(ways, found, strict=True))
    print(f"{title}, {len(clips)} clips, {LOSSES[loss]}: interpolation {plain:.0f} mm; {shares}", flush=True)


def smoothing(free: list[Motion]) -> None:
    random = np.random.default_rng(0)
    for noise in (0, 0.01):
        found = []
        for clip in free:
            shaky = Motion(clip.times, clip.positions + random.normal(0, noise, clip.positions.shape))
            misses = [(take.positions - clip.positions)[:, LIMBS] for take in (shaky, repair(shaky, smooth=True))]
            found.append([length(np.diff(miss, order, axis=0)).mean() * 1000 for order in (0, 2) for miss in misses])
        print(
            "{:.0f} mm of noise: error {:.1f} -> {:.1f} mm, jitter {:.1f} -> {:.1f} mm".format(
                noise * 1000, *np.mean(found, 0)
            )
        )
    found = []
    for clip in (improvise(random).motion for _ in range(12)):
        drift = np.sin(clip.times[:, None, None] * (2, 0, 1.3)) * 0.03 + random.normal(0, 0.003, clip.positions.shape)
        shaky, planted = Motion(clip.times, clip.positions + drift), clip.contacts[1:] & clip.contacts[:-1]
        slides = (
            length(np.diff(take.positions[:, TOES, ::2], axis=0))[planted]
            for take in (clip, shaky, repair(shaky, True))
        )
        found.append([slide.mean() * 30 * 1000 for slide in slides])
    print(
        "planted feet of generated takes: {:.0f} mm/s clean, {:.0f} with drift and noise, {:.0f} smoothed".format(
            *np.mean(found, 0)
        )
    )


def main(data: Path, only: list[str]) -> None:
    dances = dict(takes(data, "aistpp/test"))
    free, basic = ([take for name, take in dances.items() if kind in name] for kind in ("_sFM_", "_sBM_"))
    if "errors" in only:
        for loss in LOSSES:
            compare("free dances", free[:: 4 if loss == "scattered" else 1], loss, [*WAYS])
    if "others" in only:
        ways = ["paper, tuned", "prior", "both"]
        compare("basic routines", basic[::6], "limb", ways)
        for name, every in (("utd-mhad", 8), ("utkinect", 2)):
            clips = [take for _, take in takes(data, name) if np.isfinite(take.positions[:, LIMBS]).all()]
            compare(name, [clip for clip in clips if np.ptp(clip.times) > 1.5][::every], "limb", ways)
        compare("free dances at 15 fps", [take[::2] for take in free[::4]], "limb", ways)
    if "smoothing" in only:
        smoothing(free[::4])


if __name__ == "__main__":
    given = command_line(__doc__, ["errors", "others", "smoothing"])
    main(given.data, given.parts)
