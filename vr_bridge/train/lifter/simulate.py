"""Takes as a detector would deliver them, for training and measuring what comes after it. No torch."""

import numpy as np
from numpy.random import Generator

from vr_bridge.body.camera import Camera
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import world_of
from vr_bridge.body.stream import Keypoints
from vr_bridge.lift.answer import PROPORTIONS
from vr_bridge.train.lifter.detector import observe
from vr_bridge.train.lifter.episodes import Episodes


def noisy_keypoints(take: Motion, camera: Camera, random: Generator) -> list[Keypoints]:
    """What a detector might report of a take on the standard figure."""
    assert take.rotations is not None
    lens = camera.lens
    episode = (
        take.times - take.times[0] + 1 / 30,
        world_of(take.rotations),
        take.positions,
        np.zeros((len(take), 2)),
        np.zeros(len(PROPORTIONS)),
        camera.position,
        camera.rotation,
        lens.edges,
    )
    seen = observe(Episodes(*(column[None].astype(np.float32) for column in episode)), random)
    frames = zip(take.times.tolist(), lens.project(seen.rays[0]), seen.visibility[0, :, :, 0], strict=True)
    return [Keypoints(time, lens.size, points, visibility) for time, points, visibility in frames]
