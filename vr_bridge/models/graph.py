"""A LiteRT model opened for editing."""

from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from flatbuffers import Builder
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats

_WIDEN, _DENSIFY = schema.BuiltinOperator.DEQUANTIZE, schema.BuiltinOperator.DENSIFY


class Graph:
    def __init__(self, model: bytes) -> None:
        self._original = model
        self._model = schema.ModelT.InitFromPackedBuf(model, 0)
        self._model.signatureDefs = self._model.metadata = None  # they would describe outputs that are gone
        self._graph = self._model.subgraphs[0]
        self.picture = int(self._graph.inputs[0])
        self.outputs: list[int] = [int(tensor) for tensor in self._graph.outputs]

    def _code(self, operator: Any) -> int:
        return int(self._model.operatorCodes[operator.opcodeIndex].deprecatedBuiltinCode)

    @property
    def layers(self) -> list[Any]:
        """The operators in order, apart from those that only unpack numbers."""
        return [operator for operator in self._graph.operators if self._code(operator) not in (_WIDEN, _DENSIFY)]

    def maker(self, tensor: int) -> Any:
        return next(operator for operator in self._graph.operators if operator.outputs[0] == tensor)

    def shape(self, tensor: int) -> tuple[int, ...]:
        return tuple(self._graph.tensors[tensor].shape)

    def reshape(self, tensor: int, shape: tuple[int, ...]) -> None:
        self._graph.tensors[tensor].shape = shape

    @staticmethod
    def is_depthwise(layer: Any) -> bool:
        return isinstance(layer.builtinOptions, schema.DepthwiseConv2DOptionsT)

    def is_convolution(self, layer: Any) -> bool:
        """Its `inputs` are a picture, weights and a bias. Weights are [out, height, width, in], or [1, ..., out]."""
        return self.is_depthwise(layer) or isinstance(layer.builtinOptions, schema.Conv2DOptionsT)

    @staticmethod
    def is_rectified(layer: Any) -> bool:
        return bool(layer.builtinOptions.fusedActivationFunction)

    @cached_property
    def weights(self) -> dict[int, Floats]:
        """The convolutions' weights and biases, by tensor. They are stored sparse or as half floats."""
        reference = Interpreter(
            model_content=self._original,
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            experimental_preserve_all_tensors=True,
        )
        reference.allocate_tensors()
        reference.invoke()
        tensors = [int(tensor) for layer in self.layers if self.is_convolution(layer) for tensor in layer.inputs[1:]]
        return {tensor: reference.get_tensor(tensor).astype(float) for tensor in tensors}

    def add_constant(self, values: NDArray[Any], steps: Floats | None = None, axis: int = 0) -> int:
        """A new tensor. One of integers has the size of a step for each place along `axis`."""
        self._model.buffers.append(schema.BufferT(np.frombuffer(values.tobytes(), np.uint8)))
        kind, coding = getattr(schema.TensorType, values.dtype.name.upper()), None
        if steps is not None:
            coding = schema.QuantizationParametersT(scale=[*steps], zeroPoint=[0] * len(steps), quantizedDimension=axis)
        self._graph.tensors.append(schema.TensorT(values.shape, kind, len(self._model.buffers) - 1, None, coding))
        return len(self._graph.tensors) - 1

    def store_as_bytes(self, tensor: int, step: float, zero: int) -> None:
        self._graph.tensors[tensor].type = schema.TensorType.INT8
        self._graph.tensors[tensor].quantization = schema.QuantizationParametersT(scale=[step], zeroPoint=[zero])

    def widen_for_readers(self, tensor: int, but: list[Any]) -> None:
        """The model's outputs, and all layers `but` these, read a float copy of a tensor of bytes."""
        operators, wide = self._graph.operators, len(self._graph.tensors)
        self._graph.tensors.append(schema.TensorT(self.shape(tensor)))
        for layer in self.layers:
            if layer not in but:
                layer.inputs = [wide if source == tensor else source for source in layer.inputs]
        self.outputs = [wide if output == tensor else output for output in self.outputs]
        widening = [code.deprecatedBuiltinCode for code in self._model.operatorCodes].index(_WIDEN)
        operators.insert(operators.index(self.maker(tensor)) + 1, schema.OperatorT(widening, [tensor], [wide]))

    def split(self, tensor: int) -> "Graph":
        """Takes off the layers that lead to `tensor`, as a model of their own. The rest must read nothing earlier."""
        early = deepcopy(self)
        early.keep([tensor])
        self._graph.operators.remove(self.maker(tensor))
        self._graph.inputs = [tensor]
        return early

    def keep(self, outputs: list[int]) -> None:
        """Drop the operators that these outputs do not need."""
        needed, kept = set(outputs), []
        for operator in reversed(self._graph.operators):
            if needed.intersection(operator.outputs):
                needed.update(operator.inputs)
                kept.append(operator)
        self._graph.operators, self.outputs = kept[::-1], outputs

    def pack(self) -> bytes:
        """The model, without the weights that nothing reads any more."""
        self.keep(self.outputs)
        self._graph.outputs = self.outputs
        used = {self._graph.tensors[tensor].buffer for operator in self._graph.operators for tensor in operator.inputs}
        for index, buffer in enumerate(self._model.buffers):
            buffer.data = buffer.data if index in used else None
        builder = Builder(1 << 23)
        builder.Finish(self._model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())
