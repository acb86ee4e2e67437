"""Making the published networks quicker, once, on the user's machine."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from vr_bridge.errors import BridgeError
from vr_bridge.models.fetch import is_published
from vr_bridge.models.graph import Graph
from vr_bridge.models.quantize import Ranges, quantize, round_weights_alone

# The shapes of the outputs that we keep, in the order in which they are read. The segmentation mask is not one.
HEATMAPS = (1, 64, 64, 39)
DETECTOR = [(1, 2254, 12), (1, 2254, 1)]
LANDMARKS = [(1, 195), (1, 1), HEATMAPS, (1, 117)]
_WAIST = 226  # in the published landmark network: the last 32 x 32 tensor through which everything passes


def cut_networks(detector: bytes, landmarks: bytes) -> tuple[bytes, bytes, bytes]:
    """The fields of `BlazePose`. Only the published networks have known ranges, so others are merely cut."""
    finder, reader = cut(detector, DETECTOR), cut(landmarks, LANDMARKS)
    if is_published(detector):
        quantize(finder, _ranges("detector"))
    early = _quicken(reader, _ranges("landmarks")).pack() if is_published(landmarks) else b""
    return finder.pack(), reader.pack(), early


def cut(model: bytes, outputs: Sequence[tuple[int, ...]]) -> Graph:
    try:
        graph = Graph(model)
        by_shape = {graph.shape(tensor): tensor for tensor in graph.outputs}
        graph.keep([by_shape[shape] for shape in outputs])
    except Exception as error:  # the parser checks nothing, so damaged bytes can raise anything
        raise BridgeError("The pose networks are damaged, or are not BlazePose's.") from error
    return graph


def _ranges(network: str) -> Ranges:
    with (files("vr_bridge.models") / f"{network}_ranges.npz").open("rb") as file, np.load(file) as ranges:
        return {int(tensor): values.astype(float) for tensor, values in ranges.items()}


def _quicken(graph: Graph, ranges: Ranges) -> Graph:
    """Changes the published landmark network, and returns its early layers, which it no longer has."""
    _halve_heatmaps(graph, ranges)
    # The layers on the smallest grids give the landmarks' places directly, so they add up in floats.
    small = {tensor for tensor in ranges if graph.shape(tensor)[1] < 8}
    for layer in graph.layers:
        if layer.outputs[0] in small and graph.is_convolution(layer) and not graph.is_depthwise(layer):
            round_weights_alone(graph, layer, ranges[layer.inputs[0]][1])
    quantize(graph, {tensor: ranges[tensor] for tensor in ranges.keys() - small})
    return graph.split(_WAIST)


def _halve_heatmaps(graph: Graph, ranges: Ranges) -> None:
    """The heatmaps are a coarse grid, enlarged, and a fine one that moves a landmark by only a tenth of a pixel.

    So the fine one is replaced by its mean, and the enlarging is left to whoever reads a few cells of the result.
    """
    heatmaps = graph.outputs[LANDMARKS.index(HEATMAPS)]
    layer = graph.maker(heatmaps)
    both, weights, bias = layer.inputs
    enlarged, fine = graph.maker(both).inputs
    graph.weights[bias] += graph.weights[weights][:, 0, 0] @ ranges[fine][1]
    layer.inputs = [graph.maker(enlarged).inputs[0], weights, bias]
    graph.reshape(heatmaps, (1, 32, 32, 39))
    graph.keep(graph.outputs)
