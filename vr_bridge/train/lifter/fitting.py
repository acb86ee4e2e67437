"""Training the lifting network."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from vr_bridge.lift.view import FEATURES, Observation
from vr_bridge.train import loop
from vr_bridge.train.lifter.episodes import Episodes
from vr_bridge.train.lifter.examples import examples
from vr_bridge.train.lifter.loss import lifting_loss
from vr_bridge.train.lifter.network import STATE, LiftingNetwork
from vr_bridge.train.weights import quarter

EPISODE = 144  # frames
_CHUNK = 36  # frames that a gradient reaches back through; the memory carries on to the episode's end
_USES = 2  # of each batch, as making one takes a third as long as learning from it
_INTERLEAVED = 12  # batches under way at once, so that one step is unlike the next

Source = Callable[[Generator], tuple[Episodes, Observation]]  # a batch of episodes of EPISODE frames


def train_network(source: Source, steps: int, checkpoint: Path, report: Callable[[int, float], None]) -> bytes:
    """The trained network as ONNX. `report` is given each step and its joint error in metres."""
    torch.manual_seed(0)
    random = np.random.default_rng()  # unseeded, so that a resumed run does not see the same episodes again
    network = LiftingNetwork()

    def losses() -> Iterator[tuple[Tensor, Tensor]]:
        while True:
            batch = {
                name: torch.from_numpy(np.ascontiguousarray(column.swapaxes(0, 1), np.float32))
                for name, column in examples(*source(random), random).items()
            }
            for start in [*range(0, EPISODE, _CHUNK)] * _USES:
                if not start:
                    memory = torch.zeros(batch["dt"].shape[1], *STATE)
                truth = {name: column[start : start + _CHUNK] for name, column in batch.items()}
                with loop.half_precision():
                    answer, memory = network(truth["features"], truth["dt"], memory.detach())
                yield lifting_loss(answer, truth)

    streams = [losses() for _ in range(_INTERLEAVED)]
    error = 0.0

    def next_loss() -> Tensor:
        nonlocal error
        loss, joint_error = next(streams[random.integers(len(streams))])
        error = joint_error.item()
        return loss

    loop.fit(network, next_loss, steps, 1.5e-3, 0.05, checkpoint, lambda step, _: report(step, error))
    return loop.export(network, [torch.zeros(1, FEATURES), torch.ones(1, 1), torch.zeros(1, *STATE)], narrow=quarter)
