"""From any tree of animated joints, as BVH and glTF have, to a take on our 22."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats, in_blocks
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import quaternions_of
from vr_bridge.body.skeleton import ANKLES, HIPS, SHOULDERS, TOES, Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.hints import Hints
from vr_bridge.formats.naming import match_names
from vr_bridge.formats.rest import learned_axes, turns_to_rest
from vr_bridge.formats.standing import find_up, metres_per_unit, nearest_axis, upright

DEEPEST = 64  # joints from the root to a hand or a foot
_CHUNK = 2048  # frames

# A node and some frames, or None for the rest pose -> its rotation and scale [..., 3, 3] and its place [..., 3].
Local: TypeAlias = Callable[[int, slice | None], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Hierarchy:
    path: Path
    names: list[str]
    parents: list[int]  # -1 for a root
    hints: Hints

    @cached_property
    def sources(self) -> list[int]:
        """For each of our joints, its node, or -1. Limbs are found by name, and the trunk by what hangs from it."""
        named, chosen = match_names(self.path, self.names, self.hints.names)
        pelvis, trunk = (self._shared(named[left], named[right]) for left, right in (HIPS, SHOULDERS))
        if not pelvis or not trunk:
            raise BridgeError(f"{self.path}: the limbs do not hang from one skeleton.")
        spine = [node for node in trunk if node not in pelvis] or trunk[-1:]
        found = [pelvis[-1], spine[0], spine[len(spine) // 2], spine[-1], *named[Joint.Neck :]]
        for arm in SHOULDERS:
            found[skeleton.PARENTS[arm]] = self.parents[named[arm]]
        for toes, ankle in zip(TOES, ANKLES, strict=True):
            if found[toes] < 0 and named[ankle] in self.parents:
                found[toes] = self.parents.index(named[ankle])
        if max(found[Joint.Neck], found[Joint.Head]) < 0:  # Blender's Rigify numbers them as more of the spine
            neck = spine[-1:]
            stem = self.names[neck[0]].rstrip(".0123456789")
            for node, parent in enumerate(self.parents):
                if parent == neck[-1] and stem and self.names[node].startswith(stem):
                    neck.append(node)
            if len(neck) > 2:
                found[Joint.Neck], found[Joint.Head] = neck[1], neck[-1]
        return [named[joint] if joint in chosen else found[joint] for joint in range(len(Joint))]

    @cached_property
    def needed(self) -> list[int]:
        """The nodes that move our joints, parents first."""
        return [*dict.fromkeys(node for source in self.sources for node in self._lineage(source))]

    def motion(self, times: Floats, local: Local, up: str | None) -> Motion:
        """In metres and upright. Without an `up` axis it is worked out."""
        (rest_turns,), (rest,) = self._pose(local, None, 1)
        world, positions = np.empty((len(times), *rest_turns.shape)), np.empty((len(times), *rest.shape))
        for frames in (slice(start, start + _CHUNK) for start in range(0, len(times), _CHUNK)):
            world[frames], positions[frames] = self._pose(local, frames, len(times[frames]))
        positions *= metres_per_unit(self.path, positions)
        t_pose = turns_to_rest(rest)
        expected = "y" if t_pose is None else nearest_axis(t_pose[Joint.Hips, :, 1])
        turn = upright(self.hints.up or up or find_up(positions, expected))
        world, positions = turn @ world, positions @ turn.T
        axes = learned_axes(world, positions) if t_pose is None else rot.inverse(rest_turns) @ t_pose
        if axes is None:
            return Motion(times, positions)

        def ours(world: Floats) -> Floats:
            world = world @ axes
            for joint in np.flatnonzero(np.array(self.sources) < 0):
                world[:, joint] = world[:, skeleton.PARENTS[joint]]
            return quaternions_of(world)

        return Motion(times, positions, in_blocks(ours, world))

    def _pose(self, local: Local, frames: slice | None, count: int) -> tuple[Floats, Floats]:
        """World rotations [count, 22, 3, 3] and positions [count, 22, 3] of our joints."""
        placed: dict[int, tuple[Floats, Floats]] = {-1: (np.tile(rot.IDENTITY, (count, 1, 1)), np.zeros((count, 3)))}
        for node in self.needed:
            (above, origin), (turn, offset) = placed[self.parents[node]], local(node, frames)
            placed[node] = above @ turn, origin + rot.rotate(above, offset)
        world, positions = (np.stack([placed[source][part] for source in self.sources], 1) for part in (0, 1))
        positions[:, np.array(self.sources) < 0] = np.nan
        return rot.from_axes(world[..., 0], world[..., 1]), np.where(abs(positions) < 1e9, positions, np.nan)

    def _lineage(self, node: int) -> list[int]:
        line: list[int] = []
        while node >= 0:
            line.append(node)
            node = self.parents[node]
            if len(line) > DEEPEST:
                raise BridgeError(f"{self.path}: the joints are nested more than {DEEPEST} deep.")
        return line[::-1]

    def _shared(self, left: int, right: int) -> list[int]:
        return [a for a, b in zip(self._lineage(left), self._lineage(right), strict=False) if a == b]
