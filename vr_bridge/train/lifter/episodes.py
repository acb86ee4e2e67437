"""Episodes: stretches of the repertoire, varied, on varied bodies, before varied cameras."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools, Floats, length, smoothstep, unit
from vr_bridge.body.floor import clearances
from vr_bridge.body.skeleton import ANKLES, ELBOWS, KNEES, SHOULDERS, TOES, WRISTS, Joint
from vr_bridge.lift.answer import PROPORTIONS, SPREAD, proportioned
from vr_bridge.train.lifter.repertoire import RATE, Repertoire

_RATES, _RATE_CHANCES = (10, 15, 20, 25, 30, 60), (0.02, 0.2, 0.07, 0.11, 0.48, 0.12)
_ARMS = [list(range(Joint.LeftShoulder, Joint.LeftHand + 1)), list(range(Joint.RightShoulder, Joint.RightHand + 1))]

# Radians about each axis by which joints stray from the recording. Most recordings never move a wrist or an ankle.
_STRAY = np.full((len(Joint), 3), 0.025)
_STRAY[[Joint.Neck, Joint.Head]] = 0.12, 0.16, 0.06
_STRAY[SHOULDERS] = 0.15, 0.12, 0.12
_STRAY[ELBOWS] = 0, 0.08, 0
_STRAY[WRISTS] = 0.7, 0.2, 0.5
_STRAY[ANKLES] = 0.05, 0.22, 0.04
_STRAY[KNEES + TOES] = 0


@dataclass(frozen=True)
class Episodes:
    """B dancers of standard size for T frames each, and the camera that films each."""

    times: Floats  # [B, T]
    world: Floats  # [B, T, 22, 3, 3]
    positions: Floats  # [B, T, 22, 3]
    contacts: Floats  # [B, T, 2]
    proportions: Floats  # [B, 6]
    camera_position: Floats  # [B, 3]
    camera_rotation: Floats  # [B, 3, 3]
    edges: Floats  # [B, 2] tangents of half the field of view, across and up

    def seen_from_camera(self, points: Floats) -> Floats:
        """World points [B, T, N, 3] in camera space."""
        flat = (points - self.camera_position[:, None, None]).reshape(len(points), -1, 3)
        return (flat @ self.camera_rotation).reshape(points.shape)


def chance(random: Generator, probability: float, *shape: int) -> Bools:
    return random.random(shape) < probability


def drift(random: Generator, phase: Floats, *shape: int) -> Floats:
    """Smooth noise [B, T, *shape] of about unit spread, which takes a new value each time `phase` [B, T] gains 1."""
    knots = random.standard_normal((len(phase), int(phase.max()) + 2, *shape), np.float32)
    share = smoothstep(phase % 1, 0, 1).astype(np.float32).reshape(*phase.shape, *[1] * len(shape))
    rows, index = np.arange(len(phase))[:, None], phase.astype(int)
    noise: Floats = (knots[rows, index] * (1 - share) + knots[rows, index + 1] * share) * 1.15
    return noise


def draw_episodes(repertoire: Repertoire, random: Generator, count: int, frames: int) -> Episodes:
    steps = np.tile(1 / random.choice(_RATES, (count, 1), p=_RATE_CHANCES), frames)
    steps *= 1 + chance(random, 0.2, count, 1) * (chance(random, 0.1, count, frames) + random.normal(0, 0.08, frames))
    times = steps.cumsum(1)
    local, travel, clearance, contacts = _perform(repertoire, random, times)
    for arms, probability in (([*_ARMS[0], *_ARMS[1]], 0.15), (_ARMS[0], 0.07), (_ARMS[1], 0.07)):
        if len(rows := np.flatnonzero(chance(random, probability, count))):
            local[np.ix_(rows, np.arange(frames), np.array(arms))] = _perform(repertoire, random, times[rows])[0][
                :, :, arms
            ]

    # Below the hips only the ankles stray over time, so that the ball of a planted foot stays where it is.
    stray = random.standard_normal((count, 1, len(Joint), 3)).repeat(frames, 1)
    moving = slice(Joint.Spine, Joint.LeftUpperLeg)
    busy = (length(np.diff(local, axis=1, prepend=local[:, :1])).sum((2, 3)) * 0.5).cumsum(1)
    stray[:, :, moving] = 0.6 * stray[:, :, moving] + 0.8 * drift(random, busy, moving.stop - moving.start, 3)
    stray[:, :, [Joint.Neck, Joint.Head]] *= 1 + 1.5 * chance(random, 0.15, count, 1, 1, 1)
    lifted = 1 - ndimage.uniform_filter1d(ndimage.maximum_filter1d(contacts, 5, 1), 5, 1)
    pointed = lifted * (0.6 + drift(random, busy, 2)) + chance(random, 0.25, count, 1, 1) * drift(random, busy, 2).clip(
        0
    )
    stray[:, :, ANKLES, 0] += 6 * pointed
    strayed = rot.from_quaternions(local) @ rot.from_axis_angles(
        stray * _STRAY * random.uniform(0, 1.4, (count, 1, 1, 1))
    )
    world = skeleton.to_world(strayed.astype(np.float32))

    proportions = random.normal(0, (1.1, 2, 1, 1, 0.9, 0.9), (count, len(PROPORTIONS)))
    proportions[:, 2:4] += random.normal(0, 0.7, (count, 1))
    bones = length(proportioned(proportions)[:, [*range(Joint.Spine, Joint.Neck + 1), KNEES[0], ANKLES[0]]])
    proportions -= np.log(bones.sum(1) / (skeleton.REST[Joint.Neck, 1] - 0.13)) / SPREAD  # back to the standard size
    positions = skeleton.place(world, np.zeros(3), proportioned(proportions)[:, None].astype(np.float32))
    positions = _ground(positions, travel, clearance, contacts).astype(np.float32)
    return Episodes(times, world, positions, contacts, proportions, *_cameras(random, world, positions))


def _perform(repertoire: Repertoire, random: Generator, times: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Play a random take for each row of times: at another tempo, on either side, and back and forth if it is short."""
    count = len(times)
    takes = random.choice(len(repertoire.chances), count, p=repertoire.chances)
    last = repertoire.lengths[takes, None] - 1.001
    tempo = np.exp(random.normal(-0.03, 0.15, (count, 1)) + 0.1 * drift(random, times))
    tempo *= np.where(chance(random, 0.1, count, 1), smoothstep(drift(random, times / 2), -0.2, 0.6), 1)  # freezes
    played = (np.diff(times, prepend=0) * tempo * RATE).cumsum(1)
    played += random.random((count, 1)) * np.maximum(last - played[:, -1:], last / 2)
    place = last - abs(played % (2 * last) - last) + repertoire.starts[takes, None]

    def at(reel: Floats) -> Floats:
        share = (place % 1).astype(np.float32).reshape(*place.shape, *[1] * (reel.ndim - 1))
        values: Floats = reel[place.astype(int)] * (1 - share) + reel[place.astype(int) + 1] * share
        return values

    local, travel, contacts = at(repertoire.rotations), at(repertoire.travel), at(repertoire.contacts)
    other = chance(random, 0.5, count)
    local[other] = local[other][:, :, skeleton.OTHER_SIDE] * np.array([1, -1, -1, 1], np.float32)
    travel[other] *= skeleton.FLIP
    contacts[other] = contacts[other][..., ::-1]
    return local, travel, at(repertoire.clearance), contacts


def _ground(positions: Floats, travel: Floats, clearance: Floats, contacts: Floats) -> Floats:
    """Move bodies that hang from the origin so that they rest on the floor and travel by their planted feet."""
    balls = (positions[:, :, ANKLES] + 2 * positions[:, :, TOES]) / 3
    planted = np.minimum(contacts[:, 1:], contacts[:, :-1])[..., None]
    pushed = -(np.diff(balls, axis=1) * planted).sum(2) / np.maximum(planted.sum(2), 1e-6)
    grip = planted.max(2)
    root = np.zeros_like(travel)
    root[:, 1:] = (pushed * grip + np.diff(travel, axis=1) * (1 - grip)).cumsum(1)
    root -= root.mean(1, keepdims=True)
    root[..., 1] = clearance - clearances(positions).min(-1)
    return positions + root[:, :, None]


def _cameras(random: Generator, world: Floats, positions: Floats) -> tuple[Floats, Floats, Floats]:
    """Most face her and show all of her. A third stand so near that they cut off feet, hands or legs."""
    count = len(world)
    facing = rot.heading(world[:, :, Joint.Hips].mean(1))
    facing += np.where(chance(random, 0.55, count), random.normal(0, 0.35, count), random.uniform(-np.pi, np.pi, count))
    near = chance(random, 0.3, count)
    reach = length(positions[:, :, 0, ::2]).max((1, 2))
    distance = np.where(near, random.uniform(1.1, 2.6, count), random.uniform(2.4, 6, count))
    distance = np.maximum(distance, reach + 0.9)
    height = np.where(chance(random, 0.7, count), random.uniform(0.7, 1.6, count), random.uniform(0.1, 2.6, count))
    height -= chance(random, 0.02, count) * 0.5 * distance  # she is on a stage
    position = np.stack([distance * np.sin(facing), height, distance * np.cos(facing)], -1)

    wide = np.tan(np.radians(random.uniform(55, 85, count)) / 2)
    narrow = wide * random.choice([9 / 16, 3 / 4], count)
    edges = np.where(chance(random, 0.15, count, 1), np.stack([narrow, wide], -1), np.stack([wide, narrow], -1))
    edges *= np.where(near, 1, np.maximum(1, 1.25 / distance / edges[:, 1]))[:, None]
    spare = np.maximum(edges * distance[:, None] - (1, 1.15), 0.05)
    aim = np.zeros((count, 3))
    aim[:, 1] = positions[:, :, Joint.Neck, 1].mean(1) - np.where(near, random.uniform(0, 0.5, count), 0.4)
    sideways = np.stack([np.cos(facing), np.zeros(count), -np.sin(facing)], -1)
    aim += sideways * spare[:, :1] * random.uniform(-0.7, 0.7, (count, 1))
    aim[:, 1] += spare[:, 1] * random.uniform(-0.7, 0.7, count)
    back = unit(position - aim)
    pitch, yaw = -np.arcsin(back[:, 1]), np.arctan2(back[:, 0], back[:, 2])
    roll = random.normal(0, random.choice([0.02, 0.1, 0.3], count, p=[0.8, 0.13, 0.07]))
    rotation = rot.about("y", yaw) @ rot.about("x", pitch) @ rot.about("z", roll)
    return position.astype(np.float32), rotation.astype(np.float32), edges.astype(np.float32)
