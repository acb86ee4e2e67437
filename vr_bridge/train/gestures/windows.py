"""Windows cut from scenes, with a label for each gesture at each tick."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Bools, Floats, Ints, interpolate
from vr_bridge.body.motion import Motion
from vr_bridge.formats.gesture import built_in
from vr_bridge.mannequin.choreography import Cue
from vr_bridge.recognize.features import ANKLES, HIPS, RATE, SHOULDERS, observe
from vr_bridge.train.gestures.scenes import Scene

TICKS = 96
NAMES = tuple(built_in())
UNSURE, NONE, LEFT, RIGHT, BOTH = -1, 0, 1, 2, 3
_SIDES = {"left": LEFT, "right": RIGHT, "both": BOTH}
# How much of one repeat must have been seen for a gesture to be plain. A swipe differs from the start of a circle
# or a wave only by what comes after it.
_PLAIN = {"swipe_left": 1.2, "swipe_right": 1.2, "stand_up": 0.75, "squat": 0.85, "kick": 0.85, "spin": 0.85}
_LINGER, _FADE = 0.35, 0.3  # s that a label lasts after its gesture, and for which it is then unsure


@dataclass(frozen=True)
class Windows:
    ticks: Floats  # [N, TICKS, 12, 4]
    labels: Ints  # [N, TICKS, gestures]
    lifted: Bools  # [N]: it has been through the lifter, and has errors of its own


def cut_window(scene: Scene, rng: np.random.Generator, see: Callable[[Motion], Motion]) -> tuple[Floats, Ints]:
    """Ticks and labels from anywhere in a scene, at a speed of their own. `see` may put a camera in between."""
    motion, cues = scene.take.motion, scene.take.cues
    span = np.arange(TICKS) / RATE * np.exp(rng.uniform(-0.3 if scene.real else -0.15, 0.2))
    first, last = rng.uniform(0, max(motion.times[-1] - span[-1], 0)), motion.times[-1]
    times = first + span
    if cues and (chance := rng.random()) < 0.4:
        cue = cues[rng.integers(min(len(cues), 2))]
        if chance < 0.25:  # a clip that starts with the action
            earliest = max(cue.lead, cue.start - 0.6)
            first = rng.uniform(earliest, cue.start + 0.1 * (cue.known - cue.start))
            times = first + span
        else:  # a clip that ends with it, after which the recogniser holds the last pose
            last = rng.uniform(cue.end - 0.15 * (cue.known - cue.start), min(cue.end + 0.3, cue.rest))
            times = last + 0.5 + span - span[-1]
            first = max(times[0], 0)
    motion = motion[(motion.times > first - 0.05) & (motion.times < min(last, times[-1]) + 0.05)]
    at = np.clip(times, first, last)

    labels = np.full((TICKS, len(NAMES)), NONE, np.int8)
    if scene.real:
        _doubt_lookalikes(labels, interpolate(motion.times, observe(motion.positions, None), at))
    for cue in cues:
        if cue.name in NAMES and cue.start < last and cue.rest > first:
            _mark(labels, cue, times, first)
    labels[np.ix_(times > last, [built_in()[name].held for name in NAMES])] = UNSURE
    labels[times > last + 1] = UNSURE
    seen = see(motion)
    return interpolate(seen.times, observe(seen.positions, seen.inferred), at), labels


def _mark(labels: Ints, cue: Cue, times: Floats, first: float) -> None:
    column = labels[:, NAMES.index(cue.name)]
    if built_in()[cue.name].held:
        column[(times > cue.start - 0.3) & (times < cue.end + 0.25)] = UNSURE
        column[(times > max(cue.start + 0.1, first + 0.15)) & (times < cue.end)] = _SIDES[cue.side]
        return
    once = cue.known - cue.start
    missed = max(first - cue.start - 0.15 * once, 0)
    plain = cue.start + missed + once * _PLAIN.get(cue.name, 1)
    over = max(cue.end, plain - missed) + _LINGER
    column[(times > cue.start + 0.45 * once) & (times < over + _FADE) & (column == NONE)] = UNSURE
    if cue.start + missed + once <= cue.end + 1e-6:
        column[(times > plain) & (times < over)] = _SIDES[cue.side]
    elif cue.name == "squat":  # seen only from the bottom, it is a way of standing up
        labels[times < over + _FADE, NAMES.index("stand_up")] = UNSURE


def _doubt_lookalikes(labels: Ints, ticks: Floats) -> None:
    """Dancers really do kick, jump, turn and squat. Calling those "none" would teach that real ones never count."""
    ankles, hips = ticks[:, ANKLES, 1], ticks[:, HIPS, :3]
    trunk = ticks[:, SHOULDERS, 1].mean(1) - hips[..., 1].mean(1)
    across = hips[:, 0] - hips[:, 1]
    heading = np.unwrap(np.arctan2(across[:, 2], across[:, 0]))
    reach = np.linalg.norm(ticks[:, ANKLES, :3] - hips, axis=-1)
    spread = np.linalg.norm(ticks[:, ANKLES[0], :3] - ticks[:, ANKLES[1], :3], axis=-1)
    crouched = (hips[..., 1].mean(1) < 0.62) & (trunk > 0.25) & (spread < 0.6)
    for name, signs, seconds in (
        ("kick", ((ankles > 0.35) & (reach > 0.72)).any(1), 0.9),
        ("jump", ankles.min(1) > 0.2, 0.8),
        ("spin", np.abs(heading - heading[np.maximum(np.arange(TICKS) - int(2.5 * RATE), 0)]) > 4.5, 1.0),
        ("squat", crouched, 1.5),
    ):
        labels[np.convolve(signs, np.ones(int(seconds * RATE)))[:TICKS] > 0, NAMES.index(name)] = UNSURE


def mirror_labels(labels: Ints) -> Ints:
    other = {"swipe_left": "swipe_right", "swipe_right": "swipe_left"}
    swapped = labels[..., [NAMES.index(other.get(name, name)) for name in NAMES]]
    return np.where((swapped == LEFT) | (swapped == RIGHT), LEFT + RIGHT - swapped, swapped)
