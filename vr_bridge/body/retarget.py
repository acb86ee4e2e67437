"""Rotations from joint positions, and any take on the standard figure."""

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats, cross, dot, in_blocks, interpolate, length, smoothstep, unit
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import ANKLES, ELBOWS, HIPS, KNEES, LIMBS, OFFSETS, SHOULDERS, TOES, WRISTS, Joint, centre

UPPER, MIDDLE, END = np.array(SHOULDERS + HIPS), np.array(ELBOWS + KNEES), np.array(WRISTS + ANKLES)
ALONG = unit(OFFSETS[MIDDLE])  # [4, 3]: the way each limb points in the T-pose
HINGES = np.array([(0.0, -1, 0), (0, 1, 0), (1, 0, 0), (1, 0, 0)])  # [4, 3]: elbows and knees bend about these
_LIMB_AXES = rot.inverse(rot.from_axes(HINGES, ALONG))
_COLLARS = skeleton.pair("Shoulder")
_TRUNK = slice(Joint.Hips, Joint.Head + 1)


def world_of(quaternions: Floats) -> Floats:
    """Local quaternions [..., 22, 4] as world rotations [..., 22, 3, 3]."""
    return skeleton.to_world(rot.from_quaternions(quaternions))


def quaternions_of(world: Floats) -> Floats:
    """The reverse of `world_of`."""
    return rot.to_quaternions(skeleton.to_local(world))


def aim_limbs(world: Floats, upper: Floats, lower: Floats) -> Floats:
    """Point both arms and both legs along the directions `upper` and `lower` [..., 4, 3].

    Elbows and knees come out as hinges. A bent limb's twist follows from its bend; a straight one keeps the twist
    that it has in `world` [..., 22, 3, 3], so that noise cannot flip it. Hands and feet keep their world rotations.
    """
    upper, lower = unit(upper), unit(lower)
    before = world.take(UPPER, -3)
    hinge = rot.rotate(rot.between(rot.rotate(before, ALONG), upper), rot.rotate(before, HINGES))
    bent = smoothstep(-dot(upper, lower), -0.98, -0.75)  # from 11 to 41 degrees
    hinge = unit(cross(upper, lower)) * bent + hinge * (1 - bent)
    aimed = world.copy()
    aimed[..., UPPER, :, :] = rot.from_axes(hinge, upper) @ _LIMB_AXES
    aimed[..., MIDDLE, :, :] = rot.from_axes(hinge, lower) @ _LIMB_AXES
    return aimed


def size(positions: Floats) -> float:
    """How large the dancer in [T, 22, 3] is beside the standard figure, by her legs and trunk."""

    def span(p: Floats) -> Floats:
        legs = length(p[..., KNEES, :] - p[..., HIPS, :]) + length(p[..., ANKLES, :] - p[..., KNEES, :])
        total: Floats = legs.mean(-2) + length(centre(p, SHOULDERS) - centre(p, HIPS))
        return total

    return float(np.nanpercentile(span(positions), 70) / span(skeleton.REST)[0])


def standardize(motion: Motion) -> Motion:
    """The same take on the standard figure, with all 22 joints and rotations, standing on the floor.

    Frames that lack a limb, by NaN or by the zeros that some trackers write, are left out. The result may be empty.
    """
    bones = length(motion.positions[:, np.r_[MIDDLE, END]] - motion.positions[:, np.r_[UPPER, MIDDLE]])
    motion = motion[np.asarray((bones > 0).all((1, 2)))]
    if not len(motion):
        return motion
    positions = motion.positions / size(motion.positions)
    if motion.rotations is not None and np.isfinite(motion.rotations).all():
        world = in_blocks(lambda local, at: _fit(world_of(local), at), motion.rotations, positions)
        if len(motion) > 1 and np.ptp(motion.rotations[:, ANKLES], axis=0).max() < 1e-4:  # ankles were not recorded
            world[:, ANKLES] = world[:, TOES] = _likely_feet(world[:, KNEES], positions)
    else:
        world = in_blocks(_from_positions, positions)
        feet, to_toes = (
            _likely_feet(world[:, KNEES], positions),
            np.nan_to_num(positions[:, TOES] - positions[:, ANKLES]),
        )
        world[:, ANKLES] = world[:, TOES] = rot.between(rot.rotate(feet, OFFSETS[TOES]), to_toes) @ feet
    placed = in_blocks(lambda world: skeleton.place(world, np.zeros(3)), world)
    placed += (centre(positions, HIPS) - centre(placed, HIPS))[:, None]
    placed[..., 1] += (positions[:, LIMBS, 1].min(1) - placed[:, LIMBS, 1].min(1))[:, None]
    clearance = (placed[:, ANKLES + TOES, 1] - skeleton.REST[ANKLES + TOES, 1]).min(1)
    placed[..., 1] -= np.percentile(clearance, 15)
    return Motion(motion.times, placed, in_blocks(quaternions_of, world), contacts=motion.contacts)


def resample(take: Motion, rate: float) -> Motion:
    """A take that has rotations, at `rate` even frames a second."""
    assert take.rotations is not None
    times = np.arange(take.times[0], take.times[-1] + 1e-6, 1 / rate)
    rotations = unit(interpolate(take.times, rot.continuous(take.rotations), times))
    contacts = None if take.contacts is None else interpolate(take.times, take.contacts.astype(float), times) > 0.5
    return Motion(times, interpolate(take.times, take.positions, times), rotations, contacts=contacts)


def _fit(world: Floats, positions: Floats) -> Floats:
    """Turn world rotations from a figure of other proportions until ours takes the same shape."""
    world = world.copy()
    hips, shoulders = centre(positions, HIPS), centre(positions, SHOULDERS)
    ours = skeleton.place(world, np.zeros(3))
    lean = rot.between(centre(ours, SHOULDERS) - centre(ours, HIPS), shoulders - hips)
    world[:, : Joint.Neck] = lean[:, None] @ world[:, : Joint.Neck]
    world[:, _COLLARS] = lean[:, None] @ world[:, _COLLARS]

    ours = skeleton.place(world, np.zeros(3))
    reach = unit(positions[:, SHOULDERS] - shoulders[:, None]) * skeleton.REST[Joint.LeftUpperArm, 0]
    wanted = centre(ours, SHOULDERS)[:, None] + reach - ours[:, _COLLARS]
    world[:, _COLLARS] = rot.between(ours[:, SHOULDERS] - ours[:, _COLLARS], wanted) @ world[:, _COLLARS]

    # Sources disagree on how far apart the hip joints are, but agree on the knees.
    starts = positions[:, UPPER]
    starts[:, 2:] = hips[:, None] + ours[:, HIPS] - centre(ours, HIPS)[:, None]
    return aim_limbs(world, positions[:, MIDDLE] - starts, positions[:, END] - positions[:, MIDDLE])


def _from_positions(positions: Floats) -> Floats:
    """World rotations for a take that has none, but for its feet. What positions cannot tell is left neutral."""
    up = centre(positions, SHOULDERS) - centre(positions, HIPS)
    pelvis, chest = (
        rot.from_axes(positions[:, left] - positions[:, right], up)[:, None] for left, right in (HIPS, SHOULDERS)
    )
    world = chest.repeat(len(Joint), 1)
    world[:, _TRUNK] = rot.blend(pelvis, chest, np.array([0, 0.3, 0.65, 1, 1, 1]))
    world[:, Joint.LeftUpperLeg :] = pelvis
    world = _fit(world, positions)
    world[:, END] = world[:, MIDDLE]
    return world


def _likely_feet(shins: Floats, positions: Floats) -> Floats:
    """World rotations [T, 2, 3, 3]: a foot near the floor lies flat on it, and a raised one follows its shin."""
    ankle_height = positions[:, ANKLES, 1] - np.percentile(positions[:, ANKLES, 1].min(1), 30)
    standing = (1 - smoothstep(ankle_height, 0.04, 0.16)) * smoothstep(shins[..., 1, 1], 0.3, 0.6)
    return rot.blend(shins, rot.between(shins[..., 1], rot.IDENTITY[1]) @ shins, standing)
