"""How a file's bones lie beside those of our T-pose, so that its rotations can become ours."""

import numpy as np

from vr_bridge.body import retarget
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, cross, dot, length, unit
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import ALONG, END, MIDDLE, UPPER
from vr_bridge.body.skeleton import ANKLES, HIPS, SHOULDERS, TOES, Joint, centre

_SAMPLES = 2000  # frames


def turns_to_rest(rest: Floats) -> Floats | None:
    """[22, 3, 3]: what turns our T-pose into the rest pose [22, 3]; None if that is no standing figure."""
    up, left = centre(rest, SHOULDERS) - centre(rest, HIPS), rest[HIPS[0]] - rest[HIPS[1]]
    legs, breadth = unit(rest[ANKLES] - rest[HIPS]), dot(rest[SHOULDERS[0]] - rest[SHOULDERS[1]], unit(left))
    if not (dot(legs, unit(up)) < -0.7).all() or not length(left) > 0.01 * length(up) or breadth < 0.3 * length(up):
        return None
    # The rest pose is square to the file's axes, though its spine may lean a little.
    body = rot.from_axes(*(np.sign(axis) * (np.arange(3) == abs(axis).argmax()) for axis in (left, up)))
    if np.linalg.det(body) < 0.5:
        return None
    turns = np.tile(body, (len(Joint), 1, 1))
    for bones, ends in ((UPPER, MIDDLE), (MIDDLE, END)):
        turns[bones] = rot.between(rot.rotate(body, ALONG), rest[ends] - rest[bones]) @ body
    turns[END] = turns[MIDDLE]
    turns[TOES] = turns[ANKLES]
    return turns


def learned_axes(world: Floats, positions: Floats) -> Floats | None:
    """[22, 3, 3]: our bones' axes in the file's, from its `world` rotations and upright `positions` over a take.

    Rigs that come by way of FBX lay every bone along one axis at rest, which tells nothing. Positions tell how limbs,
    feet and trunk lie. They cannot tell it of the head and hands, whose mean pose in the take counts as straight.
    """
    frames = np.flatnonzero(np.isfinite(world).all((1, 2, 3)))[:: len(world) // _SAMPLES + 1]
    guessed = retarget.standardize(Motion(frames.astype(float), positions[frames]))
    if guessed.rotations is None:
        return None
    frames = guessed.times.astype(int)
    into, positions = rot.inverse(world[frames]), positions[frames]
    upper, lower = (unit(positions[:, ends] - positions[:, bones]) for bones, ends in ((UPPER, MIDDLE), (MIDDLE, END)))
    weights = np.ones((len(frames), len(Joint), 1))
    weights[:, UPPER] = weights[:, MIDDLE] = length(cross(upper, lower)) ** 2 + 0.01  # only a bent limb shows its twist
    mean = (into @ retarget.world_of(guessed.rotations) * weights[..., None]).sum(0)
    axes = rot.from_axes(mean[..., 0], mean[..., 1])
    for bones, along in ((UPPER, upper), (MIDDLE, lower)):
        axes[bones] = (
            rot.between(rot.rotate(axes[bones], ALONG), rot.rotate(into[:, bones], along).sum(0)) @ axes[bones]
        )
    return axes
