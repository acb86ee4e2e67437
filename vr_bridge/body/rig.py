"""A take as bones of fixed length and their rotations, which is what animation formats and editing need."""

from dataclasses import dataclass

import numpy as np

from vr_bridge.body import retarget, skeleton
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Bools, Floats, cross, dot, in_blocks, interpolate, length, unit
from vr_bridge.body.gaps import interpolate_joints, span_gaps
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import END, MIDDLE, UPPER, quaternions_of, world_of
from vr_bridge.body.skeleton import CHILDREN, HIPS, LIMBS, NAMES, OFFSETS, PARENTS, SHOULDERS, Joint, centre
from vr_bridge.errors import BridgeError

# How far the head, hands and toes of the standard figure reach past their joints.
TIPS = {
    Joint.Head: (0, 0.17, 0),
    Joint.LeftHand: (0.16, 0, 0),
    Joint.RightHand: (-0.16, 0, 0),
    Joint.LeftToes: (0, 0, 0.06),
    Joint.RightToes: (0, 0, 0.06),
}
_COLLARS = skeleton.pair("Shoulder")
_BENDING = [Joint.Spine, Joint.Chest, Joint.UpperChest, *_COLLARS]  # these carry the shoulders
_SINGLE = [Joint.Spine, Joint.Chest, Joint.Neck, *_COLLARS, *skeleton.ANKLES]  # each of these has one bone to aim
_LIMB_ENDS = np.r_[MIDDLE, END]
_MOST_TURN = 0.15  # radians in one step of bending the trunk


@dataclass(frozen=True)
class Rig:
    times: Floats  # [T]
    offsets: Floats  # [22, 3] each joint from its parent in the T-pose; zero for the Hips
    rotations: Floats  # [T, 22, 4] local, with no change of sign from frame to frame
    root: Floats  # [T, 3] the Hips

    def positions(self) -> Floats:
        """[T, 22, 3]."""
        return in_blocks(
            lambda local, root: skeleton.place(world_of(local), root, self.offsets), self.rotations, self.root
        )

    def rest(self) -> Floats:
        """[22, 3]: the T-pose, standing on the floor."""
        rest: Floats = skeleton.LINEAGE @ self.offsets
        sole = rest[skeleton.ANKLES, 1].min() - skeleton.REST[Joint.LeftFoot, 1] * retarget.size(rest[None])
        return rest - (0, sole, 0)


def fit_rig(motion: Motion) -> Rig:
    """The rig, in the dancer's own proportions, whose limb joints follow the take's. Every frame is kept.

    They follow exactly if the take's bones are rigid. Gaps are interpolated, and joints that it never has are made up.
    """
    targets = interpolate_joints(motion.times, motion.positions)
    known = np.isfinite(targets.sum((0, 2)))
    if never := [NAMES[joint] for joint in LIMBS if not known[joint]]:
        raise BridgeError(f"The take never shows {', '.join(never)}. `vr-bridge repair` can fill in what is missing.")
    if not (size := retarget.size(targets)) > 0:
        raise BridgeError("The take's bones have no length.")
    world, recorded = _first_rotations(motion, targets)

    if not known.all():
        guessed = in_blocks(lambda world: skeleton.place(world, np.zeros(3), OFFSETS * size), world)
        targets = _with_made_up_joints(targets, guessed, known)
    whole = np.asarray(np.isfinite(motion.positions[:, LIMBS]).all((1, 2)))
    offsets, noise = _measure_bones(world, targets, whole, recorded)
    _aim(world, [Joint.Hips], offsets[HIPS[0]] - offsets[HIPS[1]], targets[:, HIPS[:1]] - targets[:, HIPS[1:]])
    root = centre(targets, HIPS) - rot.rotate(world[:, Joint.Hips], offsets[HIPS].mean(0))

    def follow(world: Floats, root: Floats, targets: Floats) -> Floats:
        _aim(world, _SINGLE, offsets[CHILDREN[_SINGLE]], targets[:, CHILDREN[_SINGLE]] - targets[:, _SINGLE])
        _reach_shoulders(world, root, offsets, targets[:, SHOULDERS], noise)
        for joints, ends in ((UPPER, MIDDLE), (MIDDLE, END)):
            _aim(world, [*joints], offsets[ends], targets[:, ends] - skeleton.place(world, root, offsets)[:, joints])
        return quaternions_of(world)

    return Rig(motion.times, offsets, rot.continuous(in_blocks(follow, world, root, targets)), root)


def _measure_bones(world: Floats, targets: Floats, whole: Bools, recorded: bool) -> tuple[Floats, float]:
    """The usual offsets in the `whole` frames, and by how many metres the limbs' lengths vary."""
    bones = in_blocks(lambda world, at: rot.rotate(rot.inverse(world[:, PARENTS]), at - at[:, PARENTS]), world, targets)
    bones = bones[whole if whole.any() else slice(None)]
    offsets, lengths = np.median(bones, axis=0), length(bones)
    if not recorded:
        offsets[_LIMB_ENDS] = OFFSETS[_LIMB_ENDS]
    offsets = unit(offsets) * np.median(lengths, axis=0)
    offsets[Joint.Hips] = 0
    return offsets, float(np.std(lengths[:, _LIMB_ENDS], axis=0).mean())


def _aim(world: Floats, joints: list[int], bone: Floats, toward: Floats) -> None:
    world[:, joints] = rot.between(rot.rotate(world[:, joints], bone), toward) @ world[:, joints]


def _first_rotations(motion: Motion, targets: Floats) -> tuple[Floats, bool]:
    """World rotations [T, 22, 3, 3] that are about right, and whether they are the take's own."""
    if motion.rotations is not None and (has := length(motion.rotations)[..., 0] > 0.5).any(0).all():
        local = np.full(motion.rotations.shape, np.nan)
        for joint, frames in enumerate(has.T):
            local[frames, joint] = rot.continuous(motion.rotations[frames, joint])
        return in_blocks(world_of, span_gaps(motion.times, local)), True
    standard = retarget.standardize(Motion(motion.times, targets))
    if not len(standard):
        raise BridgeError("The take's bones have no length.")
    assert standard.rotations is not None
    world = in_blocks(world_of, interpolate(standard.times, rot.continuous(standard.rotations), motion.times))
    for joint, above, (left, right) in ((Joint.Hips, Joint.Spine, HIPS), (Joint.UpperChest, Joint.Neck, _COLLARS)):
        # Four points on the pelvis or the chest fix its rotation, up to how they lie on it.
        if np.isfinite(targets[:, [joint, above, left, right]]).all():
            frame = rot.from_axes(targets[:, left] - targets[:, right], targets[:, above] - targets[:, joint])
            if (np.linalg.det(frame) > 0.9).all():
                world[:, joint] = frame @ rot.from_axes(*(rot.inverse(frame) @ world[:, joint]).mean(0).T[:2])
    return world, False


def _with_made_up_joints(targets: Floats, guessed: Floats, known: Bools) -> Floats:
    """Unknown joints lie as on the `guessed` figure, stretched between the dancer's hips and shoulders."""
    misfit = targets - guessed
    low, high = centre(misfit, HIPS), centre(misfit, SHOULDERS)
    for joint in np.flatnonzero(~known):
        share = min(joint / Joint.Neck, 1)
        misfit[:, joint] = misfit[:, PARENTS[joint]] if joint in skeleton.TOES else low + (high - low) * share
    return np.where(np.isfinite(targets), targets, guessed + misfit)


def _reach_shoulders(world: Floats, root: Floats, offsets: Floats, shoulders: Floats, noise: float) -> None:
    """Bend the spine and the collars, as little as will do, until the shoulders are at `shoulders` [T, 2, 3].

    A source may have more spine joints than ours, or none. Where its joints have `noise` metres of error, an exact fit
    would contort the trunk, so it is held back by as much.
    """
    ends = np.array([[Joint.Chest, Joint.UpperChest, PARENTS[arm], arm, arm] for arm in SHOULDERS])  # [2, 5]
    carries = np.array([[1, 1, 1, 1, 0], [1, 1, 1, 0, 1]])[..., None]
    frames = np.arange(len(world))
    for _ in range(4 if noise > 1e-3 else 30):
        miss = shoulders[frames] - skeleton.place(world[frames], root[frames], offsets)[:, SHOULDERS]
        off = np.asarray(abs(miss).max((1, 2)) > 2e-5)
        if not off.any():
            break
        frames, miss = frames[off], miss[off].reshape(-1, 6, 1)
        turning = world[frames[:, None], _BENDING]
        levers = rot.rotate(turning[:, None], offsets[ends]) * carries  # [T, 2, 5, 3]
        jacobian = cross(rot.IDENTITY, levers[..., None, :]).transpose(0, 1, 4, 2, 3).reshape(-1, 6, 15)
        damping = (dot(miss[..., 0], miss[..., 0])[..., None] ** 0.5 * 0.05 + (12 * noise) ** 2) * np.eye(6)
        turns = (jacobian.mT @ np.linalg.solve(jacobian @ jacobian.mT + damping, miss)).reshape(-1, 5, 3)
        turns /= np.maximum(length(turns).max(1, keepdims=True) / _MOST_TURN, 1)
        world[frames[:, None], _BENDING] = rot.from_axis_angles(turns) @ turning
