"""From a few key postures to a moving figure: smooth curves, planted feet and legs that reach them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Bools, Floats, cross, dot, length, smoothstep, stretches, unit
from vr_bridge.body.curves import hermite
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import aim_limbs
from vr_bridge.body.skeleton import ANKLES, ELBOWS, FLIP, HIPS, OFFSETS, REST, SHOULDERS, TOES, WRISTS, Joint

GRAVITY = 9.81
SIDES = np.array([np.ones(3), FLIP])  # [2, 3]: turns [out, up, forward] into a left and a right vector
_THIGH, _SHIN = -OFFSETS[[Joint.LeftLowerLeg, Joint.LeftFoot], 1]
_LEG = (_THIGH + _SHIN) * 0.997
_FRONT = unit(np.array([0.3, 0.0, 1.0]))  # arms travel between postures by way of this direction, never behind her


@dataclass(frozen=True)
class Posture:
    """Rows of two are left and right, in [out, up, forward]. Angles are radians."""

    time: float
    arms: Floats  # [2, 2, 3]: directions of the upper arm and the forearm, in the chest's frame
    feet: Floats  # [2, 3]: ankles from where they are in the T-pose
    hips: Floats = field(default_factory=lambda: np.zeros(3))  # from standing, in her own frame
    trunk: Floats = field(default_factory=lambda: np.zeros(3))  # turns about X, Y and Z
    ground: Floats = field(default_factory=lambda: np.zeros(3))  # x, heading, z
    fly: bool = False  # in the air since the posture before


def bend(reach: Floats, first: float, second: float, toward: Floats) -> tuple[Floats, Floats]:
    """Directions of two bones that span `reach` [..., 3], or point along it, with their joint `toward` a side."""
    along = unit(reach)
    span = np.clip(length(reach), 0.2 * (first + second), 0.999 * (first + second))
    near = (first**2 - second**2 + span**2) / (2 * span)
    joint = along * near + unit(toward - along * dot(toward, along)) * np.sqrt(first**2 - near**2)
    return joint / first, (along * span - joint) / second


def animate(postures: Sequence[Posture], fps: float, sway: float, rng: np.random.Generator) -> Motion:
    """Move through the postures, from time 0. `sway` scales the small wandering of a living body."""
    knots = np.array([posture.time for posture in postures])
    times = np.arange(int(knots[-1] * fps) + 1) / fps
    after = np.clip(np.searchsorted(knots, times, "right"), 1, len(knots) - 1)
    flights = np.array([posture.fly for posture in postures])
    arms, feet, hips, trunk, ground = (
        np.array([getattr(posture, name) for posture in postures])
        for name in ("arms", "feet", "hips", "trunk", "ground")
    )

    def curve(values: Floats, slopes: Floats | None = None) -> Floats:
        slopes = _slopes(knots, values) if slopes is None else slopes
        return hermite(knots, values, slopes, slopes, times)

    def wander(size: float, *shape: int) -> Floats:
        """Slow noise that is zero at both ends, so that a take can loop."""
        turns = np.ceil(rng.uniform(0.1, 1.2, (3, *shape)) * knots[-1] * 2) / 2
        waves = np.sin(np.multiply.outer(2 * np.pi * times / knots[-1], turns)) * rng.normal(size=turns.shape)
        noise: Floats = waves.sum(1) * size * sway
        return noise

    # A cubic that leaves and lands at these speeds is exactly the parabola of a free fall.
    slopes = _slopes(knots, hips)
    for landing in np.flatnonzero(flights):
        speed = GRAVITY * (knots[landing] - knots[landing - 1]) / 2
        slopes[landing - 1 : landing + 1, 1] = speed, -speed
    lift, flying = curve(hips, slopes), flights[after]
    floor, lean = curve(ground), curve(trunk) + wander(0.012, 3)
    facing = rot.about("y", floor[:, 1])
    world = _trunk(facing, lean, wander(0.05, 3))
    directions = _from_chart(curve(_to_chart(arms)) + wander(0.022, 2, 2, 3))
    root = floor * (1, 0, 1) + rot.rotate(facing, REST[0] + lift + wander(0.005, 3) * (1, 0, 1))

    still = (np.abs(np.diff(feet, axis=0)).sum(2) == 0) & (feet[1:, :, 1] == 0) & ~flights[1:, None]
    contacts = still[after - 1]
    offsets = curve(feet)
    offsets[..., 1] += (np.maximum(lift[:, 1], 0) * flying)[:, None]
    prints = np.stack([_footprints(floor, planted) for planted in contacts.T], 1)
    soles = rot.about("y", prints[..., 1])
    ankles = prints * (1, 0, 1) + rot.rotate(soles, REST[ANKLES] + offsets * SIDES)
    raised = smoothstep(offsets[..., 1], 0.02, 0.3)

    sockets = root[:, None] + rot.rotate(world[:, :1], OFFSETS[HIPS])
    drop = _sink(sockets - ankles, (1 - raised) * ~flying[:, None], fps)
    root[:, 1] -= drop
    sockets[..., 1] -= drop[:, None]
    ahead = rot.blend(facing[:, None], soles, 0.5)
    knees = cross(unit(ankles - sockets), ahead[..., 0]) + rot.rotate(ahead, SIDES * (0.15, 0, 0.2))
    thighs, shins = bend(ankles - sockets, _THIGH, _SHIN, knees)

    chest = world[:, [Joint.UpperChest]]
    shrug = 0.4 * smoothstep(directions[:, :, 0, 1], -0.4, 1.0) * SIDES[:, 0]
    world[:, skeleton.pair("Shoulder")] = chest @ rot.about("z", shrug)
    pointing = rot.rotate(chest[:, None], directions * SIDES[:, None])
    # A straight arm keeps this twist: elbow crease forward when it hangs.
    world[:, SHOULDERS] = chest @ rot.between(np.array([0.0, -1, 0]), directions[:, :, 0] * SIDES)
    world[:, SHOULDERS] @= rot.about("z", -np.pi / 2 * SIDES[:, 0])
    world = aim_limbs(world, np.hstack([pointing[:, :, 0], thighs]), np.hstack([pointing[:, :, 1], shins]))
    world[:, WRISTS] = world[:, ELBOWS] @ rot.from_axis_angles(wander(0.12, 2, 3))
    flat = soles @ rot.about("y", 0.12 * SIDES[:, 0])
    world[:, ANKLES] = world[:, TOES] = rot.blend(flat, world[:, skeleton.KNEES] @ rot.about("x", 0.4), raised)
    return Motion.from_rotations(times, skeleton.to_local(world), root, contacts=contacts)


def _slopes(knots: Floats, values: Floats) -> Floats:
    """Slopes that never overshoot a key, so that what stays the same between two keys is exactly still."""
    rates = np.diff(values, axis=0) / np.diff(knots).reshape(-1, *[1] * (values.ndim - 1))
    product, total = rates[:-1] * rates[1:], rates[:-1] + rates[1:]
    slopes = np.zeros_like(values)
    np.divide(2 * product, total, out=slopes[1:-1], where=product > 0)
    return slopes


def _to_chart(directions: Floats) -> Floats:
    """Directions as turns away from the front, where a straight line is an even swing."""
    cosine = dot(unit(directions), _FRONT)
    chart: Floats = unit(unit(directions) - _FRONT * cosine) * np.arccos(np.clip(cosine, -1, 1))
    return chart


def _from_chart(chart: Floats) -> Floats:
    return unit(_FRONT * np.cos(length(chart)) + unit(chart) * np.sin(length(chart)))


def _trunk(facing: Floats, lean: Floats, glance: Floats) -> Floats:
    """World rotations [T, 22, 3, 3] with the lean shared out along the spine, and the legs as the pelvis."""
    shares = np.array([(0.55, 0.35, 0.2), (0.75, 0.55, 0.55), (0.95, 0.8, 0.9), (1.1, 1, 1.15), (0.9, 0.7, 0.9)])
    angles = np.hstack([lean[:, None] * shares, (lean * 0.6 + glance)[:, None]])
    spine = facing[:, None] @ rot.about("y", angles[..., 1]) @ rot.from_axis_angles(angles * (1, 0, 1))
    world: Floats = spine[:, np.r_[0:6, [3] * 8, [0] * 8]]
    return world


def _footprints(floor: Floats, planted: Bools) -> Floats:
    """Where one foot's share of the floor [T, 3] is: fixed while it is planted, and catching up while it is not."""
    prints = floor.copy()
    stances = stretches(planted)
    for start, stop in stances:
        prints[start:stop] = floor[0 if start == 0 else -1 if stop == len(floor) else (start + stop) // 2]
    for left, landed in zip(stances[:-1, 1] - 1, stances[1:, 0], strict=True):
        share = smoothstep(np.arange(left, landed + 1.0), left, landed)[:, None]
        prints[left : landed + 1] = prints[left] * (1 - share) + prints[landed] * share
    return prints


def _sink(legs: Floats, bearing: Floats, fps: float) -> Floats:
    """How far [T] the hips must come down for the `legs` [T, 2, 3] to reach the feet that bear her."""
    room = np.sqrt(np.maximum(_LEG**2 - legs[..., 0] ** 2 - legs[..., 2] ** 2, 0.1))
    need = (np.maximum(legs[..., 1] - room, 0) * bearing).max(1)
    half = max(round(0.07 * fps), 1)
    windows = np.lib.stride_tricks.sliding_window_view
    widened = windows(np.pad(need, 2 * half, "edge"), 2 * half + 1).max(1)
    drop: Floats = windows(widened, 2 * half + 1).mean(1)
    return drop
