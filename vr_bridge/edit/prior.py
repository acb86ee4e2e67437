"""Filling gaps with the learned motion prior. Takes are [T, 15, ...], as in `sketch`."""

import numpy as np

from vr_bridge.body.arrays import Bools, Floats
from vr_bridge.body.report import Report
from vr_bridge.body.skeleton import FLIP, LIMBS
from vr_bridge.edit.sketch import JOINTS, OTHER_SIDE, STRIDE, sketch
from vr_bridge.models.network import Network

WINDOW = 40 * STRIDE  # frames that the network takes at once
UNIT, DOUBT_UNIT = 1 / 4, 1 / 8  # m for each unit of its answers
_HOP = WINDOW // 2
_TAPER = np.hanning(WINDOW + 2)[1:-1, None, None] ** 2
_PASSAGE = 30 * _HOP  # frames that are sketched at once


def ask_prior(network: Network, positions: Floats, seen: Bools, report: Report) -> tuple[Floats, Floats]:
    """Every joint's position, and its likely error [T, 15] in metres."""
    guess, doubt = positions.copy(), np.zeros(seen.shape)
    for start in range(0, len(seen), _PASSAGE):
        report(start, len(seen))
        first = max(start - WINDOW, 0)
        around, kept = slice(first, start + _PASSAGE + WINDOW), slice(start - first, start - first + _PASSAGE)
        found = _ask_four_ways(network, positions[around], seen[around])
        guess[around][kept], doubt[around][kept] = (column[kept] for column in found)
    return guess, doubt


def _ask_four_ways(network: Network, positions: Floats, seen: Bools) -> tuple[Floats, Floats]:
    """The mean of its answers for the take as it is, backward, mirrored, and both."""
    ways = [(time, *mirror) for mirror in ((np.arange(len(JOINTS)), 1), (OTHER_SIDE, FLIP)) for time in (1, -1)]
    centre = positions.mean((0, 1))
    drawn = sketch(
        np.array([(positions - centre)[::time, sides] * flip for time, sides, flip in ways], np.float32),
        np.array([seen[::time, sides] for time, sides, _ in ways]),
        np.array([time < 0 for time, *_ in ways]),
    )
    frames = len(seen)
    features = np.pad(drawn.features, ((0, 0), (0, max(WINDOW - frames, 0)), (0, 0)), "edge")
    length, asked = features.shape[1], (~seen & (seen.any(0) | np.isin(JOINTS, LIMBS))).sum(1)
    answers, weights = np.zeros((len(ways), length, len(JOINTS), 4)), np.zeros((length, 1, 1))
    for start in [*range(0, length - WINDOW, _HOP), length - WINDOW]:
        window = slice(start, start + WINDOW)
        weights[window] += _TAPER
        if asked[window].any() or asked[::-1][window].any():
            answers[:, window] += network(features[:, window])[0].reshape(answers[:, window].shape) * _TAPER
    answers = (answers / weights)[:, :frames]
    placed = drawn.positions + answers[..., :3] * drawn.depth * UNIT @ drawn.facing.mT
    doubts = np.exp(answers[..., 3].clip(-5, 3)) * drawn.depth[..., 0] * DOUBT_UNIT
    return (
        np.mean([way[::time, sides] * flip for way, (time, sides, flip) in zip(placed, ways, strict=True)], 0) + centre,
        np.mean([way[::time, sides] for way, (time, sides, _) in zip(doubts, ways, strict=True)], 0),
    )
