"""The even frames that repair and composition work on."""

import numpy as np

from vr_bridge.body.arrays import Floats

FASTEST_RATE = 240.0  # frames a second; more tell nothing of a dancer
_LONGEST_PAUSE = 60  # usual frames


def even_clock(times: Floats) -> tuple[Floats, float]:
    """The times from 0, with pauses cut short so that even frames can cover them, and the usual time of a frame."""
    gaps = np.diff(times)
    usual = float(np.median(gaps)) if len(gaps) else 1 / 30
    if len(gaps) and abs(gaps / usual - 1).max() < 0.2:  # rounded times, or a clock's jitter
        usual = float(gaps.mean())
        return np.arange(len(times)) * usual, usual
    return np.r_[0, np.minimum(gaps, _LONGEST_PAUSE * usual).cumsum()], usual
