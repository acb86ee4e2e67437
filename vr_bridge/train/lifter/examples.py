"""Episodes and what the detector saw of them, as the network's inputs and the answers that it should give."""

from dataclasses import fields, replace

import numpy as np
from numpy.random import Generator

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats
from vr_bridge.body.floor import clearances
from vr_bridge.lift.answer import BONE_AXES, CLEARANCE, LONGEST_STEP, proportioned
from vr_bridge.lift.view import Observation, View
from vr_bridge.train.lifter.episodes import Episodes, chance


def _inputs(times: Floats, observation: Observation) -> tuple[Floats, Floats]:
    """The features and the time steps of [B, T] frames, as the live lifter would find them."""
    dt = np.diff(times, prepend=times[:, :1] - LONGEST_STEP)[..., None].astype(np.float32)
    earlier = np.maximum(np.arange(times.shape[1]) - 1, 0)
    before = Observation(*(getattr(observation, column.name)[:, earlier] for column in fields(Observation)))
    return View(observation).features(before, dt), dt


def examples(episodes: Episodes, observation: Observation, random: Generator) -> dict[str, Floats]:
    """Arrays [B, T, ...], with vectors as [..., 3, joints]. Half of the time the lens is not the one assumed."""
    count, frames = episodes.times.shape
    zoom = np.exp(chance(random, 0.5, count, 1, 1) * random.normal(0, 0.18, (count, 1, 1))).astype(np.float32)
    rays = observation.rays.copy()
    rays[..., :2] *= zoom[..., None]
    features, dt = _inputs(episodes.times, replace(observation, rays=rays, edges=observation.edges * zoom))

    view = View(observation)
    to_view = rot.inverse(episodes.camera_rotation[:, None] @ view.rotation)
    root = episodes.positions[:, :, 0]
    hips = rot.rotate(to_view, root - episodes.camera_position[:, None])
    distance = np.maximum(-hips[..., 2:], 0.3)
    axes = (episodes.world @ BONE_AXES.astype(np.float32)).transpose(4, 0, 1, 3, 2)
    offsets = proportioned(episodes.proportions)
    return {
        "features": features,
        "dt": dt,
        "usable": (view.usable[..., None] & (distance > 0.6)).astype(np.float32),
        "along": to_view @ axes[1],
        "across": to_view @ axes[0],
        "positions": to_view @ (episodes.positions - root[:, :, None]).swapaxes(-1, -2),
        "offsets": offsets.swapaxes(-1, -2)[:, None].repeat(frames, 1),
        "hips": np.concatenate([hips[..., :2] / (distance * view.scale), np.log(distance * view.scale)], -1),
        "up": to_view[..., 1],
        "height": root[..., 1:2],
        "clearance": clearances(episodes.positions).min(-1, keepdims=True) / CLEARANCE,
        "velocity": rot.rotate(to_view, np.diff(root, axis=1, prepend=root[:, :1]) / dt),
        "contacts": episodes.contacts,
        "proportions": episodes.proportions[:, None].repeat(frames, 1),
    }
