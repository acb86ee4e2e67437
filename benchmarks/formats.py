"""Converting and composing: exactness on real files, and the sharpness of joins.

python benchmarks/formats.py DATA [PART...]
"""

import tempfile
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from parts import command_line
from scipy.spatial.transform import Rotation

from vr_bridge.body.arrays import length
from vr_bridge.body.skeleton import LIMBS
from vr_bridge.edit.compose import compose
from vr_bridge.formats.motion import read_motion, write_motion
from vr_bridge.train.datasets import members, takes


def own_kinematics(path: Path) -> np.ndarray:
    """[T, joints, 3] in the file's own units and axes, by code that shares nothing with the reader."""
    header, table = path.read_text().split("MOTION")
    columns = iter(np.loadtxt(table.strip().splitlines()[2:]).T)
    placed, stack, words = [], [(Rotation.identity(), 0.0)], iter(header.split())
    for word in words:
        if word == "OFFSET":
            offset, turn = np.array([float(next(words)) for _ in range(3)]), Rotation.identity()
            if (word := next(words)) == "CHANNELS":
                channels = {next(words): next(columns) for _ in range(int(next(words)))}
                turns = [name for name in channels if name.endswith("rotation")]
                turn = Rotation.from_euler(
                    "".join(name[0] for name in turns), np.transpose([channels[name] for name in turns]), degrees=True
                )
                if "Xposition" in channels:
                    offset = np.transpose([channels[f"{axis}position"] for axis in "XYZ"])
            above, origin = stack[-1]
            stack.append((above * turn, origin + above.apply(offset)))
            placed.append(stack[-1][1])
        if word == "}":
            stack.pop()
    return np.stack(placed, 1)


def exactness(data: Path, scratch: Path) -> None:
    found = []
    for path in chain(sorted((data / "bvh").glob("*.bvh")), (path for _, path in members(data, "cmu"))):
        take, theirs = read_motion(path), own_kinematics(path)
        ours = take.positions[:, LIMBS]
        # The reader may scale a take and stand it up. Each of our limb joints must then lie on one of the file's.
        scale = length(take.positions[:, 0]).sum() / length(theirs[:, 0]).sum()
        turned = (
            theirs @ Rotation.from_euler("x", degrees, degrees=True).as_matrix().T * scale for degrees in (0, -90)
        )
        row = [min(length(ours[::10, :, None] - each[::10, None]).max(0).min(1).max() for each in turned)]
        for suffix in (".bvh", ".glb", ".csv", ".npz"):
            write_motion(copy := scratch / f"take{suffix}", take)
            row.append(length(read_motion(copy).positions[:, LIMBS] - ours).max())
        found.append(row)
    worst = np.max(found, 0) * 1000
    print(
        "{} files, worst limb joint in mm: read {:.3f}; via BVH {:.3f}, GLB {:.3f}, CSV {:.3f}, npz {:.3f}".format(
            len(found), *worst
        )
    )


def joins(data: Path) -> None:
    def steps(positions: np.ndarray) -> np.ndarray:
        return abs(np.diff(length(np.diff(positions, axis=0)), axis=0)).max((1, 2))

    random = np.random.default_rng(0)
    for name in ("aistpp/test", "utd-mhad"):
        clips = [take for _, take in takes(data, name) if np.isfinite(take.positions[:, LIMBS]).all()]
        ratios, blends = [], []
        for _ in range(20):
            chosen = [
                clips[n][random.integers(len(clips[n]) // 2) :][:120] for n in random.integers(len(clips), size=11)
            ]
            routine = compose(chosen)
            for pair, ((_, end), (start, _)) in zip(pairwise(chosen), pairwise(routine.spans), strict=True):
                join = routine.motion[abs(routine.motion.times - (start + end) / 2) < (start - end) / 2 + 0.04]
                ratios.append(
                    steps(join.positions[:, LIMBS]).max() / max(steps(clip.positions[:, LIMBS]).max() for clip in pair)
                )
                blends.append(start - end)
        print(
            f"{name}, {len(ratios)} joins: step in speed over the clips' own, median {np.median(ratios):.2f}, "
            f"worst {max(ratios):.2f}, {np.sum(np.array(ratios) > 1)} above 1; "
            f"blends last {np.median(blends):.2f} s, at most {max(blends):.2f}"
        )


if __name__ == "__main__":
    given = command_line(__doc__, ["exactness", "joins"])
    with tempfile.TemporaryDirectory() as folder:
        if "exactness" in given.parts:
            exactness(given.data, Path(folder))
        if "joins" in given.parts:
            joins(given.data)
