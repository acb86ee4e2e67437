"""Placing landmarks more exactly, by the landmark network's heatmaps."""

from functools import cache

import numpy as np

from vr_bridge.body.arrays import Floats, interpolate

_SIDE = 64  # cells of the published heatmaps
_COLD = -20.0  # the logit of the cells beyond the edge, which get no weights
_NEARBY = np.arange(-3, 4)
_MOMENTS = np.stack([*np.meshgrid(_NEARBY, _NEARBY), np.ones((7, 7))], -1).reshape(-1, 3)  # x, y and 1 of each cell


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def refine(places: Floats, heatmaps: Floats) -> Floats:
    """Move each place [N, 2], from 0 to 1, to the centre of the heat in the 7 x 7 cells round it, if there is any.

    `heatmaps` [side, side, N or more] are logits. Coarser ones are enlarged, just there, to the published size.
    """
    cells = np.floor(places * _SIDE).astype(int)
    across, down = _enlarging(len(heatmaps)).take(cells.T, 0, mode="clip")
    logits = down @ np.subtract(heatmaps.transpose(2, 0, 1)[: len(places)], _COLD, order="C") @ across.mT
    heat = sigmoid(logits + _COLD).reshape(len(places), -1)
    moments = heat @ _MOMENTS
    centres = (cells + moments[:, :2] / (moments[:, 2:] + 1e-9)) / _SIDE
    found = (heat.max(1) >= 0.5) & (cells // _SIDE == 0).all(1)
    return np.where(found[:, None], centres, places)


@cache
def _enlarging(side: int) -> Floats:
    """[64, 7, side]: for each published cell, the weights that give it and its neighbours from a row of `side`."""
    cells = np.arange(_SIDE)[:, None] + _NEARBY
    weights = interpolate(np.arange(side, dtype=float), np.eye(side), (cells.ravel() + 0.5) * side / _SIDE - 0.5)
    weights[cells.ravel() // _SIDE != 0] = 0
    return weights.reshape(_SIDE, 7, side).astype(np.float32)
