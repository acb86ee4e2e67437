"""The pose library, and matching a dancer against it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import as_file, files
from pathlib import Path

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import Floats, Ints, fade, in_blocks
from vr_bridge.body.skeleton import ANKLES, ELBOWS, KNEES, SHOULDERS, WRISTS, Joint
from vr_bridge.errors import BridgeError
from vr_bridge.formats.npz import check_version, numbers, read_arrays, write_arrays

VERSION = 1
SUCCESSORS = 12
LARGEST = 60_000  # poses in a file
_KEY_JOINTS = np.array([Joint.Head, *SHOULDERS, *ELBOWS, *WRISTS, *KNEES, *ANKLES])
_KEY_BONES = skeleton.LINEAGE[_KEY_JOINTS] * (skeleton.PARENTS >= 0)


def pose_key(world: Floats) -> Floats:
    """[..., 22, 3, 3] -> [..., 33]: the standard figure's head and limbs, as her own pelvis sees them."""
    bones = rot.rotate(world.take(skeleton.PARENTS, -3), skeleton.OFFSETS)
    key: Floats = (_KEY_BONES @ bones @ world[..., 0, :, :]).reshape(*world.shape[:-3], -1)
    return key


@dataclass(frozen=True)
class Library:
    """Typical poses, each the centre of a cluster of recorded ones."""

    rotations: Floats  # [K, 22, 4] local; the Hips' are identity
    successors: Ints  # [K, SUCCESSORS] the poses that most often come next, then the most alike

    @cached_property
    def world(self) -> Floats:
        return in_blocks(lambda some: skeleton.to_world(rot.from_quaternions(some).astype(np.float32)), self.rotations)

    @cached_property
    def keys(self) -> Floats:
        return in_blocks(pose_key, self.world).astype(np.float32)

    @cached_property
    def _expanded(self) -> Floats:
        return np.concatenate([self.keys**2, -2 * self.keys], 1)

    def misfits(self, key: Floats, weights: Floats, among: Ints | None = None) -> Floats:
        """The weighted mean square distance from `key` to every pose, or to those in `among`."""
        table = self._expanded if among is None else self._expanded.take(among, 0)
        misfits: Floats = table @ np.concatenate([weights, weights * key], dtype=np.float32) + weights @ key**2
        return misfits

    def around(self, poses: Ints) -> Ints:
        """These poses and their successors, once each."""
        return np.array(sorted({*poses.tolist(), *self.successors.take(poses, 0).ravel().tolist()}))

    def __add__(self, other: "Library") -> "Library":
        successors = np.concatenate([self.successors, other.successors + len(self.successors)])
        return Library(np.concatenate([self.rotations, other.rotations]), successors)


def write_library(path: Path, library: Library) -> None:
    if len(library.rotations) > LARGEST:
        raise BridgeError(f"{path} would have more than {LARGEST} poses. Delete it, and fit all the takes at once.")
    rotations, successors = library.rotations.astype(np.float16), library.successors.astype(np.int32)
    write_arrays(path, {"library_version": VERSION, "rotations": rotations, "successors": successors})


def read_library(path: Path) -> Library:
    arrays = read_arrays(path, ("library_version", "rotations", "successors"))
    if "library_version" not in arrays:
        raise BridgeError(f"{path} is not a pose library. Make one with: vr-bridge train library FOLDER")
    check_version(path, arrays, "library_version", VERSION, "pose library")
    rotations = numbers(path, arrays, "rotations", None, len(Joint), 4)
    successors = numbers(path, arrays, "successors", len(rotations), SUCCESSORS)
    if len(rotations) > LARGEST:
        raise BridgeError(f"{path} has more than {LARGEST} poses.")
    if np.isnan(rotations).any() or not ((successors >= 0) & (successors < len(rotations))).all():
        raise BridgeError(f"{path} is damaged: a pose or one of its successors is missing.")
    return Library(rotations.astype(np.float32), successors.astype(int))


@lru_cache(4)
def load_library(own: Path | None = None) -> Library:
    """The shipped library, with a user's own poses added."""
    with as_file(files("vr_bridge.models") / "library.npz") as path:
        shipped = read_library(path)
    return shipped if own is None else shipped + read_library(own)


class Matcher:
    """Follows one dancer through the library, and draws her pose toward the poses that it resembles.

    The joints that the network is sure of choose the match, and those that it doubts move the most.
    """

    nearest = 8  # poses in a blend
    lost = 0.12  # m; when the best successor is further than this, the whole library is searched
    width = 0.02  # m; a pose whose misfit is this much worse than the best, in quadrature, weighs 1/e as much
    pull = 0.6  # the largest share that the library gets
    half_life = 0.08  # s, of the correction alone, which therefore adds no lag

    def __init__(self, library: Library) -> None:
        self._library = library
        self._last: Ints | None = None
        self._correction: Floats = np.zeros((len(Joint), 3, 3))

    def search(self, key: Floats, weights: Floats) -> tuple[Ints, Floats]:
        """The nearest poses and their misfits: among the successors of the last match, or failing that among all."""
        among = None if self._last is None else self._library.around(self._last)
        misfits = self._library.misfits(key, weights, among)
        if among is not None and misfits.min() > self.lost**2:
            among, misfits = None, self._library.misfits(key, weights)
        best = misfits.argpartition(self.nearest - 1)[: self.nearest]
        self._last = best if among is None else among[best]
        return self._last, misfits[best]

    def step(self, world: Floats, doubt: Floats, dt: float) -> Floats:
        """World rotations [22, 3, 3], with each joint's expected error [22] in metres -> better ones."""
        weights = (1 / (doubt[_KEY_JOINTS] ** 2 + 0.02**2)).repeat(3)
        poses, misfits = self.search(pose_key(world), weights / weights.sum() * 3)
        best = max(misfits.min(), 0.0)
        shares = np.exp((best - misfits) / (self.width**2 + 0.25 * best))
        matched = (shares / shares.sum()) @ self._library.world.take(poses, 0).reshape(self.nearest, -1)
        ends = doubt[skeleton.CHILDREN] ** 2  # a joint's rotation shows in where its child is
        trust = self.pull * ends / (ends + best + 1e-9)
        wanted = (matched.reshape(-1, 3, 3) - world[0].T @ world) * trust[:, None, None]
        self._correction += (wanted - self._correction) * fade(dt, self.half_life)
        blended = world + world[0] @ self._correction
        return rot.from_axes(blended[..., 0], blended[..., 1])
