"""Takes as the detector and the lifter would deliver them, for training and measuring what comes after. No torch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats
from vr_bridge.body.camera import Camera
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Keypoints
from vr_bridge.lift.answer import PROPORTIONS, world_rotations
from vr_bridge.lift.estimator import blank_memory
from vr_bridge.models.network import shipped
from vr_bridge.train.lifter.detector import observe
from vr_bridge.train.lifter.episodes import Episodes
from vr_bridge.train.lifter.examples import inputs


def noisy_keypoints(take: Motion, camera: Camera, random: Generator) -> list[Keypoints]:
    """What a detector might report of a take on the standard figure."""
    seen = observe(_episodes([take], [camera]), random)
    frames = zip(take.times, camera.lens.project(seen.rays[0]), seen.visibility[0], seen.depth[0], strict=True)
    return [Keypoints(float(t), camera.lens.size, points, sure[:, 0], depth[:, 0]) for t, points, sure, depth in frames]


def with_lifting_errors(takes: Sequence[Motion], cameras: Sequence[Camera], random: Generator) -> list[Motion]:
    """Takes on the standard figure, seen by a noisy detector and lifted by the network alone, all at once.

    Only the positions come back, and the Hips keep their true ones. Takes of similar lengths waste the least time.
    """
    episodes, network = _episodes(takes, cameras), shipped("lifter")
    view, features, dt = inputs(episodes.times, observe(episodes, random))
    memory, answers = blank_memory(network, len(takes)), []
    for frame in range(features.shape[1]):
        answer, memory = network(features[:, frame], dt[:, frame], memory)
        answers.append(answer)
    world = (episodes.camera_rotation[:, None] @ view.rotation)[:, :, None] @ world_rotations(np.stack(answers, 1))
    lifted = skeleton.place(world, episodes.positions[:, :, 0])
    return [replace(take, positions=row[: len(take)], rotations=None) for take, row in zip(takes, lifted, strict=True)]


def _episodes(takes: Sequence[Motion], cameras: Sequence[Camera]) -> Episodes:
    """Shorter takes hold their last pose."""
    frames = np.arange(max(map(len, takes)))

    def padded(name: str) -> Floats:
        return np.array([getattr(take, name).take(frames, 0, mode="clip") for take in takes])

    overrun = np.maximum(frames - np.array([[len(take) - 1] for take in takes]), 0)
    times = padded("times") + overrun / 30
    return Episodes(
        times - times[:, :1] + 1 / 30,
        skeleton.to_world(rot.from_quaternions(padded("rotations")).astype(np.float32)),
        padded("positions").astype(np.float32),
        np.zeros((*times.shape, 2)),
        np.zeros((len(takes), len(PROPORTIONS))),
        np.array([camera.position for camera in cameras], np.float32),
        np.array([camera.rotation for camera in cameras], np.float32),
        np.array([np.divide(camera.lens.size, 2 * camera.lens.focal) for camera in cameras], np.float32),
    )
