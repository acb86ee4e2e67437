"""Turning the bulk of a network into 8-bit arithmetic.

LiteRT gives all the channels of a tensor one scale, but BlazePose's differ a hundredfold in range. So each channel is
first stretched to fill the range, by changing the weights that make it, and the weights that read it undo that.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats
from vr_bridge.models.graph import Graph

Ranges = Mapping[int, Floats]  # by tensor, [3, channels]: the least, the mean and the greatest value met


@dataclass(frozen=True)
class _Coding:
    """A value is `gain` [channels] * `step` * (its byte - `zero`) + `offset` [channels]."""

    gain: Floats
    offset: Floats
    step: float
    zero: int


def quantize(graph: Graph, ranges: Ranges) -> None:
    """Store each tensor in `ranges` as bytes. They must include the picture, and all that leads from it to the rest."""
    layers = [layer for layer in graph.layers if layer.outputs[0] in ranges]
    ends = sorted({int(t) for layer in graph.layers if layer not in layers for t in layer.inputs} | {*graph.outputs})
    ends = [tensor for tensor in ends if tensor in ranges]
    codings = _choose_codings(graph, layers, ranges, ends)
    for tensor, coding in codings.items():
        graph.store_as_bytes(tensor, coding.step, coding.zero)
    for layer in layers:
        if graph.is_convolution(layer):
            source = layer.inputs[0]
            _round_weights(graph, layer, codings[source], codings[layer.outputs[0]], ranges[source][1])
    for tensor in ends:
        graph.widen_for_readers(tensor, but=layers)


def round_weights_alone(graph: Graph, layer: Any, usual: Floats) -> None:
    """For a convolution between float tensors, whose input LiteRT then rounds afresh each time. `usual` is its mean."""
    source, weights, bias = layer.inputs
    rounded, steps, lost = _round(graph.weights[weights], 1e-12)
    corrected = graph.weights[bias] + (lost * usual).sum((1, 2, 3))
    layer.inputs = [source, graph.add_constant(rounded, steps), graph.add_constant(corrected.astype(np.float32))]


def _round(rows: Floats, least_steps: Floats | float) -> tuple[NDArray[np.int8], Floats, Floats]:
    """Weights [made, height, width, read] -> their bytes, the step of each row, and what the rounding has lost.

    Times the mean of what the layer reads, that loss is the same for every picture, so the bias can make up for it.
    """
    steps = np.maximum(np.abs(rows).max((1, 2, 3)) / 127, least_steps)
    rounded = np.round(rows / steps[:, None, None, None])
    return rounded.astype(np.int8), steps, rows - rounded * steps[:, None, None, None]


def _choose_codings(graph: Graph, layers: list[Any], ranges: Ranges, ends: list[int]) -> dict[int, _Coding]:
    # Tensors that are added, padded or resized into one another form a family, whose channels are stretched alike.
    families = {tensor: {tensor} for tensor in ranges}
    offsets = {graph.picture: np.zeros(3)}
    for layer in layers:
        made, sources = layer.outputs[0], [tensor for tensor in layer.inputs if tensor in ranges]
        if graph.is_convolution(layer):
            offsets[made] = ranges[made][1] * (not graph.is_rectified(layer) and made not in ends)
        else:
            offsets[made] = np.sum([offsets[source] for source in sources], 0)
            family = families[made].union(*(families[source] for source in sources))
            families |= dict.fromkeys(family, family)

    def reach(tensor: int) -> Floats:
        widest: Floats = np.abs(ranges[tensor][::2] - offsets[tensor]).max(0) + 1e-3
        return widest

    black = float(ranges[graph.picture].min())  # white is 1, and a picture's bytes are taken as they are, less 128
    codings = {
        graph.picture: _Coding(np.ones(3), np.zeros(3), (1 - black) / 255, round(-128 - 255 * black / (1 - black)))
    }
    for layer in layers:
        made, sources = layer.outputs[0], [tensor for tensor in layer.inputs if tensor in ranges]
        if len(sources) == 1 and not graph.is_convolution(layer):
            codings[made] = codings[sources[0]]
            continue
        gain = np.max([reach(tensor) for tensor in families[made]], 0)
        if families[made].intersection(ends):
            gain = np.ones_like(gain)
        low, _, high = (ranges[made] - offsets[made]) / gain
        step = (high.max() - min(low.min(), 0)) / 255
        codings[made] = _Coding(gain, offsets[made], step, round(-128 - min(low.min(), 0) / step))
    return codings


def _round_weights(graph: Graph, layer: Any, source: _Coding, made: _Coding, usual: Floats) -> None:
    """`usual` is the mean of each channel that the layer reads."""
    weights, bias = (graph.weights[tensor] for tensor in layer.inputs[1:])
    depthwise = graph.is_depthwise(layer)
    rows = weights.swapaxes(0, 3) if depthwise else weights  # [made, height, width, read]

    def by_column(values: Floats) -> Floats:
        return values[:, None, None, None] if depthwise else values

    stretched = rows * by_column(source.gain) / made.gain[:, None, None, None]
    bias = (bias + (rows * by_column(source.offset)).sum((1, 2, 3)) - made.offset) / made.gain
    # The floor keeps the bias of a channel that reads next to nothing within 32 bits.
    rounded, steps, lost = _round(stretched, np.abs(bias) / source.step / 2**29 + 1e-9)
    bias += (lost * by_column((usual - source.offset) / source.gain)).sum((1, 2, 3))
    layer.inputs = [
        layer.inputs[0],
        graph.add_constant(rounded.swapaxes(0, 3) if depthwise else rounded, steps, 3 * depthwise),
        graph.add_constant(np.round(bias / (steps * source.step)).astype(np.int32), steps * source.step),
    ]
