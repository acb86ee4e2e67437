"""A LiteRT model opened for editing."""

from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import Builder
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats


class Graph:
    def __init__(self, model: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(model, 0)
        self._model.signatureDefs = self._model.metadata = None  # they would describe outputs that are gone
        self._graph = self._model.subgraphs[0]

    def shape(self, tensor: int) -> tuple[int, ...]:
        return tuple(self._graph.tensors[tensor].shape)

    def ends(self) -> dict[tuple[int, ...], int]:
        """The input and output tensors, by shape."""
        return {self.shape(tensor): tensor for tensor in [*self._graph.inputs, *self._graph.outputs]}

    def convolutions(self) -> list[Any]:
        """Operators whose `inputs` are a picture, weights [out, height, width, in] and a bias."""
        return [o for o in self._graph.operators if isinstance(o.builtinOptions, schema.Conv2DOptionsT)]

    def constant(self, tensor: int) -> Floats:
        """Weights are stored as half floats, which an operator widens into `tensor`."""
        widen = next(operator for operator in self._graph.operators if operator.outputs[0] == tensor)
        stored = self._model.buffers[self._graph.tensors[widen.inputs[0]].buffer].data
        values: Floats = stored.view(np.float16).reshape(self.shape(tensor)).astype(np.float32)
        return values

    def add_constant(self, values: NDArray[Any], steps: Floats | None = None) -> int:
        """A new tensor: float32, or int8 with the size of a step for each of its rows."""
        buffer, tensor = schema.BufferT(), schema.TensorT()
        buffer.data = np.frombuffer(values.tobytes(), np.uint8)
        tensor.shape, tensor.buffer = list(values.shape), len(self._model.buffers)
        if steps is not None:
            tensor.type, tensor.quantization = schema.TensorType.INT8, schema.QuantizationParametersT()
            tensor.quantization.scale, tensor.quantization.zeroPoint = steps, np.zeros(len(steps), np.int64)
        self._model.buffers.append(buffer)
        self._graph.tensors.append(tensor)
        return len(self._graph.tensors) - 1

    def pack(self, outputs: list[int]) -> bytes:
        """A model with only the operators and weights that these outputs need. The graph keeps no others afterwards."""
        needed, kept = set(outputs), []
        for operator in reversed(self._graph.operators):
            if needed.intersection(operator.outputs):
                needed.update(operator.inputs)
                kept.append(operator)
        self._graph.operators, self._graph.outputs = kept[::-1], outputs
        used = {self._graph.tensors[tensor].buffer for tensor in needed}
        for index, buffer in enumerate(self._model.buffers):
            buffer.data = buffer.data if index in used else None
        builder = Builder(1 << 23)
        builder.Finish(self._model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())
