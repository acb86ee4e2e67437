"""Reading BVH: any rotation order, unit and up axis, with the joint names of the usual exporters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vr_bridge.body import retarget, skeleton
from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, dot, length, unit
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import ANKLES, HIPS, LIMBS, NAMES, SHOULDERS, TOES, Joint, centre
from vr_bridge.errors import BridgeError

MOST_JOINTS = 1000

# Best first: "shoulder" is the upper arm only in a skeleton that has no better name for it.
_LIMB_NAMES = {
    "UpperArm": ("upperarm", "uparm", "arm", "shldr", "shldrbend", "humerus", "shoulder"),
    "LowerArm": ("lowerarm", "forearm", "forearmbend", "lowarm", "elbow", "radius"),
    "Hand": ("wrist", "hand"),
    "UpperLeg": ("upperleg", "upleg", "thigh", "thighbend", "femur", "hip"),
    "LowerLeg": ("lowerleg", "lowleg", "shin", "calf", "knee", "tibia", "leg"),
    "Foot": ("ankle", "foot"),
    "Toes": ("toes", "toebase", "toe", "ball", "toe0", "forefoot"),
}
_LONGEST_PREFIX = 4  # words
_UNITS = (1.0, 0.01, 0.001, 0.0254)  # metres, centimetres, millimetres, inches
_CHANNEL = re.compile("[xyz](position|rotation)")


@dataclass
class _Node:
    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    channels: list[str] = field(default_factory=list)


def read_bvh(path: Path) -> Motion:
    """The take in its own proportions. A figure of no plausible size in any usual unit gets the standard height."""
    try:
        header, *table = re.split(r"(?im)^[ \t]*MOTION[ \t]*$", path.read_text("utf-8-sig"), maxsplit=1)
        if not table:
            raise ValueError("it has no MOTION section")
        nodes = _hierarchy(iter(header.splitlines()))
        frame_time, values = _frames(table[0], sum(len(node.channels) for node in nodes))
    except (ValueError, IndexError) as error:
        raise BridgeError(f"{path} is not a whole BVH file in UTF-8: {error}.") from error
    sources = _match(path, nodes)
    world, positions = _animate(nodes, values)
    rest = _animate([_Node(node.name, node.parent, node.offset) for node in nodes], values[:1])[1][0]
    world, positions, rest = world[:, sources], positions[:, sources], rest[sources]
    absent = np.array(sources) < 0
    positions[:, absent] = rest[absent] = np.nan
    if not (size := retarget.size(positions)) > 0:
        raise BridgeError(f"{path}: the bones have no length.")

    up = np.nansum(centre(positions, SHOULDERS) - centre(positions, ANKLES), 0)
    upright = rot.about("x", -np.pi / 2 if up[2] > abs(up[1]) else 0.0)
    scale = next((metres for metres in _UNITS if 0.55 < size * metres < 1.3), 1 / size)
    rotations = None
    if (t_pose := _t_pose(rest)) is not None:
        world = upright @ world @ t_pose
        world[:, absent] = world[:, skeleton.PARENTS[absent]]
        rotations = rot.to_quaternions(skeleton.to_local(world))
    return Motion(np.arange(len(values)) * frame_time, positions @ upright.T * scale, rotations)


def _hierarchy(lines: Iterator[str]) -> list[_Node]:
    nodes: list[_Node] = []
    open_nodes = [-1]
    for line in lines:
        word, *rest = line.replace("{", " ").split() or [""]
        if word.upper() in ("ROOT", "JOINT", "END"):
            nodes.append(_Node(" ".join(rest), open_nodes[-1]))
            open_nodes.append(len(nodes) - 1)
            if len(nodes) > MOST_JOINTS:
                raise ValueError(f"it has more than {MOST_JOINTS} joints")
        elif word.upper() == "OFFSET":
            nodes[-1].offset = np.array(rest, float).reshape(3)
        elif word.upper() == "CHANNELS":
            nodes[-1].channels = [name.lower() for name in rest[1:]]
            if not all(map(_CHANNEL.fullmatch, nodes[-1].channels)):
                raise ValueError(f"the channels of {nodes[-1].name} are not positions and rotations")
        elif word == "}":
            open_nodes.pop()
    return nodes


def _frames(table: str, channels: int) -> tuple[float, Floats]:
    heading = re.match(r"(?i)\s*Frames\s*:\s*(\d+)\s+Frame Time\s*:\s*(\S+)", table)
    if not heading or not 0 < float(heading[2]) < np.inf:
        raise ValueError("MOTION is not followed by `Frames:` and a `Frame Time:` above 0")
    frames, values = int(heading[1]), np.fromstring(table[heading.end() :], sep=" ")
    if not frames or len(values) < frames * channels or not channels or len(values) % channels:
        raise ValueError(f"it has {len(values)} values for {frames} frames of {channels} channels")
    return float(heading[2]), values.reshape(-1, channels)


def _animate(nodes: list[_Node], values: Floats) -> tuple[Floats, Floats]:
    """World rotations [T, N, 3, 3] and positions [T, N, 3]. A position channel stands in place of the offset."""
    world, positions = np.empty((len(values), len(nodes), 3, 3)), np.empty((len(values), len(nodes), 3))
    columns = iter(values.T)
    for index, node in enumerate(nodes):
        turn, offset = rot.IDENTITY, np.tile(node.offset, (len(values), 1))
        for channel in node.channels:
            if channel.endswith("rotation"):
                turn = turn @ rot.about(channel[0], np.radians(next(columns)))
            else:
                offset[:, "xyz".index(channel[0])] = next(columns)
        above, origin = (rot.IDENTITY, 0.0) if node.parent < 0 else (world[:, node.parent], positions[:, node.parent])
        world[:, index], positions[:, index] = above @ turn, origin + rot.rotate(above, offset)
    return world, positions


def _match(path: Path, nodes: list[_Node]) -> list[int]:
    """For each of our joints, its node, or -1. Limbs are found by name, and the trunk by what hangs from it."""
    # Exporters put a rig's name in front, as in "Bip01 L Thigh", so a name may lose words. Whole names come first.
    words = [re.findall("[a-z0-9]+", node.name.lower()) for node in nodes]
    plain: dict[str, int] = {}
    for lost in range(_LONGEST_PREFIX + 1):
        for index, name in enumerate(words):
            plain.setdefault("".join(name[lost:]), index)

    def find(*names: str) -> int:
        return next((plain[name] for name in names if name in plain), -1)

    sources = [-1] * len(Joint)
    for side in ("left", "right"):
        for part, names in _LIMB_NAMES.items():
            spellings = (form for name in names for form in (side + name, side[0] + name, name + side[0]))
            sources[Joint[side.title() + part]] = find(*spellings)
    if missing := [NAMES[joint] for joint in LIMBS if sources[joint] < 0]:
        raise BridgeError(f"{path}: no joint has a known name for {', '.join(missing)}.")

    def lineage(node: int) -> list[int]:
        line = [node]
        while nodes[line[-1]].parent >= 0:
            line.append(nodes[line[-1]].parent)
        return line[::-1]

    def shared(joints: list[int]) -> list[int]:
        return [a for a, b in zip(*(lineage(sources[joint]) for joint in joints), strict=False) if a == b]

    pelvis, trunk = shared(HIPS), shared(SHOULDERS)
    if not pelvis or not trunk:
        raise BridgeError(f"{path}: the limbs do not hang from one skeleton.")
    spine = trunk[len(pelvis) :] or trunk[-1:]
    sources[: Joint.Head + 1] = pelvis[-1], spine[0], spine[len(spine) // 2], spine[-1], find("neck"), find("head")
    for arm in SHOULDERS:
        sources[skeleton.PARENTS[arm]] = nodes[sources[arm]].parent
    return sources


def _t_pose(rest: Floats) -> Floats | None:
    """[22, 3, 3]: what turns our T-pose into the file's rest pose; None if that is no standing figure."""
    up, left = centre(rest, SHOULDERS) - centre(rest, HIPS), rest[HIPS[0]] - rest[HIPS[1]]
    legs = unit(rest[ANKLES] - rest[HIPS])
    if (dot(legs, unit(up)) > -0.7).any() or length(left) < 0.01 * length(up):
        return None
    # The rest pose is square to the file's axes, though its spine may lean a little.
    body = rot.from_axes(*(np.sign(axis) * (abs(axis) == abs(axis).max()) for axis in (left, up)))
    turns = np.tile(body, (len(Joint), 1, 1))
    for bones, ends in ((retarget.UPPER, retarget.MIDDLE), (retarget.MIDDLE, retarget.END)):
        turns[bones] = rot.between(rot.rotate(body, retarget.ALONG), rest[ends] - rest[bones]) @ body
    turns[retarget.END] = turns[retarget.MIDDLE]
    turns[TOES] = turns[ANKLES]
    return turns
