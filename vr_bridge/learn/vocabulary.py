"""Every gesture that can be recognised here, and how each is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from vr_bridge.body import rotations as rot
from vr_bridge.body import skeleton
from vr_bridge.body.arrays import interpolate
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import standardize
from vr_bridge.formats.gesture import built_in
from vr_bridge.formats.taught import Taught
from vr_bridge.mannequin.choreography import demonstrate
from vr_bridge.recognize.features import HIPS, RATE
from vr_bridge.recognize.spotter import Classes, open_network


@dataclass(frozen=True)
class Entry:
    how: str
    held: bool
    origin: Literal["built-in", "trained", "taught"]


def vocabulary(taught: Sequence[Taught], network: Path | None = None) -> dict[str, Entry]:
    """By name. The movements of a user's `network` take the place of the built-in ones."""
    entries = {
        name: Entry(each.how, each.held, "built-in") for name, each in built_in().items() if each.held or not network
    }
    if network:
        for each in Classes.of(open_network(network)).classes:
            entries[each.name] = Entry("Do it as in the clips that the network was trained on.", False, "trained")
    for gesture in taught:
        usual = "Hold the pose that was taught, for a second." if gesture.held else "Do it as it was taught."
        entries[gesture.name] = Entry(gesture.how or usual, gesture.held, "taught")
    return entries


def demonstration(name: str, taught: Sequence[Taught]) -> Motion | None:
    """The standard figure doing a gesture at 30 fps, at the origin and facing +Z. A trained gesture has none."""
    if name in built_in():
        return demonstrate(name).motion
    example = next((gesture.examples[0][..., :3] for gesture in taught if gesture.name == name), None)
    if example is None:
        return None
    left, right = example[0, HIPS]
    limbs = (example - (left + right) / 2) @ rot.from_axes(left - right, rot.IDENTITY[1])
    times = np.arange(0, len(example) / RATE + 1, 1 / 30)
    positions = np.full((len(times), len(skeleton.Joint), 3), np.nan)
    positions[:, skeleton.LIMBS] = interpolate(0.5 + np.arange(len(example)) / RATE, limbs, times)
    return standardize(Motion(times, positions))
