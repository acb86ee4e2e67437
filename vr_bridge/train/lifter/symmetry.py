"""How the network's inputs and outputs change when the picture is mirrored: a new order, and some changes of sign."""

import numpy as np

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.body.landmarks import OTHER_LANDMARK, Landmark
from vr_bridge.body.skeleton import FLIP, OTHER_SIDE
from vr_bridge.lift.answer import BONE_AXES, OUTPUTS, SLOTS
from vr_bridge.lift.view import Observation, View


def feature_mirror() -> tuple[Ints, Floats]:
    """Found by showing `View` random points both ways round, so that it cannot fall out of step with the features."""
    random, shape = np.random.default_rng(0), (2, 200, len(Landmark))
    rays = np.concatenate([random.normal(0, 0.1, (*shape, 2)), np.full((*shape, 1), -1)], -1)
    visibility = random.uniform(-0.2, 1, (*shape, 1)).clip(0)
    edges, dt = random.uniform(0.2, 0.6, (shape[1], 2)), random.uniform(0.1, 0.5, (shape[1], 1))
    frames = [Observation(rays[frame], visibility[frame], edges) for frame in (0, 1)]
    mirrored = [Observation(o.rays[:, OTHER_LANDMARK] * FLIP, o.visibility[:, OTHER_LANDMARK], edges) for o in frames]
    plain, other = (View(now).features(before, dt) for now, before in (frames, mirrored))
    gaps = np.array([abs(other[:, :, None] - sign * plain[:, None]).max(0) for sign in (1, -1)])
    assert gaps.min((0, 2)).max() < 1e-3, "a feature has no mirror image"
    return gaps.min(0).argmin(1), np.where(gaps.min(2).argmin(0), -1.0, 1.0)


def output_mirror() -> tuple[Ints, Floats]:
    order, signs = np.arange(OUTPUTS), np.ones(OUTPUTS)
    for name in ("along", "across", "doubt"):
        order[SLOTS[name]] = order[SLOTS[name]].reshape(-1, len(OTHER_SIDE))[:, OTHER_SIDE].ravel()
    order[SLOTS["contacts"]] = order[SLOTS["contacts"]][::-1]
    for name, axis in (("across", 0), ("along", 1)):
        signs[SLOTS[name]] = np.outer(FLIP, BONE_AXES[..., axis] ** 2 @ FLIP).round().ravel()
    for name in ("hips", "up", "velocity"):
        signs[SLOTS[name]] = FLIP
    return order, signs
