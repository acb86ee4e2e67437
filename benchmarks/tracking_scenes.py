"""Mannequin video with known truth, for benchmarks/tracking.py."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats
from vr_bridge.body.camera import Camera, Lens
from vr_bridge.body.frame import Frame
from vr_bridge.body.landmarks import place_landmarks
from vr_bridge.body.motion import Motion
from vr_bridge.mannequin.choreography import perform
from vr_bridge.mannequin.look import Look
from vr_bridge.mannequin.studio import Studio

LENS = Lens((960, 540))


@dataclass(frozen=True)
class Scene:
    studio: Studio
    takes: list[Motion]  # on the same times; the dancer who matters comes first
    looks: list[Look]

    def frames(self) -> Iterator[Frame]:
        return (Frame.from_bgr(picture, time) for time, picture in self.studio.film(self.takes, self.looks))

    def landmarks(self) -> Floats:
        """[T, people, 33, 2] pixels."""
        worlds = (skeleton.to_world(rot.from_quaternions(take.rotations)) for take in self.takes)
        placed = [place_landmarks(world, take.positions) for world, take in zip(worlds, self.takes, strict=True)]
        return self.studio.camera.project(np.stack(placed, 1))


def solo(take: Motion, seed: int, headset: bool, small_room: bool = False) -> Scene:
    """From within 30 degrees of the front, and 3.5 to 5 m; or from 1.7 to 2.4 m, dim and blurred at 15 fps."""
    random = np.random.default_rng(seed)
    bearing, distance = random.uniform(-0.5, 0.5), random.uniform(*((1.7, 2.4) if small_room else (3.5, 5)))
    place = np.array([distance * math.sin(bearing), random.uniform(0.8, 1.4), distance * math.cos(bearing)])
    camera = Camera.looking_at(LENS, place, np.array([0, 1.15 if small_room else 0.95, 0]))
    studio = Studio(camera, seed, 0.4, 6, 1 / 60) if small_room else Studio(camera, seed, noise=2)
    return Scene(studio, [_placed(take)[:: 2 if small_room else 1]], [Look.random(seed, headset)])


def passer_by(take: Motion, seed: int) -> Scene:
    """He crosses a metre in front of her; in every second scene he stops there for a second."""
    start, end = (2.8, -2.8) if seed % 4 < 2 else (-2.8, 2.8)
    keys = [1, 3.5, 4.5 if seed % 2 else 3.501, 7 if seed % 2 else 6]
    take = _placed(take)
    walker = _walker(take.times, seed, math.copysign(math.pi / 2, end))
    path = np.interp(take.times, keys, [start, 0, 0, end])
    return _group([take, _placed(walker, path, 1.0)], seed)


def onlooker(take: Motion, seed: int) -> Scene:
    """He stands at the side from the start. In every second scene she walks in only after a second."""
    take, side = _placed(take), 1 if seed % 4 < 2 else -1
    path = np.interp(take.times, [1, 2.5], [-3.6 * side * (seed % 2), 0])
    standing = _walker(take.times, seed, 0.0)
    standing = Motion(take.times, *(np.repeat(a[:1], len(take), 0) for a in (standing.positions, standing.rotations)))
    return _group([_placed(take, path), _placed(standing, 2.0 * side, -0.6)], seed, headset=seed % 3 == 0)


def crossing(takes: list[Motion], seed: int) -> Scene:
    """Dancers in a row change places, passing in front of one another."""
    places = np.linspace(-1, 1, len(takes)) * (0.5 + 0.35 * len(takes))
    times = _placed(takes[0]).times
    paths = [np.interp(times, [2, 6], [x, places[index ^ 1]]) for index, x in enumerate(places)]
    placed = [_placed(take, paths[index], 0.9 * (index % 2) - 0.6) for index, take in enumerate(takes)]
    return _group(placed, seed, distance=3.8 + 0.4 * len(takes))


def _group(takes: list[Motion], seed: int, headset: bool = False, distance: float = 4.2) -> Scene:
    camera = Camera.looking_at(LENS, np.array([0, 1.2, distance]), np.array([0, 0.95, 0]))
    looks = [Look.random(seed + 101 * index, headset and not index) for index in range(len(takes))]
    return Scene(Studio(camera, seed, noise=2), takes, looks)


def _placed(take: Motion, x: Floats | float = 0.0, z: float = 0.0) -> Motion:
    """The take from time 0, with the middle of its travels moved to a place, or along a path."""
    shift = -take.positions[:, :1].mean(0, keepdims=True) * (1, 0, 1) + np.multiply.outer(x, [[1, 0, 0]]) + (0, 0, z)
    return replace(take, times=np.arange(len(take)) / 30, positions=take.positions + shift)


def _walker(times: Floats, seed: int, heading: float) -> Motion:
    """Steps on the spot, played back and forth."""
    walk = perform("walk", np.random.default_rng(seed), 30).motion
    last = len(walk) - 1
    order = abs((np.arange(len(times)) + last) % (2 * last) - last)
    local = rot.from_quaternions(walk.rotations[order])
    local[:, 0] = rot.about("y", heading - rot.heading(local[:, 0])) @ local[:, 0]
    return Motion.from_rotations(times, local, walk.positions[order, 0] * (0, 1, 0))
