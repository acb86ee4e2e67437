"""Storing an ONNX network's weights in fewer bits."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

_FEWEST = 1024  # weights in a tensor that is worth narrowing
_BLOCK = 64  # weights that share a scale


def halve(model: onnx.ModelProto) -> None:
    """Half precision, which only makes the file smaller: ONNX Runtime widens the weights once as it loads."""
    for tensor in model.graph.initializer:
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype == np.float32 and weights.size >= _FEWEST:
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def quarter(model: onnx.ModelProto) -> None:
    """Bytes, for a network that runs on one frame at a time and so mostly waits for its weights to come from memory.

    The first and last products stay in floats, where rounding would show as jitter.
    """
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    products = [node for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in tensors]
    for node in products[1:-1]:
        source, name = node.input
        weights = numpy_helper.to_array(tensors[name])
        reads, makes = weights.shape
        blocks = weights.T.reshape(makes, -1, _BLOCK)
        scales = np.abs(blocks).max(-1, keepdims=True) / 127 + np.float32(1e-12)
        tensors[name].CopyFrom(numpy_helper.from_array((np.round(blocks / scales) + 128).astype(np.uint8), name))
        model.graph.initializer.append(numpy_helper.from_array(scales.ravel(), f"{name}.scales"))
        settings = {"K": reads, "N": makes, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}  # 4: in integers
        inputs = [source, name, f"{name}.scales"]
        node.CopyFrom(helper.make_node("MatMulNBits", inputs, node.output, domain="com.microsoft", **settings))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
