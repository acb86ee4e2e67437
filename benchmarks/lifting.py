"""The lifter's accuracy, steadiness, footing and cost.

python benchmarks/lifting.py DATA [--cache FOLDER] [--tuning] [--network FILE] [--only PART...]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
from joint_error import errors
from lifting_trials import Trial, Trials, headings
from nearest_pose import NearestPose
from threadpoolctl import threadpool_limits

from vr_bridge.body.arrays import Floats, interpolate, length
from vr_bridge.body.floor import clearances
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.body.skeleton import ANKLES, HIPS, LIMBS, OTHER_SIDE, SHOULDERS, STANDARD_HEIGHT, TOES, WRISTS, centre
from vr_bridge.learn.library import fit_library
from vr_bridge.lift.library import Matcher, load_library
from vr_bridge.lift.lifter import Lifter
from vr_bridge.lift.steady import Steadier
from vr_bridge.models.network import Network
from vr_bridge.train.datasets import takes


class Bench:
    def __init__(self, trials: Trials, network: Network | None = None) -> None:
        self.trials, self.network = trials, network
        self._nearest: NearestPose | None = None

    def lift(self, trial: Trial, told: bool = False, **options) -> Motion:
        """`told` gives the lens and the height. A frame with no answer holds the last one."""
        lifter = Lifter(*((trial.fov, trial.height) if told else ()), network=self.network, **options)
        poses = [keypoints and lifter.step(keypoints) for keypoints in trial.keypoints]
        last = next(filter(None, poses))
        return Motion.from_poses(trial.truth.times, [last := pose or last for pose in poses])

    def compare(self, title: str, trials: list[Trial], summary: Callable = np.mean) -> None:
        def without_library(trial: Trial) -> Floats:
            with patch.object(Matcher, "pull", 0):
                return self.lift(trial).positions

        self._nearest = self._nearest or NearestPose(self.trials.data)
        methods = {
            "stock MediaPipe": lambda trial: trial.mediapipe,
            "nearest pose (Tao)": lambda trial: self._nearest.lift(trial.keypoints),
            "ours without the library": without_library,
            "ours": lambda trial: self.lift(trial).positions,
        }
        print(f"{title}: joint error and acceleration error in mm, and as shares of MediaPipe's")
        stock, missing = None, np.mean([seen is None for trial in trials for seen in trial.keypoints])
        print(f"  our detector has nobody in {missing:.1%} of frames")
        for name, method in methods.items():
            figures = summary([errors(t.truth.times, method(t), t.truth.positions) for t in trials], axis=0)
            stock = figures if stock is None else stock
            print(f"  {name:35}{figures[0]:6.1f}{figures[1]:6.1f}", *(f"{share:5.2f}" for share in figures / stock))

    def detections(self) -> None:
        self.compare("Real detections", self.trials.detections())

    def balance(self) -> None:
        self.compare("Balance, median of four views", self.trials.balance(), np.median)

    def small_room(self) -> None:
        self.compare("Small room", self.trials.small_room())

    def stage(self) -> None:
        for headset in (False, True):
            trials = self.trials.stage(headset)
            self.compare(f"Mannequin on stage, {'with' if headset else 'no'} headset", trials)
            roots, wrong, spins = [], [], []
            for trial in trials:
                ours, truth = self.lift(trial, told=True), trial.truth
                roots.append(length(ours.positions[:, 0] - truth.positions[:, 0]).mean())
                shape, true = (take.positions - take.positions[:, :1] for take in (ours, truth))
                right, swapped = (length((p - true)[:, LIMBS]).mean((1, 2)) for p in (shape, shape[:, OTHER_SIDE]))
                wrong.append(np.mean(swapped < right))
                turned, true_turn = np.unwrap(headings(ours)), np.unwrap(headings(truth))
                start = 0
                for frame in range(len(truth)):
                    if abs(true_turn[frame] - true_turn[start]) >= 2 * np.pi:
                        slip = (turned - true_turn)[frame] - (turned - true_turn)[start]
                        spins.append(abs(slip) < np.pi / 2)
                        start = frame
            print(f"  root {100 * np.mean(roots):.1f} cm (worst clip {100 * max(roots):.1f}), lens and height given")
            print(f"  sides wrong in {np.mean(wrong):.2%} of frames; {sum(spins)} of {len(spins)} full spins followed")

    def footing(self) -> None:
        found, real, speeds, lowest, hovering, jumps = [], [], [], [], [], []
        for trial in self.trials.generated("walk", "jump", "kick", "jump"):
            ours, truth = self.lift(trial, told=True), trial.truth
            size = trial.height / STANDARD_HEIGHT
            found += list(ours.contacts[truth.contacts])
            real += list(truth.contacts[ours.contacts])
            planted = truth.contacts[1:] & truth.contacts[:-1]
            for joints in (ANKLES, TOES):
                speeds += list(30 * length(np.diff(ours.positions[:, joints], axis=0))[planted, 0])
            lowest.append(clearances(ours.positions, size).min())
            hovering += list(clearances(ours.positions, size).min(1)[truth.contacts.any(1)] > 0.02)
            airborne = np.flatnonzero(np.diff(np.r_[0, ~truth.contacts.any(1), 0])).reshape(-1, 2)
            for start, end in airborne:
                ours_high, high = (clearances(t.positions[start:end], size).min(1).max() for t in (ours, truth))
                if high > 0.08:
                    jumps.append(ours_high / high - 1)
        print(f"Steps, kicks and jumps: {np.mean(found):.1%} of contacts found, {np.mean(real):.1%} of ours real")
        mean, median, high = 100 * np.array([np.mean(speeds), *np.percentile(speeds, [50, 95])])
        print(f"  truly planted feet move at {mean:.1f} cm/s (median {median:.1f}, 95th percentile {high:.1f})")
        print(f"  lowest point {1000 * min(lowest):.0f} mm; over 2 cm up in {np.mean(hovering):.1%} of grounded frames")
        off = np.abs(jumps)
        print(f"  {len(off)} jumps: height off by {off.mean():.0%} (worst {off.max():.0%}, bias {np.mean(jumps):+.0%})")

    def still(self) -> None:
        jitter, wander, lean = [], [], []
        for trial in self.trials.generated(seconds=6):
            ours, truth = self.lift(trial).positions[60:], trial.truth.positions[60:]
            jitter.append(length(np.diff(ours, axis=0)).mean())
            wander.append(length(ours - ours.mean(0)).mean())
            axes = [(centre(p, SHOULDERS) - centre(p, ANKLES)).mean(0) for p in (ours, truth)]
            lean.append(np.degrees(np.arccos(axes[0] @ axes[1] / length(axes[0]) / length(axes[1]))))
        print(f"Standing still: {1000 * np.mean(jitter):.2f} mm a frame, {1000 * np.mean(wander):.1f} mm from the mean")
        print(f"  lean from ankles to shoulders off by {np.mean(lean):.1f} degrees (worst {np.max(lean):.1f})")

    def lag(self) -> None:
        def behind(ours: Motion, reference: Motion) -> float:
            late, early = ((t.positions[:, WRISTS] - t.positions[:, HIPS])[..., :2] for t in (ours, reference))
            speed = 30 * np.gradient(early, axis=0)
            fast = length(speed)[..., 0] > 1
            shifts = np.arange(-0.05, 0.1, 0.001)
            misses = [(late - interpolate(ours.times, early, ours.times - shift))[fast] for shift in shifts]
            return 1000 * shifts[np.argmin([miss.var(0).sum() for miss in misses])]

        added, whole = [], []
        for trial in self.trials.generated("wave", "swipe_left", "throwing"):
            ours = self.lift(trial, told=True)
            with patch.object(Steadier, "step", lambda self, value, dt: value):
                added.append(behind(ours, self.lift(trial, told=True)))
            whole.append(behind(ours, trial.truth))
        print(
            f"A fast wrist: smoothing adds {np.mean(added):.0f} ms, and it is {np.mean(whole):.0f} ms behind the truth"
        )

    def cost(self) -> None:
        trials = self.trials.detections()
        self.lift(trials[0])
        start = time.process_time()
        frames = sum(len(self.lift(trial)) for trial in trials * 3)
        print(f"Lifting takes {1000 * (time.process_time() - start) / frames:.2f} ms of CPU a frame")

    def own_library(self) -> None:
        """Her library has none of the clips that are lifted: only her routines' other recordings."""
        trials, names = self.trials.detections(), self.trials.detection_names()
        figures = []
        for dancer in sorted({name.split("_")[3] for name in names}):
            own = [
                standardize(take)
                for name, take in takes(self.trials.data, "aistpp/test")
                if f"_{dancer}_" in name and not any(Path(name).stem in other for other in names)
            ]
            if not own:
                continue
            library = load_library() + fit_library(own)
            for trial in (trial for name, trial in zip(names, trials, strict=True) if f"_{dancer}_" in name):
                lifted = self.lift(trial), self.lift(trial, library=library)
                figures.append([errors(take.times, take.positions, trial.truth.positions)[0] for take in lifted])
        before, after = np.mean(figures, 0)
        print(f"With a test dancer's own library: joint error {before:.1f} -> {after:.1f} mm on {len(figures)} clips")


PARTS = ("detections", "balance", "stage", "small_room", "footing", "still", "lag", "cost", "own_library")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--cache", type=Path, help="keeps the detections between runs; empty it if the detector changes"
    )
    parser.add_argument("--tuning", action="store_true", help="other dancers and seeds, for choosing settings")
    parser.add_argument("--network", type=Path, help="a lifter.onnx other than the shipped one")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    threadpool_limits(1)
    bench = Bench(Trials(given.data, given.cache, given.tuning), given.network and Network.open(given.network))
    for part in given.only:
        getattr(bench, part)()
