import numpy as np
import pytest

from vr_bridge.errors import BridgeError
from vr_bridge.models import limited
from vr_bridge.models.limited import LimitedNetwork
from vr_bridge.recognize.spotter import Class, Classes, open_network

onnx = pytest.importorskip("onnx")

COUNTING = """(int64 rounds) => (float total) <bool go = {1}, float zero = {0}> {
    total = Loop(rounds, go, zero) <body = once (int64 n, bool on, float sum) => (bool still, float more) {
        one = Constant <value = float {1}> ()
        still = Identity(on)
        more = Add(sum, one)
    }>
}"""
FILLING = "(int64[1] size) => (float[?] zeros) { zeros = ConstantOfShape(size) }"


def model(graph):
    return onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 20]> network {graph}')


def test_a_network_that_takes_too_long_is_stopped(monkeypatch):
    network = LimitedNetwork(model(COUNTING).SerializeToString())
    assert network(np.array(5)) == [5]
    monkeypatch.setattr(limited, "LONGEST_RUN", 0.05)
    with pytest.raises(BridgeError, match="needs more than"):
        network(np.array(10**8))


def test_a_network_that_wants_too_much_memory_is_stopped():
    network = LimitedNetwork(model(FILLING).SerializeToString())
    assert network(np.array([5]))[0].shape == (5,)
    with pytest.raises(BridgeError, match="1 GiB"):
        network(np.array([limited.MOST_MEMORY // 4 + 1]))


def test_a_gesture_network_that_is_too_large_or_cannot_run_is_refused_as_it_is_opened(tmp_path):
    (path := tmp_path / "mine.onnx").write_bytes(bytes(limited.LARGEST + 1))
    with pytest.raises(BridgeError, match=r"mine\.onnx: .* 16 MiB"):
        open_network(path)
    onnx.helper.set_model_props(other := model(FILLING), Classes((Class("bow", 0.6),)).notes())
    onnx.save(other, path)
    with pytest.raises(BridgeError, match=r"mine\.onnx is damaged"):
        open_network(path)
