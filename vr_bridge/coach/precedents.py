"""Whether a stretch of movement is near any example of the move that it was taken for.

The cutter is linear, so it can be sure of something that lies far from all that it was fitted to.
"""

from dataclasses import dataclass

import numpy as np

from vr_bridge.body.arrays import Floats, Ints
from vr_bridge.coach.namers import respond


@dataclass(frozen=True, eq=False)
class Precedents:
    patterns: Floats  # [TRAITS, patterns]
    thresholds: Floats  # [patterns]
    known: Floats  # [examples, patterns]: the `outline` of each
    targets: Ints  # [examples]
    reach: Floats  # []: how far from the nearest example another person's version may lie

    def outline(self, traits: Floats) -> Floats:
        """How strongly each pattern shows in a clip, scaled so that distances do not depend on how many there are."""
        shown: Floats = np.sqrt(respond(traits, self.patterns, self.thresholds).mean(0) / len(self.thresholds))
        return shown

    def trust(self, traits: Floats, label: int) -> float:
        """1 within reach of an example of the label, and falling toward 0 beyond."""
        distance = np.linalg.norm(self.known[self.targets == label] - self.outline(traits), axis=1).min()
        return float(max(distance / self.reach, 1) ** -2)
