"""Taking out of a published network what we never read."""

from typing import Any

from ai_edge_litert import schema_py_generated as schema
from flatbuffers import Builder

from vr_bridge.errors import BridgeError

# What each network takes, and the outputs that we keep, in the order in which they are read.
_DETECTOR = [1, 224, 224, 3], [[1, 2254, 12], [1, 2254, 1]]
_LANDMARKS = [1, 256, 256, 3], [[1, 195], [1, 1], [1, 64, 64, 39], [1, 117]]


def cut_networks(detector: bytes, landmarks: bytes) -> tuple[bytes, bytes]:
    """The same networks without the segmentation mask, which is a quarter of the work."""
    return _cut(detector, *_DETECTOR), _cut(landmarks, *_LANDMARKS)


def _cut(network: bytes, takes: list[int], gives: list[list[int]]) -> bytes:
    try:
        model = schema.ModelT.InitFromPackedBuf(network, 0)
        graph = model.subgraphs[0]
        by_shape = {tuple(graph.tensors[index].shape): index for index in [*graph.inputs, *graph.outputs]}
        graph.inputs, graph.outputs = [by_shape[tuple(takes)]], [by_shape[tuple(shape)] for shape in gives]
    except Exception as error:  # the reader checks nothing, so damaged bytes can raise anything
        raise BridgeError("The pose networks are damaged, or are not BlazePose's.") from error
    _drop_unused(graph)
    model.signatureDefs = None
    builder = Builder(len(network))
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def _drop_unused(graph: Any) -> None:
    needed, kept = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs):
            needed.update(operator.inputs)
            kept.append(operator)
    graph.operators = kept[::-1]
