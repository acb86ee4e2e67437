"""All the training motion as one long reel, cleaned so that it rests on the floor."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from vr_bridge.body.arrays import Floats, Ints, length, smoothstep
from vr_bridge.body.floor import clearances
from vr_bridge.body.motion import Motion
from vr_bridge.body.retarget import resample
from vr_bridge.body.skeleton import ANKLES, TOES

RATE = 30.0  # frames a second
_PLANTED_SPEED, _PLANTED_HEIGHT = 0.3, 0.035  # m/s and m, loose enough for feet that slide in the recordings


@dataclass(frozen=True)
class Repertoire:
    rotations: Floats  # [N, 22, 4] local, with no change of sign within a take
    travel: Floats  # [N, 3] of the Hips
    clearance: Floats  # [N] of the lowest point above the floor
    contacts: Floats  # [N, 2]
    starts: Ints  # [takes] each take's first frame
    lengths: Ints  # [takes]
    chances: Floats  # [takes] how often each is drawn

    @classmethod
    def of(cls, sets: Iterable[tuple[float, list[Motion]]]) -> "Repertoire":
        """From sets of takes on the standard figure, each with its share of the training time."""
        columns, chances = [], []
        for share, takes in sets:
            cleaned = [_clean(resample(take, RATE)) for take in takes if len(take) and np.ptp(take.times) > 0.7]
            frames = np.array([len(take[0]) for take in cleaned])
            columns += cleaned
            chances += list(share * frames / frames.sum())
        lengths = np.array([len(take[0]) for take in columns])
        rotations, travel, clearance, contacts = (
            np.concatenate(column).astype(np.float32) for column in zip(*columns, strict=True)
        )
        starts = lengths.cumsum() - lengths
        return cls(rotations, travel, clearance, contacts, starts, lengths, np.array(chances) / sum(chances))


def _clean(take: Motion) -> tuple[Floats, Floats, Floats, Floats]:
    assert take.rotations is not None
    heights = clearances(take.positions)
    clearance = heights.min(1)
    if take.contacts is not None:
        return take.rotations, take.positions[:, 0], clearance, take.contacts.astype(float)
    # Recorded floors wander by centimetres. Nobody stays in the air for 0.8 s, so whatever lasts that long is floor.
    floor = ndimage.gaussian_filter1d(ndimage.grey_opening(clearance, int(0.8 * RATE)), 3)
    airborne = (clearance - floor) * smoothstep(clearance - floor, 0.025, 0.07)
    feet = [ANKLES, TOES]
    speed = length(np.gradient(ndimage.gaussian_filter1d(take.positions[:, feet], 1, axis=0), axis=0))[..., 0] * RATE
    low = (heights - (clearance - airborne)[:, None])[:, feet].min(1) < _PLANTED_HEIGHT
    planted = ndimage.median_filter((low & (speed.min(1) < _PLANTED_SPEED)).astype(float), (3, 1))
    return take.rotations, take.positions[:, 0], airborne, planted
