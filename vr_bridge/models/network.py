"""Running the project's own networks."""

import os
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from vr_bridge.errors import BridgeError


@cache
def runtime() -> Any:
    """ONNX Runtime, with its telemetry off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


class Network:
    """An ONNX network that runs on the calling thread. It keeps no state, so dancers and threads may share one."""

    def __init__(self, model: bytes, entries: dict[str, str] | None = None) -> None:
        """`entries` are ONNX Runtime's own settings."""
        options = runtime().SessionOptions()
        for entry in (entries or {}).items():
            options.add_session_config_entry(*entry)
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        session = runtime().InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._run: Callable[..., list[NDArray[Any]]] = session.run
        self._inputs = [tensor.name for tensor in session.get_inputs()]
        self.shapes: list[list[int | str]] = [tensor.shape for tensor in session.get_inputs()]
        self.notes: dict[str, str] = session.get_modelmeta().custom_metadata_map

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return self._run(None, dict(zip(self._inputs, inputs, strict=True)))

    @classmethod
    def open(cls, path: Path) -> "Network":
        try:
            return cls(path.read_bytes())
        except OSError as error:
            raise BridgeError(f"Cannot read {path}: {error.strerror}.") from error
        except BridgeError as error:
            raise BridgeError(f"{path}: {error}") from error
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            raise BridgeError(f"{path} is damaged, or is not an ONNX network.") from error


@cache
def shipped(name: str) -> Network:
    """The network `name`.onnx that comes with the package."""
    return Network((files("vr_bridge.models") / f"{name}.onnx").read_bytes())
