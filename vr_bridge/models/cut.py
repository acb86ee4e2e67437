"""Making the published networks quicker, once, on the user's machine."""

import numpy as np

from vr_bridge.errors import BridgeError
from vr_bridge.models.fetch import is_published
from vr_bridge.models.graph import Graph
from vr_bridge.models.litert import LiteNetwork

# The shapes of the outputs that we keep, in the order in which they are read. The segmentation mask is not one.
_DETECTOR = [(1, 2254, 12), (1, 2254, 1)]
_LANDMARKS = [(1, 195), (1, 1), (1, 64, 64, 39), (1, 117)]


def cut_networks(detector: bytes, landmarks: bytes) -> tuple[bytes, bytes]:
    """The same two networks, doing only the work that we read."""
    try:
        finder, reader = Graph(detector), Graph(landmarks)
        found, read = [finder.ends()[shape] for shape in _DETECTOR], [reader.ends()[shape] for shape in _LANDMARKS]
    except Exception as error:  # the parser checks nothing, so damaged bytes can raise anything
        raise BridgeError("The pose networks are damaged, or are not BlazePose's.") from error
    if is_published(landmarks):  # what rounding costs any other network has not been measured
        _round_middle_layers(reader, Graph(landmarks))
    return finder.pack(found), reader.pack(read)


def _round_middle_layers(graph: Graph, copy: Graph) -> None:
    """Give 8-bit weights to the 1 x 1 convolutions on the 16 and 8 cell grids, which are most of the arithmetic.

    Earlier layers would move the landmarks and save little; so would the last ones. LiteRT rounds each pixel's
    activations to their own range as it runs, so no sample pictures are needed.
    """
    layers = [
        layer
        for layer in graph.convolutions()
        if graph.shape(layer.outputs[0])[1] in (8, 16) and graph.shape(layer.inputs[1])[1:3] == (1, 1)
    ]
    sources = sorted({int(layer.inputs[0]) for layer in layers})
    probe = LiteNetwork(copy.pack(sources))
    usual = dict(zip(sources, probe.run(np.full((256, 256, 3), 128, np.uint8)), strict=True))
    for layer in layers:
        source, weights, bias = layer.inputs[0], graph.constant(layer.inputs[1]), graph.constant(layer.inputs[2])
        steps = np.maximum(np.abs(weights).max((1, 2, 3), keepdims=True) / 127, 1e-12)
        rounded = np.round(weights / steps)
        # Part of what rounding adds is the same for every picture. Measure it on a grey one and take it off again.
        bias += (weights - rounded * steps)[:, 0, 0] @ usual[source].mean((0, 1))
        layer.inputs = [source, graph.add_constant(rounded.astype(np.int8), steps.ravel()), graph.add_constant(bias)]
