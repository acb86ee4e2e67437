"""Takes as they come out of the lifter, with its errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.landmarks import place_landmarks
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import size, standardize, world_of
from vr_bridge.body.skeleton import ANKLES, HIPS, LIMBS, REST, SHOULDERS, Joint, centre
from vr_bridge.body.stream import Keypoints
from vr_bridge.lift.lifter import Lifter
from vr_bridge.recognize.features import observe
from vr_bridge.train.gestures.distort import distort
from vr_bridge.train.lifter.simulate import noisy_keypoints


def through_the_lifter(motion: Motion, rng: np.random.Generator) -> Motion:
    """Seen by one of two noisy detectors, mostly at half the rate, up to 60 degrees off, and sometimes cropped."""
    assert motion.rotations is not None
    facing = float(rot.heading(rot.from_quaternions(motion.rotations[:, 0]).mean(0)))
    facing += rng.uniform(-1, 1) * rng.choice((0.15, 1))
    if np.ptp(motion.positions[:, 0, ::2], axis=0).max() > 0.7 and rng.random() < 0.5:  # she crosses the picture
        facing += rng.choice((-1, 1)) * np.pi / 2
    feet, knees, wrists = rng.uniform((0.1, 0.55, 1.68), (0.4, 0.9, 1.9))
    edge = (None, feet, knees, wrists)[rng.choice(4, p=(0.66, 0.15, 0.05, 0.14))]
    camera = framing(motion, facing, rng.uniform(2.8, 4.5), rng.uniform(0.6, 1.7), edge)
    frames = motion[:: 1 if motion.times[-1] - motion.times[0] < rng.uniform(1, 6) else 2]
    if rng.random() < 0.45:
        lifted = lift(noisy_keypoints(frames, camera, rng))
    else:
        lifted = lift(plain_keypoints(_on_another_body(frames, rng), camera, rng))
    found = np.asarray(np.isfinite(lifted.positions).all((1, 2)))
    return lifted[found] if found.mean() > 0.9 else motion


def lift(frames: Sequence[Keypoints]) -> Motion:
    lifter = Lifter()
    return Motion.from_poses([frame.time for frame in frames], [lifter.step(frame) for frame in frames])


def framing(motion: Motion, bearing: float, distance: float, height: float, edge: float | None) -> Camera:
    """A camera on a take, `bearing` radians round from +Z.

    It tilts to put the picture's bottom at the height `edge` if that is low, or its top there if that is high.
    """
    lens, middle = Lens((1280, 720)), centre(motion.positions, HIPS).mean(0) * (1, 0, 1)
    half = np.arctan(lens.size[1] / 2 / lens.focal)
    pitch = np.arctan2((edge or 1) - height, distance) + (np.sign(1 - edge) * half if edge else 0)
    position = middle + rot.rotate(rot.about("y", bearing), np.array([0, height, distance]))
    return Camera.looking_at(lens, position, middle + np.array([0, height + distance * np.tan(pitch), 0]))


def dressed(recorded: Motion) -> Motion:
    """A take whose every frame has the limbs, at the standard size and on the floor, but in its own proportions.

    The standard figure only supplies a face, fingers and toes.
    """
    standard = standardize(recorded)
    limbs, positions = recorded.positions[:, LIMBS] / size(recorded.positions), standard.positions.copy()
    limbs[..., 1] -= np.percentile(limbs[..., 1].min(1), 15) - REST[ANKLES[0], 1]
    positions[:, LIMBS] = limbs
    for joint, pair in ((Joint.Hips, HIPS), (Joint.Head, SHOULDERS)):
        positions[:, joint] += centre(positions, pair) - centre(standard.positions, pair)
    return replace(standard, positions=positions)


def plain_keypoints(motion: Motion, camera: Camera, rng: np.random.Generator) -> list[Keypoints]:
    """Landmarks that sit 17 mm off, jitter by 12 mm, and are 10 cm out 3 times in 100, whatever the pose."""
    assert motion.rotations is not None
    landmarks = place_landmarks(world_of(motion.rotations), motion.positions)
    outliers = (rng.random((*landmarks.shape[:2], 1)) < 0.03) * 0.1
    landmarks += rng.normal(0, 0.017, landmarks.shape[1:]) + rng.normal(size=landmarks.shape) * (0.012 + outliers)
    lens, pixels = camera.lens, camera.project(landmarks)
    frames = zip(motion.times.tolist(), pixels, np.where(lens.shows(pixels) > 0, 0.95, 0.05), strict=True)
    return [Keypoints(time, lens.size, points, visibility) for time, points, visibility in frames]


def _on_another_body(motion: Motion, rng: np.random.Generator) -> Motion:
    """With joints that sit elsewhere, bones that seem to shrink as she crouches, and feet that tell nothing."""
    limbs = observe(motion.positions, None)
    crouch = (1 - centre(motion.positions, HIPS)[:, 1] / REST[HIPS[0], 1]).clip(0)
    limbs[..., 1] *= 1 + crouch[:, None] * rng.uniform(-0.55, 0.15)
    limbs[:, :8, 1] += crouch[:, None] * rng.uniform(0, 0.3)  # the hips and all above them: a thigh is seen to slope
    middle = limbs[..., :3].mean((0, 1)) * (1, 0, 1)
    limbs[..., :3] -= middle
    positions = np.full_like(motion.positions, np.nan)
    positions[:, LIMBS] = distort(limbs[:, None], rng.uniform(0.1, 1, 1), rng)[:, 0, :, :3] + middle
    return dressed(Motion(motion.times, positions))
