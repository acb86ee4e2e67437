"""The training loop that every network shares, and export to ONNX."""

import io
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from vr_bridge.formats.atomic import replacing
from vr_bridge.train.weights import halve

_CHECKPOINT_EVERY = 120.0  # s


def use_one_thread() -> None:
    """For small networks: on a busy machine, more threads only wait for each other."""
    torch.set_num_threads(1)


def half_precision() -> torch.autocast:
    """A context in which layers work in bfloat16, on a processor that is faster for it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def fit(
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    rate: float = 3e-3,
    decay: float = 0.05,
    checkpoint: Path | None = None,
    report: Callable[[int, float], None] = lambda step, loss: None,
) -> None:
    """Minimise `loss`, which draws a batch at each call, and leave the network in evaluation mode.

    Weight matrices are trained by Muon, which needs far fewer steps than AdamW, and the rest by AdamW. The rate warms
    up, holds, and falls to nothing over the last 60% of the steps. Training resumes from `checkpoint` if it exists.
    """
    matrices = [layer.weight for layer in network.modules() if isinstance(layer, nn.Linear)]
    matrices = [weight for weight in matrices if min(weight.shape) >= 16]
    others = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(others, rate, weight_decay=0, fused=True)]
    if matrices:
        optimisers.append(torch.optim.Muon(matrices, rate, decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"))
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimisers]
    done, saved = 0, time.monotonic()
    if checkpoint and checkpoint.exists():
        done, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network.train()
    for step in range(done + 1, steps + 1):
        value = loss()
        network.zero_grad()
        torch.autograd.backward(value)
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / min(100, steps / 10), 1, (1.01 - step / steps) / 0.6)
            optimiser.step()
        report(step, value.item())
        if checkpoint and (step == steps or time.monotonic() - saved > _CHECKPOINT_EVERY):
            with replacing(checkpoint) as draft:
                torch.save((step, [part.state_dict() for part in parts]), draft)
            saved = time.monotonic()
    network.eval()


def export(
    network: nn.Module,
    example: Sequence[Tensor],
    notes: dict[str, str] | None = None,
    narrow: Callable[[onnx.ModelProto], None] = halve,
) -> bytes:
    """The network as ONNX, for any size of its inputs' first axis. `notes` come back as `Network.notes`."""
    names = [f"input{index}" for index in range(len(example))]
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(example),
            buffer,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes={name: {0: "batch"} for name in names},
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    narrow(model)
    onnx.helper.set_model_props(model, notes or {})
    return bytes(model.SerializeToString())
