"""Reading BVH: any rotation order, unit, up axis and rest pose, with the joint names of the usual exporters."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import Floats, length
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import NAMES
from vr_bridge.errors import BridgeError
from vr_bridge.formats.hierarchy import Hierarchy
from vr_bridge.formats.hints import Hints
from vr_bridge.formats.limits import MOST_FRAMES, check_frames

MOST_JOINTS = 1000
_LONGEST_HEADER = 1 << 22  # characters
_OUR_OPENING = "HIERARCHY\nROOT Hips\n{\n\tOFFSET 0.0000 0.0000 0.0000\n"
_CHANNEL = re.compile("[xyz](position|rotation|scale)")
_MOTION = re.compile(r"(?im)^[ \t]*MOTION[ \t]*$")
_RATE = re.compile(r"(?i)\s*Frames\s*:\s*(\d{1,18})\s+Frame\s*Time\s*:\s*(\S+)")


@dataclass
class _Node:
    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    channels: list[tuple[str, int]] = field(default_factory=list)  # each with its column


def read_bvh(path: Path, hints: Hints) -> Motion:
    """The take in its own proportions."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(_LONGEST_HEADER)
            nodes, columns = _hierarchy(start[: mark.start() if (mark := _MOTION.search(start)) else None])
            if not mark:
                raise ValueError("it has no MOTION section")
            if not (heading := _RATE.match(start, mark.end())) or not 1e-6 < float(heading[2]) < 1e6:
                raise ValueError("MOTION is not followed by `Frames:` and a `Frame Time:` above 0")
            check_frames(path, int(heading[1]))
            tree = Hierarchy(path, [node.name for node in nodes], [node.parent for node in nodes], hints)
            needed = tree.needed
            values = _frames(start[heading.end() :] + file.read(), int(heading[1]), columns)
    except (ValueError, IndexError) as error:
        raise BridgeError(f"{path} is not a whole BVH file in UTF-8: {error}.") from error
    places = {node: _place(nodes[node], values) for node in needed}

    def local(index: int, frames: slice | None) -> tuple[Floats, Floats]:
        node, turn = nodes[index], rot.IDENTITY
        if frames is None:
            return turn, node.offset
        for channel, column in node.channels:
            if channel.endswith("rotation"):
                turn = turn @ rot.about(channel[0], np.radians(values[frames, column]))
        return turn, places[index][frames]

    # Ours is Y up even if she swims, or never comes near the floor.
    ours = start.startswith(_OUR_OPENING) and tuple(filter(None, tree.names)) == NAMES
    return tree.motion(np.arange(len(values)) * float(heading[2]), local, "y" if ours else None)


def _hierarchy(text: str) -> tuple[list[_Node], int]:
    """The joints, and how many columns a frame has."""
    nodes: list[_Node] = []
    open_nodes, columns = [-1], 0
    for line in re.findall(r"[^{}\n]+|}", text):
        word, *rest = line.split() or [""]
        if word.upper() in ("ROOT", "JOINT", "END"):
            nodes.append(_Node("" if word.upper() == "END" else " ".join(rest), open_nodes[-1]))
            open_nodes.append(len(nodes) - 1)
            if len(nodes) > MOST_JOINTS:
                raise ValueError(f"it has more than {MOST_JOINTS} joints")
        elif word.upper() == "OFFSET":
            nodes[-1].offset = np.array(rest, float).reshape(3)
            if not abs(nodes[-1].offset).max() < 1e9:
                raise ValueError(f"the offset of {nodes[-1].name} is no length")
        elif word.upper() == "CHANNELS":
            nodes[-1].channels = [(name.lower(), column) for column, name in enumerate(rest[1:], columns)]
            columns += len(rest[1:])
            if len(rest) > 10 or not all(_CHANNEL.fullmatch(name) for name, _ in nodes[-1].channels):
                raise ValueError(f"the channels of {nodes[-1].name} are not positions and rotations")
        elif word == "}":
            open_nodes.pop()
    return nodes, columns


def _frames(table: str, frames: int, columns: int) -> Floats:
    table = table.strip()
    rows = table.count("\n") + 1
    row_a_frame = len(table[: table.find("\n")].split(maxsplit=columns)) == columns
    if rows < frames and row_a_frame:
        raise ValueError(f"it has only {rows} rows of values for {frames} frames")
    values = np.fromstring(table, sep=" ")
    most = MOST_FRAMES if row_a_frame else frames  # some writers count too few
    if not frames or not columns or len(values) % columns or not frames <= len(values) // columns <= most:
        raise ValueError(f"it has {len(values)} values for {frames} frames of {columns} channels")
    return np.where(abs(values) < 1e9, values, np.nan).reshape(-1, columns)


def _place(node: _Node, values: Floats) -> Floats:
    """[T, 3] from the parent. Position channels replace the offset, unless they are far too short for that."""
    moves = {"xyz".index(name[0]): column for name, column in node.channels if name.endswith("position")}
    place = np.broadcast_to(node.offset, (len(values), 3))
    if moves:
        place = place.copy()
        place[:, [*moves]] = values[:, [*moves.values()]]
        if node.parent >= 0 and length(place).max() < 0.25 * length(node.offset):
            place += node.offset
    return place
