"""Where a body touches the floor."""

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.skeleton import ANKLES, REST, TOES, WRISTS, Joint

# [22]: how near each joint of the standard figure can come to the floor, for the flesh around it.
THICKNESS: Floats = np.full(len(Joint), 0.05)
THICKNESS[: Joint.Head + 1] = 0.08
THICKNESS[WRISTS] = 0.03
THICKNESS[ANKLES + TOES] = REST[ANKLES + TOES, 1]


def clearances(positions: Floats, size: float = 1.0) -> Floats:
    """[..., 22]: how far each joint could sink before it pressed on the floor."""
    return positions[..., 1] - THICKNESS * size
