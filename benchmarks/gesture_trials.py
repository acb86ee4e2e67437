"""The real people's clips that the gesture benchmarks share, and the camera that films them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vr_bridge.body import skeleton
from vr_bridge.body.arrays import interpolate
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.body.stream import Pose
from vr_bridge.train.datasets import takes
from vr_bridge.train.gestures.filming import dressed, framing, lift, plain_keypoints

SETS = ("utkinect", "utd-mhad", "msr-action3d")
GESTURES = {
    **{name: name for name in ("wave", "clap", "swipe_left", "swipe_right", "squat", "stand_up", "walk")},
    **{"high_wave": "wave", "wave_hands": "wave_both", "two_hand_wave": "wave_both", "clap_hands": "clap"},
    **{"forward_kick": "kick", "side_kick": "kick"},
}
SPORT = ("throw", "punch", "boxing", "swing", "serve")  # words in the labels of the clips that should fire nothing


@dataclass(frozen=True)
class Clip:
    source: str
    label: str
    subject: int
    motion: Motion

    @property
    def gesture(self) -> str | None:
        return GESTURES.get(self.label)

    @property
    def sport(self) -> bool:
        return any(word in self.label for word in SPORT)


def read_clips(data: Path, *sources: str) -> list[Clip]:
    return [
        Clip(source, Path(name).parent.name, int(Path(name).stem[1:].partition("_")[0]), motion)
        for source in sources
        for name, motion in takes(data, source)
    ]


def at_rate(motion: Motion, fps: float) -> Motion:
    """The positions at an even rate, from time 0, without the frames that lack a limb."""
    motion = motion[np.asarray(np.isfinite(motion.positions[:, skeleton.LIMBS]).all((1, 2)))]
    if not len(motion):
        return motion
    times = np.arange(motion.times[0], motion.times[-1] + 1e-6, 1 / fps)
    return Motion(times - times[0], interpolate(motion.times, motion.positions, times))


def lifted(motion: Motion, rng: np.random.Generator, fps: float = 30, yaw: float = 0, crop: str = "") -> Motion:
    """Seen from 3.5 m, `yaw` degrees off the take's +Z, as noisy 2D landmarks with no depth, and then lifted.

    Landmarks sit 17 mm off, jitter by 12 mm, and 3 in 100 are 10 cm out. `crop` may be "feet", for a picture that ends
    at mid-shin, or "wrists", for one that ends at the top of the head.
    """
    if not len(standardize(recorded := at_rate(motion, fps))):
        return recorded
    motion = dressed(recorded)
    camera = framing(motion, np.radians(yaw), 3.5, 1.1, {"feet": 0.27, "wrists": 1.72}.get(crop))
    return lift(plain_keypoints(motion, camera, rng))


def poses_of(motion: Motion) -> list[Pose]:
    """A take's positions as they would come live, every joint seen."""
    rest = np.zeros((22, 4)), np.ones(22), np.zeros(22, bool), np.ones(2, bool)
    return [Pose(time, joints, *rest) for time, joints in zip(motion.times.tolist(), motion.positions, strict=True)]
