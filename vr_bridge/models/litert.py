"""Running a LiteRT model that takes one picture, on one thread."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from vr_bridge.body.arrays import Floats, Image

_first = threading.Lock()


class LiteNetwork:
    """For one thread at a time. Others run Python while it works."""

    def __init__(self, model: bytes, black: float = 0.0) -> None:
        """The model takes colours from `black` to 1."""
        with _without_greeting():
            self._interpreter = interpreter = Interpreter(model_content=model, num_threads=1)
            interpreter.allocate_tensors()
        self._black, self._index = black, interpreter.get_input_details()[0]["index"]
        self._input = interpreter.tensor(self._index)
        self._outputs = [interpreter.tensor(output["index"]) for output in interpreter.get_output_details()]

    def run(self, picture: Image) -> list[Floats]:
        """The outputs are the interpreter's own memory: let go of them before the next run."""
        if self._input().shape[1:] != picture.shape:
            self._interpreter.resize_tensor_input(self._index, (1, *picture.shape))
            self._interpreter.allocate_tensors()
        self._show(picture, self._input()[0])
        return self._invoke()

    def run_on(self, cells: NDArray[Any]) -> list[Floats]:
        """Likewise, for a model that goes on from another's output."""
        self._input()[0] = cells
        return self._invoke()

    def _invoke(self) -> list[Floats]:
        self._interpreter.invoke()
        return [output()[0] for output in self._outputs]

    def _show(self, picture: Image, slot: NDArray[Any]) -> None:
        if slot.dtype == np.int8:  # black is -128
            np.bitwise_xor(picture, 128, out=slot.view(np.uint8))
            return
        np.multiply(picture, np.float32((1 - self._black) / 255), out=slot)
        if self._black:
            slot += np.float32(self._black)


@contextmanager
def _without_greeting() -> Iterator[None]:
    """A process's first interpreter announces itself on standard error, from C++, and no setting stops it."""
    if not _first.acquire(blocking=False):
        yield
        return
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
