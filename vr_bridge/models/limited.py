"""Running a network from a file that anybody may have made."""

from functools import cache
from threading import Timer
from typing import Any

from numpy.typing import NDArray

from vr_bridge.errors import BridgeError
from vr_bridge.models.network import Network, runtime

LARGEST = 16 << 20  # bytes; ours have under 2 MiB
MOST_MEMORY = 1 << 30  # bytes, for all such networks together
LONGEST_RUN = 10.0  # s; two hours of dance take about one


class LimitedNetwork(Network):
    """Past a limit, it raises `BridgeError`. Time is checked between one operation and the next."""

    def __init__(self, model: bytes) -> None:
        if len(model) > LARGEST:
            raise BridgeError(f"A network may have up to {LARGEST >> 20} MiB.")
        _limit_memory()
        folded = {"optimization.constant_folding_max_output_size_in_bytes": str(2 * LARGEST)}
        super().__init__(model, {"session.use_env_allocators": "1", **folded})

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        options = runtime().RunOptions()
        options.log_severity_level = 4
        watch = Timer(LONGEST_RUN, setattr, (options, "terminate", True))
        watch.start()
        try:
            return self._run(None, dict(zip(self._inputs, inputs, strict=True)), options)
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            limits = f"{LONGEST_RUN:g} s or {MOST_MEMORY >> 30} GiB"
            raise BridgeError(f"The network is damaged, or needs more than {limits} for one answer.") from error
        finally:
            watch.cancel()


@cache
def _limit_memory() -> None:
    ort = runtime()
    arena = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(arena, ort.OrtArenaCfg({"max_mem": MOST_MEMORY}))
